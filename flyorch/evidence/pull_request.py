"""Describes a run's patch for a pull request."""

import re
from collections.abc import Iterable, Iterator, Mapping

from flyorch.errors import FlyorchError
from flyorch.evidence.run_masking import RunMasker
from flyorch.instructions import Instruction
from flyorch.journal import review, summary
from flyorch.journal.budget import Spending
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.journal.state import Turn
from flyorch.runner.settings import stored_settings
from flyorch.tasks.scoring import HIDDEN
from flyorch.tasks.taskfile import NO_GOAL
from flyorch.text import clip, counted, one_line, plain

SECTION_CHARACTERS = 6000
"""Each section is cut to this length, so that the text stays under GitHub's 65,536 characters."""


def pull_request_of(run: RunReader, models: Mapping[str, Spending], spent: Spending) -> str:
    """The spending is that of all the work, which for a race is more than the run's own."""
    state = run.state
    if not state.is_work or run.store.manifest or (turn := state.best_turn) is None:
        raise FlyorchError(
            "Only a run on your own project that has a patch can be described. Check --run-dir."
        )
    mask = RunMasker(run).current()
    facts = [
        f"{summary.describe_cost(spent)}, for {summary.describe_tokens(spent)} tokens "
        f"in {counted(spent.calls, 'call')}",
        *summary.describe_models(models),
        f"Agent: {state.backend.label}",
        f"Brain: {summary.brain_label(state.started.brain)}",
    ]
    sections = (
        (title, mask(plain(text))) for title, text in (*_sections(run, turn), ("Cost", "\n".join(facts)))
    )
    return as_markdown(summary.describe_result(state), sections)


def as_markdown(opening: str, sections: Iterable[tuple[str, str]]) -> str:
    parts = [opening]
    for title, text in sections:
        if text := clip(text.strip(), SECTION_CHARACTERS):
            # In a block of code, no one is mentioned, no issue is closed and no picture is fetched.
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
            parts.append(f"## {title}\n\n{fence}text\n{text}\n{fence}")
    return "\n\n".join(parts)


def _sections(run: RunReader, turn: Turn) -> Iterator[tuple[str, str]]:
    state = run.state
    results = run.store.read_model(summary.best_score(state).results, Results)
    before = run.store.read_model(state.baseline_of(turn).results, Results)
    yield "Needs review", "\n".join(review.reasons_for_review(run, turn))
    yield "Goal", stored_settings(run).goal_text or NO_GOAL
    yield "Cause, as the agent found it", review.summary_of(run, turn, Instruction.INVESTIGATE)
    yield "Cause and change, in the agent's words", review.summary_of(run, turn)
    failing, own = {test.name for test in results.failing}, {test.name for test in before.goal_tests}
    targets = [test for test in before.failing if test.message != HIDDEN]
    rows = [
        f"{one_line(test.name)}{', written by the agent' if test.name in own else ''}\n"
        f"  before: {one_line(test.message, 300) or 'failed'}\n"
        f"  after:  {'fails' if test.name in failing else 'passes'}"
        for test in targets
    ]
    rows += [f"{one_line(name)}, added by the agent: passes" for name in results.added]
    rows += [f"{one_line(test.name)}: fails as before, and is unrelated" for test in results.excused]
    yield "Tests", "\n".join(rows)
    yield "Checks", "\n".join(f"{check.name}: {summary.describe_check(check)}" for check in results.checks)
    yield "Notes", "\n".join(results.remarks)
