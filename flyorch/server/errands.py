"""Does what the result page asks for by running flyorch's own commands, so that the two cannot differ."""

import secrets
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from flyorch.journal.directory import journal_in
from flyorch.journal.log import has_writer
from flyorch.server.result_views import Action, ErrandView, Order, ResultPageView
from flyorch.server.routing import Refusal
from flyorch.text import flag_of, plain

GOING_ON: tuple[Action, ...] = ("accept", "refuse", "resume")
"""These commands go on with the work, and so last as long as it does."""
MOST_BYTES = 8000


def command_for(order: Order, work: ResultPageView, is_for_item: bool) -> Iterator[str]:
    """Yield a command's words but for its folder. A user's text is always a flag's value, or follows `--`."""
    action, text, result = order.action, plain(order.text).strip(), work.result
    item = [f"--item={work.item}"] if is_for_item else []
    if action in ("apply", "branch"):
        assert result, "only a result offers its patch"
        yield from ("apply", f"--attempt={result.attempt}", *item)
        switches = {"partial": result.is_partial, "reviewed": order.reviewed, "with_tests": order.with_tests}
        yield from (flag_of(name) for name, is_on in switches.items() if is_on)
        yield from [f"--branch={text}"] if action == "branch" else []
    elif action in ("accept", "refuse"):
        yield from ("decide", action, f"--note={text}", *item)
    elif action == "say":
        yield from ("say", *item, "--", text)
    elif action == "extend":
        grants = order.model_dump(include={"calls", "tokens", "cost"}, exclude_none=True)
        yield from ("extend", *(f"--{name}={amount}" for name, amount in grants.items()))
        yield from ["--accept-unknown-usage"] if order.accept_unknown_usage else []
    elif action == "resume":
        yield "queue" if work.board and work.board.kind == "queue" else "run"
    else:
        yield action


class Errand:
    def __init__(self, action: Action, words: list[str], folder: Path) -> None:
        self.id, self.action, self._journal = secrets.token_hex(8), action, journal_in(folder)
        # Work that is under way only takes the answer from the command, which then ends.
        self._goes_on = action in GOING_ON and not has_writer(self._journal)
        self._size = self._journal.stat().st_size
        # A file and not a pipe, so that the command can outlive the server.
        self._output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        command = [sys.executable, "-P", "-m", "flyorch", words[0], f"--run-dir={folder}", *words[1:]]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            start_new_session=True,
        )
        self._ended: ErrandView | None = None

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def view(self) -> ErrandView:
        """A command that goes on with the work has done its errand once it has written in the journal."""
        if not self.is_alive:
            self._ended = self._ended or self._ending()
            return self._ended
        has_begun = self._goes_on and self._journal.is_file() and self._journal.stat().st_size > self._size
        return ErrandView(
            id=self.id, action=self.action, state="done" if has_begun else "running", message=""
        )

    def _ending(self) -> ErrandView:
        with self._output as output:
            output.seek(max(0, output.tell() - MOST_BYTES))
            said = plain(output.read().decode(errors="replace")).strip()
        _, has_error, error = f"\n{said}".rpartition("\nError: ")
        code, goes_on = self._process.returncode, self._goes_on
        # Work that ends unsolved exits with a code too, and its own status says why.
        if code and (has_error or code < 0 or not goes_on or "\nTraceback " in said):
            message = error.strip() or f"The command ended with code {code}."
            return ErrandView(id=self.id, action=self.action, state="failed", message=message)
        message = "" if goes_on else said.partition("\nNext: ")[0]  # the page's own status has that
        return ErrandView(id=self.id, action=self.action, state="done", message=message)

    def wind_down(self) -> None:
        """This is a first Ctrl-C, which lets a call that is being paid for end."""
        if self._goes_on:
            self._process.send_signal(signal.SIGINT)


class Errands:
    def __init__(self) -> None:
        self._latest: dict[Path, Errand] = {}
        self._started: list[Errand] = []

    def start(self, action: Action, words: list[str], folder: Path) -> ErrandView:
        if (last := self.latest(folder)) and last.state == "running":
            raise Refusal(409, "The last command is still at work. Wait for it to end.")
        self._latest[folder] = errand = Errand(action, words, folder)
        self._started = [*(one for one in self._started if one.is_alive), errand]
        return errand.view()

    def latest(self, folder: Path) -> ErrandView | None:
        return self._latest[folder].view() if folder in self._latest else None

    def close(self) -> None:
        for errand in self._started:
            errand.wind_down()
