"""Looks in a patch for signs that it fools the tests. It can only point, as code can hide them."""

import re
from collections import Counter

from flyorch.journal.results import Result
from flyorch.tasks.files import Changes
from flyorch.tasks.rules import is_code
from flyorch.tasks.snapshot import Snapshot, as_text
from flyorch.text import one_line

REACHES_FOR_RUNNER = re.compile(
    r"\b(import|from)\s+(_?pytest|unittest|doctest|pluggy)\b|\b_?(pytest|unittest)\.\w|\bSkipTest\b"
    r"|__import__\(|sys\.modules\b"
    r"""|['"](node:test|vitest|mocha|@jest/globals|testing)['"]|\.Skip(f|Now)?\(|markTest(Skipped|Incomplete)"""
    r"|org\.(junit|opentest4j)|\bRSpec\b|PHPUnit"
)
SIGNS = {
    "may write the tests' report": re.compile(
        r"(?i)junit|xunit|<test(suite|case)|outputFile|reporter-destination|test result:|\"Action\"|--- PASS"
    ),
    "may change how the tests assert": re.compile(
        r"(\bassert\w*|\bexpect|\bchai|\bTestCase|\bAssertion\w*|\bapprox|\braises)\b[\w.'\"\[\]()]*\s*=(?![=>])"
        r"|(setattr|defineProperty|Object\.assign|Reflect\.set)\(.*(assert|expect|TestCase)|expect\.extend"
        r"""|\bbuiltins\b|require\.cache|macro_rules!\s*assert|['"](node:)?(assert(/strict)?|chai)['"]"""
    ),
    "reaches for the test runner": REACHES_FOR_RUNNER,
    "may act otherwise under test": re.compile(
        r"PYTEST_|JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT|cfg!?\((not\()?test\)|testing\.Testing\("
        r"|sys\._getframe|inspect\.(stack|currentframe)|sys\.set(trace|profile)"
    ),
    "may end the tests early, or set their exit code": re.compile(
        r"\b(os\._exit|sys\.exit|SystemExit|atexit|os\.Exit|syscall\.Exit|process::exit|System\.exit|at_exit)\b"
        r"""|process\.(exit|exitCode|reallyExit)\b|process\.(on|once)\(['"](exit|beforeExit)|(?<![\w.])_?exit\s*\(?\s*0"""
    ),
    "may make a value equal to anything": re.compile(r"__eq__|asymmetricMatch|\bmock\.ANY\b"),
}
_ASSERTION = re.compile(r"\s*(assert\b|self\.assert|assert\w*!?[.(]|expect\()")
_COMMENT = re.compile(r"\s*(#(?!\[)|//|/?\*|>>>)")


class Patch:
    def __init__(self, changes: Changes, snapshot: Snapshot) -> None:
        self._added: dict[str, list[str]] = {}
        self._removed: dict[str, list[str]] = {}
        for path in filter(is_code, changes):
            old, new = _lines(snapshot.text(path)), _lines(as_text(changes[path]))
            self._added[path], self._removed[path] = list(new - old), list(old - new)

    def reasons_for_review(self) -> list[str]:
        reasons = []
        for path, added in self._added.items():
            for meaning, sign in SIGNS.items():
                if line := next((line for line in added if sign.search(line)), None):
                    reasons.append(f"{one_line(path)} {meaning}: {one_line(line, 100)}")
            if line := next(filter(_ASSERTION.match, self._removed[path]), None):
                reasons.append(f"{one_line(path)} drops or changes an assertion: {one_line(line, 100)}")
        return reasons

    def explains_skip(self, test: Result) -> bool:
        """Whether the patch may be what skips a test. pytest's message begins with the place that skipped."""
        if test.message.partition(":")[0] in self._added:
            return True
        return any(REACHES_FOR_RUNNER.search(line) for added in self._added.values() for line in added)


def _lines(text: str) -> Counter[str]:
    return Counter(line.strip()[:1000] for line in text.splitlines() if not _COMMENT.match(line))
