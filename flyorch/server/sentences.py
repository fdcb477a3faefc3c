"""What the fly types for a turn."""

from flyorch.journal.run import RunReader
from flyorch.journal.state import Turn
from flyorch.journal.store import DamagedFile
from flyorch.server.paths import is_inside
from flyorch.text import one_line

LONGEST = 200  # characters, which take 24 s to type


def sentence_of(run: RunReader, turn: Turn) -> str:
    """The prompt's first paragraph, which is the instruction. Without the prompt, only its name is known."""
    name = turn.decided.instruction.label if turn.decided else ""
    try:
        if turn.reserved is None or not is_inside(
            run.store.path_of(turn.reserved.prompt), run.directory.path
        ):
            return name
        prompt = run.store.read(turn.reserved.prompt).decode(errors="replace")
    except (DamagedFile, OSError):
        return name
    return one_line(prompt.partition("\n\n")[0], LONGEST) or name


def sentences_sent(run: RunReader) -> list[str]:
    return [
        sentence_of(run, turn) for attempt in run.state.attempts for turn in attempt.turns if turn.reserved
    ]
