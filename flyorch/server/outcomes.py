"""The status that the pages show: the terminal's outcome, cause and next command, with a colour."""

import os
import re
import shlex
from pathlib import Path

from flyorch.journal.answers import has_erred
from flyorch.journal.endings import Ending, ending_of
from flyorch.journal.review import needs_review
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState, RunStatus
from flyorch.privacy.masking import PATH, Mask
from flyorch.server.views import StatusView, Tone
from flyorch.text import plain

ABSENT = (
    "This run has not started. The page follows it once `flyorch run {0}` or `flyorch demo {0}` starts it."
)
CAUSE_CHARACTERS = 2000
_QUOTED = r"""(?:'[^']*'|"'"|[^`'"])*`"""
_ARGUMENTS = re.compile(rf"(`flyorch \w+) --run-dir {_QUOTED}")
_SENTENCE = re.compile(r"(?:`[^`\n]*`|.)+?(?:[.!?](?=\s)|(?=\nNext: )|$)", re.DOTALL)
_WHERE_TO_READ = re.compile(rf", (?:and|but) [\w ]*`flyorch (?:diff|serve){_QUOTED}[^.]*\.(?:\n- .*)*")
_FIRST_FOLDER = re.compile(r"(?<![^\s'\"`(=])(?:\./)?([\w@+-][\w.@+-]*)/")


def place_of(path: Path) -> str:
    """Give the path from the server's folder if possible, as the user types the next command there."""
    place = path.absolute()
    return str(place.relative_to(Path.cwd()) if place.is_relative_to(Path.cwd()) else place)


def message_of(ending: Ending) -> str:
    """Cut the middle out of a long error, since the cause is at its start and the cure at its end."""
    cause, half = plain(ending.cause).strip(), CAUSE_CHARACTERS // 2
    if len(cause) > CAUSE_CHARACTERS:
        # Whole words, as half a secret would not be masked.
        cause = f"{cause[:half].rpartition(' ')[0]} … {cause[-half:].partition(' ')[2]}"
    return Ending(cause, ending.command).message


def damaged(error: Exception) -> StatusView:
    message = message_of(Ending(str(error)))
    return StatusView(status="damaged", outcome="Cannot be read", tone="bad", message=message)


def status_of(run: RunReader, path: Path, has_writer: bool, refusal: str | None) -> StatusView:
    """`refusal` is why the latest command that should have started or resumed the run did not."""
    refused = refusal and message_of(Ending(refusal))
    if not run.exists:
        if refused:
            return StatusView(status="absent", outcome="Refused", tone="bad", message=refused)
        return StatusView(
            status="absent",
            outcome="Waiting for the run",
            message=ABSENT.format(f"--run-dir {shlex.quote(place_of(path))}"),
        )
    status, place = run.state.status(has_writer), place_of(path)
    outcome, tone = _outcome(run.state, status)
    message = message_of(ending) if (ending := ending_of(run, status, place)) else None
    if refused and ending and status != "running" and not run.state.ended:
        message = message_of(Ending(f"The last try to resume it was refused: {refusal}", ending.command))
    return StatusView(status=status, outcome=outcome, tone=tone, message=message)


def beside_the_patch(status: StatusView) -> StatusView:
    """Leave out where to read a patch and the reasons for its review, as the result page shows them."""
    return status.model_copy(update={"message": status.message and _WHERE_TO_READ.sub(".", status.message)})


def for_viewers(status: StatusView, path: Path, mask: Mask) -> StatusView:
    """Return the status with its cause masked, and with no command: only the run's owner can give one."""
    said = _ARGUMENTS.sub(r"\1`", beside_the_patch(status).message or "")  # a name may hold anything
    said = said.partition("\n- ")[0]  # the reasons for review and a call's error may quote the code
    first, *others = _SENTENCE.findall(said) or [""]
    cause = first + "".join(one for one in others if not re.search("`flyorch |next command|--note", one))
    if status.status not in ("completed", "budget_exhausted"):  # these quote no error
        cause = _made_absolute(cause, path)
    return status.model_copy(update={"message": mask(cause) or None})


def _made_absolute(text: str, run_dir: Path) -> str:
    """Rewrite the relative paths in an error, which a mask cannot tell from other words."""
    whole = Path(os.path.realpath(run_dir))
    names = whole.parts[1:]
    tails = {str(run_dir), *("/".join(names[start:]) for start in range(len(names)))} - {"run", "."}
    for tail in sorted(tails, key=len, reverse=True):
        text = re.sub(rf"(?<![\w./-])(?:\./)?{re.escape(tail)}(?![\w-])", PATH, text)
    return _FIRST_FOLDER.sub(
        lambda found: f"~/{found[1]}/" if found[1] in names or os.path.lexists(found[1]) else found[0], text
    )


def _outcome(state: RunState, status: RunStatus) -> tuple[str, Tone]:
    if status == "running":
        return ("Waiting", "caution") if state.wait else ("Live", "lively")
    word = status.replace("_", " ").capitalize()
    if state.open_attempt and state.open_attempt.open_claim:
        return "Needs a decision", "caution"
    if not state.ended:
        return word, "bad" if status == "recovery_error" else "caution"
    if state.succeeded and state.applied:
        return f"{word}: solved and applied", "good"
    if needs_review(state):
        return f"{word}: solved, but review the patch", "caution"
    if state.succeeded:
        return f"{word}: solved", "good"
    if state.had_nothing_to_do:
        return f"{word}: nothing to fix", "caution"
    return f"{'Failed' if any(map(has_erred, state.answers[-1:])) else word}: not solved", "bad"
