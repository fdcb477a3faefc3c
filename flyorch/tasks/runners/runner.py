"""What flyorch asks of a test runner. A runner overrides only what it has something to say about."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.text import last_words, one_line, plain

HOOKS = Path(__file__).parent / "hooks"
"""Small programs that run inside a project's test runner."""
BUILD_CURE = "A step that builds the code belongs in `test`, not in `setup`."
MESSAGE_LENGTH = 300

_NOISE = re.compile(
    r"\s*(at \S.*[:(].*|File \".*\", line \d+.*|Traceback \(most.*|[\^~|\s=-]*|\u276f .*:\d+.*|\d+\s*\|.*"
    r"|(=== |--- )(RUN|FAIL|CONT|PAUSE|NAME).*|note: run with .*|\[INFO\].*)"
)
# The line that says what went wrong, by how sure a sign it is.
_VERDICTS = (
    re.compile(r"\s*(E\s|[\w.\\]*(Error|Exception)\b.*:|error[:\[]|panic:|Failed asserting|\[ERROR\] /)"),
    re.compile(r"(?i).*(assert|error|expect|fail|panic|\bwant|\.go:\d)"),
)


@dataclass(frozen=True)
class Survey:
    """A project, as `init` finds it."""

    root: Path
    paths: Sequence[str]
    """What a copy holds."""
    ignored: Sequence[str]
    """What it leaves out, installed packages included."""

    def named(self, pattern: str) -> list[str]:
        return [path for path in self.paths if re.search(pattern, path)]

    def text(self, path: str) -> str:
        return read_text(self.root / path)


@dataclass(frozen=True)
class Draft:
    """A runner's part of a task file."""

    test: str
    test_files: int
    """Where a project has several languages, the one with the most wins."""
    link: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    reports: Sequence[str] = ()


@dataclass
class Call:
    """One run of the test command. Before it starts, a runner may change `line` and `env`."""

    root: Path
    line: str
    env: dict[str, str]
    notes: Path
    """Holds a copy of the hooks, and what they write."""
    names_report: bool
    cache: Path | None
    """In a sandbox, whose home starts empty: a folder that is kept for this project."""

    def add_option(self, variable: str, option: str) -> None:
        self.env[variable] = f"{self.env.get(variable, '')} {option}".strip()

    def relative(self, text: str) -> str:
        """The same in every copy."""
        return text.replace(f"{self.root}/", "").replace(str(self.root), ".")


class Runner:
    name = ""
    sources: tuple[str, ...] = ()
    """The suffixes of the files that it tests."""
    builds_in: Mapping[str, str] = {}
    """By manifest: a folder of build products that stays from one run to the next."""
    lacks: Mapping[str, str] = {}
    """Signs of something missing that no edit can supply, each with its cure.

    A group called `name` limits a sign to dependencies that the project declares.
    """
    unseen_cure = BUILD_CURE
    """For tests that do not see the copy's sources."""

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        """The ways to run this project's tests, best first."""
        return iter(())

    def own_folders(self, root: Path) -> dict[str, str]:
        """Return the variables that keep a copy's build out of the folder that the user's builds share."""
        return {}

    def prepare(self, call: Call) -> None:
        pass

    def read_report(self, report: Element | Mapping[str, object], call: Call) -> list[Result] | None:
        """From XML or JSON. None for a report that another runner wrote."""
        return None

    def read_output(self, output: str, call: Call) -> list[Result]:
        """For a command that names no report."""
        return []

    def read_ending(self, output: str) -> list[Result]:
        """What only the output tells, whether or not there is a report."""
        return []

    def test_files_seen(self, call: Call) -> set[str]:
        """Where its results do not name their files."""
        return set()


def read_text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""


def gist(text: str) -> str:
    """The assertion or the error in a failure's text, without the stack."""
    lines = [line for line in plain(text[-200_000:]).splitlines() if not _NOISE.fullmatch(line[:500])]
    for verdict in _VERDICTS:
        for number, line in enumerate(lines):
            if verdict.match(line[:500]):
                return one_line(" ".join(lines[number : number + 20]), MESSAGE_LENGTH)
    return last_words("\n".join(lines), MESSAGE_LENGTH)


def blocked(name: str, text: str, file: str = "") -> Result:
    """A file, a package or a hook that failed, and so kept its tests from running."""
    return Result(name=name, outcome="failed", message=gist(text), placeholder=True, file=file)


def cut_short(name: str, why: str) -> Result:
    """Tests that ended early and gave no sign of failure."""
    message = f"The tests were cut short: {why}"
    return Result(name=f"{name} (cut short)", outcome="skipped", message=message, cut_short=True)
