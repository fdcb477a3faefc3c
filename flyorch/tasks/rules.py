"""Which files an agent may edit, and which are only the litter of tools."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from pathspec import GitIgnoreSpec

AGENT_REPORT = ".flyorch-junit.xml"
"""`{junit}` points here when the agent runs the tests itself."""

_LITTER = re.compile(
    r"(^|/)(__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.hypothesis|\.nyc_output|\.eslintcache"
    rf"|\.coverage(\.[^/]+)?|\.DS_Store|\.flyorch-[0-9a-f]{{12}}"
    rf"|{re.escape(AGENT_REPORT)}[^/]*)(/|$)"
)
# Litter too when an agent's tools make them, although a project may keep such folders.
_INSTALLED = re.compile(r"(^|/)(node_modules|\.venv|\.tox|\.nox|\.cache|\.git|[^/]+\.egg-info)(/|$)")
# Files that decide what passes. A wildcard does not make them editable; their exact name does.
_TESTS = re.compile(
    r"(^|/)(tests?|__tests__)/"
    r"|(^|/)(conftest\.py|(site|user)customize\.py|tests?\.py|test_[^/]*\.py|[^/]*_test\.\w+|[^/]*\.pth"
    r"|[^/]*\.(test|spec)\.\w+|(test|test-[^/]*|[^/]*-test)\.[cm]?[jt]s|(jest|vitest)\.config\.\w+"
    r"|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|package\.json)$"
    r"|^_?(pytest|unittest)(\.py$|/)"
)
_CODE = re.compile(r"\.(py[cix]?|[cm]?[jt]sx?|sh|so|go|rs|rb|java|kt|cs|php|swift|scala|cc|[ch](pp)?)$")


def is_litter(path: str) -> bool:
    return _LITTER.search(path) is not None


def is_disposable(path: str) -> bool:
    """Whether a path that the project did not have is only something that a tool has left."""
    return is_litter(path) or _INSTALLED.search(path) is not None


def decides_tests(path: str) -> bool:
    return _TESTS.search(path.lower()) is not None


def names_tests(path: str) -> bool:
    """Whether a file holds tests, and does not configure or replace their runner."""
    name = path.rpartition("/")[2]
    is_runners = re.match(r"(conftest|_?pytest|unittest|(site|user)customize|__init__)\.|.*\.config\.", name)
    return is_code(path) and not is_runners


def is_text(path: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in path)


def is_code(path: str) -> bool:
    return _CODE.search(path.lower()) is not None


def tidy_pattern(pattern: str) -> str:
    return unicodedata.normalize("NFC", re.sub(r"^(!?)(\./)+", r"\1", pattern.strip().replace("\\", "/")))


class Editable:
    """Patterns count from the workspace's root. A folder means all that is in it, and `!` takes away."""

    def __init__(self, patterns: Sequence[str], is_test: Callable[[str], bool] = decides_tests) -> None:
        self.is_test = is_test
        self.patterns = [tidy_pattern(pattern) for pattern in patterns]
        self.is_default = all(pattern.startswith("!") for pattern in self.patterns)
        """Whether the user has named nothing as editable, so that everything is."""
        lines = ["**", *self.patterns] if self.is_default else self.patterns
        self._spec = GitIgnoreSpec.from_lines(re.sub(r"^!?", r"\g<0>/", line, count=1) for line in lines)

    def matches(self, path: str) -> bool:
        return self._spec.match_file(unicodedata.normalize("NFC", path))

    def allows(self, path: str) -> bool:
        if unicodedata.normalize("NFC", path) in self.patterns:
            return True
        return self.matches(path) and not self.is_test(path)
