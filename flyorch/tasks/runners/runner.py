"""What flyorch asks of a test runner. A runner overrides only what it has something to say about."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from flyneural.text import decode_text
from flyorch.journal.results import Result
from flyorch.text import last_words, one_line, plain

HOOKS = Path(__file__).parent / "hooks"
"""These small programs run inside a project's test runner."""
BUILD_CURE = "A step that builds the code belongs in `test`, not in `setup`."
MESSAGE_LENGTH = 300
DETAIL_LENGTH = 2_000

_NOISE = re.compile(
    r"\s*(at \S.*[:(].*|File \".*\", line \d+.*|Traceback \(most.*|[\^~|\s=-]*|\u276f .*:\d+.*|\d+\s*\|.*"
    r"|(=== |--- )(RUN|FAIL|CONT|PAUSE|NAME).*|note: run with .*|\[INFO\].*)"
)
_PLACE = re.compile(r"""(?<![\w./-])([\w./-]+\.\w+)(?::|", line )(\d+)""")
# The line that says what went wrong, by how sure a sign it is.
_VERDICTS = (
    re.compile(
        r"\s*(E\s|[\w.\\]*(Error|Exception)\b.*:|error[:\[]|panic:|Failed asserting|\[ERROR\] /"
        r"|\S+:\d+(:\d+)?: (fatal )?error:|.*undefined reference to|CMake Error|.*\berror TS\d+:)"
    ),
    re.compile(r"(?i).*(assert|error|expect|fail|panic|\bwant|\.go:\d)"),
)


@dataclass(frozen=True)
class Survey:
    """This is a project as `init` finds it."""

    root: Path
    paths: Sequence[str]
    """A copy of the project holds these files."""
    ignored: Sequence[str]
    """A copy leaves these out, installed packages included."""

    def named(self, pattern: str) -> list[str]:
        return [path for path in self.paths if re.search(pattern, path)]

    def text(self, path: str) -> str:
        return read_text(self.root / path)


@dataclass(frozen=True)
class Draft:
    """This is a runner's part of a task file."""

    test: str
    test_files: int
    """Where a project has several languages, the one with the most wins."""
    link: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    reports: Sequence[str] = ()


@dataclass
class Call:
    """This is one start of the test command, before which a runner may change `line` and `env`."""

    root: Path
    line: str
    env: dict[str, str]
    notes: Path
    """This folder holds a copy of the hooks, and what they write."""
    names_report: bool
    cache: Path | None
    """This folder keeps the project's builds, because a sandbox's home starts empty."""

    def add_option(self, variable: str, option: str) -> None:
        self.env[variable] = f"{self.env.get(variable, '')} {option}".strip()

    def relative(self, text: str) -> str:
        """Take the copy's own path out of a text, so that it is the same in every copy."""
        return text.replace(f"{self.root}/", "").replace(str(self.root), ".")


class Runner:
    sources: tuple[str, ...] = ()
    """It tests the files with these suffixes."""
    builds_in: Mapping[str, str] = {}
    """Beside each of these manifests, a folder of build products stays when the copy is reset."""
    lacks: Mapping[str, str] = {}
    """Each of these signs shows a lack that no edit can supply, and has its cure.

    A group called `name` limits a sign to dependencies that the project declares.
    """
    unseen_cure = BUILD_CURE
    """This is the cure for tests that do not see the copy's sources."""
    report_name: str | None = None
    """The root of its JUnit report has this name."""

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        """Yield the ways to run this project's tests, best first."""
        return iter(())

    def own_folders(self, root: Path) -> dict[str, str]:
        """Return the variables that keep a copy's build out of the folder that the user's builds share."""
        return {}

    def prepare(self, call: Call) -> None:
        pass

    def wrote(self, report: Element) -> bool:
        return self.report_name is not None and report.get("name") == self.report_name

    def read_junit(self, report: Element, call: Call) -> Iterable[Result]:
        return ()

    def read_output(self, output: str, call: Call) -> list[Result]:
        """Read the results of a command that names no report."""
        return []

    def read_ending(self, output: str) -> list[Result]:
        """Read what only the output tells, whether or not there is a report."""
        return []

    def test_files_seen(self, call: Call) -> set[str]:
        """Return the files of tests that it ran, if its results do not name them."""
        return set()


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes()).replace("\r\n", "\n") if path.is_file() else ""


def gist(text: str) -> str:
    """Return the assertion or the error in a failure's text, without the stack."""
    lines = [line for line in plain(text[-200_000:]).splitlines() if not _NOISE.fullmatch(line[:500])]
    for verdict in _VERDICTS:
        for number, line in enumerate(lines):
            if verdict.match(line[:500]):
                return one_line(" ".join(lines[number : number + 20]), MESSAGE_LENGTH)
    return last_words("\n".join(lines), MESSAGE_LENGTH)


def places(text: str, call: Call, folder: str = "") -> list[str]:
    """List the files and lines of the project that a text names, counting from its root or from `folder`."""
    found = []
    for name, line in _PLACE.findall(call.relative(plain(text[-20_000:]))):
        paths = (os.path.normpath(Path(start, name)) for start in (folder, ""))
        own = (path for path in paths if not re.search(r"^/|^\.\./|(site-packages|node_modules)/", path))
        found += [f"{path}:{line}" for path in own if os.path.isfile(call.root / path)][:1]  # noqa: PTH113 (never raises)
    return found


def detailed(result: Result, text: str, id: str = "", place: str = "") -> Result:
    """Add to a failure what helps to look into it: how to run it alone, its place and the end of its text."""
    if result.outcome != "failed":
        return result
    detail = plain(text[-10 * DETAIL_LENGTH :]).strip("\n")[-DETAIL_LENGTH:]
    return result.model_copy(update={"id": id, "place": place, "detail": detail})


def blocked(name: str, text: str, file: str = "") -> Result:
    """Return the result of a file, a package or a hook that failed, and so kept its tests from running."""
    return detailed(
        Result(name=name, outcome="failed", message=gist(text), placeholder=True, file=file), text
    )


def cut_short(name: str, why: str) -> Result:
    """Return the result of tests that ended early and gave no sign of failure."""
    message = f"The tests were cut short: {why}"
    return Result(name=f"{name} (cut short)", outcome="skipped", message=message, cut_short=True)
