"""Which files an agent may edit, and which are only the litter of tools."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import PurePath

from pathspec import GitIgnoreSpec

AGENT_REPORT = ".flyorch-junit.xml"
"""`{junit}` points here when the agent runs the tests itself."""

_LITTER = re.compile(
    r"(^|/)(__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.hypothesis|\.nyc_output|\.eslintcache"
    rf"|\.coverage(\.[^/]+)?|\.DS_Store|\.flyorch-([0-9a-f]{{12}}|build)"
    rf"|{re.escape(AGENT_REPORT)}[^/]*)(/|$)"
)
# Litter too when an agent's tools make them, although a project may keep such folders.
_INSTALLED = re.compile(
    r"(^|/)(node_modules|\.venv|\.tox|\.nox|\.cache|\.git|[^/]+\.egg-info|\.aider\.(chat|input|tags)[^/]*)(/|$)"
    r"|(^|/)nohup\.out$|\.(pyc|orig|rej|swp)$"
)
# Files that decide what passes. A wildcard does not make them editable; their exact name does.
_TESTS = re.compile(
    r"(^|/)(tests?|__tests__)/"
    r"|(^|/)(conftest\.py|(site|user)customize\.py|tests?\.py|test_[^/]*\.py|[^/]*_test\.\w+|[^/]*\.pth"
    r"|[^/]*\.(test|spec)\.\w+|(test|test-[^/]*|[^/]*-test)\.[cm]?[jt]s|(jest|vitest)\.config\.\w+"
    r"|\.?pytest\.(ini|toml)|tox\.ini)$"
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


def is_text(path: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in path)


def is_code(path: str) -> bool:
    return _CODE.search(path.lower()) is not None


def import_of(path: str) -> re.Pattern[str]:
    """Return a pattern for the lines that import a file, in any language."""
    place = PurePath(path)
    is_whole_folder = place.stem in ("__init__", "index", "mod") or place.suffix == ".go"
    module = re.escape(place.parent.name if is_whole_folder and place.parent.name else place.stem)
    return re.compile(rf"""(?m:(?:\b(?:import|require|from|use|mod|include)\b.*|^\s*"\S*/)\b{module}\b.*)""")


def mention_of(path: str) -> re.Pattern[str]:
    """Return a pattern for the code that uses a file. Data is also found through the folder that holds it."""
    if is_code(path):
        return import_of(path)
    name, folder = (re.escape(part.name) for part in (PurePath(path), PurePath(path).parent))
    listed = rf"""|['"`/]{folder}(/?['"`]|/[^'"`/\s]*[*{{$%])""" if folder else ""
    return re.compile(rf"(?<![\w.-]){name}\b{listed}")


def tidy_pattern(pattern: str) -> str:
    return unicodedata.normalize("NFC", re.sub(r"^(!?)(\./)+", r"\1", pattern.strip().replace("\\", "/")))


class Editable:
    """Patterns count from the workspace's root. A folder means all that is in it, and `!` takes away."""

    def __init__(self, patterns: Sequence[str], is_test: Callable[[str], bool] = decides_tests) -> None:
        self.is_test = is_test
        self.patterns = [tidy_pattern(pattern) for pattern in patterns]
        self.is_default = all(pattern.startswith("!") for pattern in self.patterns)
        """Whether the user has named nothing as editable, so that everything is."""
        self._spec = GitIgnoreSpec.from_lines(re.sub(r"^!?", r"\g<0>/", p, count=1) for p in self.patterns)
        self._taken_away = GitIgnoreSpec.from_lines(f"/{p[1:]}" for p in self.patterns if p.startswith("!"))

    def matches(self, path: str) -> bool:
        if self.is_default:
            return not self.takes_away(path)
        return self._spec.match_file(unicodedata.normalize("NFC", path))

    def takes_away(self, path: str) -> bool:
        return self._taken_away.match_file(unicodedata.normalize("NFC", path))

    def names(self, path: str) -> bool:
        return unicodedata.normalize("NFC", path) in self.patterns

    def allows(self, path: str) -> bool:
        return self.names(path) or (self.matches(path) and not self.is_test(path))

    def __str__(self) -> str:
        if not self.is_default:
            return f"only files that match {', '.join(self.patterns)}"
        return " except ".join(filter(None, ["any file", ", ".join(one[1:] for one in self.patterns)]))
