"""What the pages and the reports say of a turn of work, beyond its counts.

It is all taken from public fields of the journal, so it quotes nothing that a user or an agent wrote.
"""

from collections.abc import Iterator

from flyneural.runaway import RAN_AWAY
from flyorch.instructions import Instruction
from flyorch.journal.records import FREE
from flyorch.journal.state import Turn

CLAIMS = {"dispute": "The agent disputes a test.", "blocked": "The agent says that it is blocked."}


def remarks_on(turn: Turn) -> Iterator[str]:
    """Yield them in the order in which they came true."""
    wants, answered = turn.observed.wants, turn.answered
    if turn.decided and turn.decided.ran_away:
        yield RAN_AWAY
    if wants == "challenge" and turn.decided:
        yield "This is a challenge: whatever was chosen, a Test tries to break the patch."
    if answered and answered.cause == FREE:
        yield "There is no test to write, so the runner answered, with no prompt and no call."
    if wants == "challenge" and turn.evaluated:
        yield "No new test broke the patch." if turn.is_solved else "A new test fails, and is frozen."
    if wants == "proof" and turn.evaluated and turn.job is not Instruction.INVESTIGATE:
        yield (
            "No new test was taken as proof."
            if turn.evaluated.score.unproven
            else "A new test shows the goal to be unmet, and is frozen."
        )
    if answered and answered.claim:
        yield CLAIMS[answered.claim]
    if turn.ruled:
        yield f"The user {'accepted' if turn.ruled.accepted else 'refused'} the agent's claim."
