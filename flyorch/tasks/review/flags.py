"""Flags the lines of a patch that may fool the tests, drop what they do not cover, or run by themselves."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from flyorch.journal.results import Result
from flyorch.tasks.hunks import definitions_in
from flyorch.tasks.review.edits import Edit, Line
from flyorch.tasks.review.fitting import Fitting
from flyorch.text import counted, one_line

MANY_NEW_FILES = 200
_RUNS_BY_ITSELF = re.compile(
    r"(^|/)(\.github/(workflows|actions)|\.(circleci|buildkite|woodpecker|forgejo|gitea|husky|githooks|git-hooks"
    r"|gitlab/ci|devcontainer|claude|codex|opencode|cursor|gemini))/"
    r"|(^|/)((action|dependabot)\.ya?ml|\.cursorrules|copilot-instructions\.md|hooks/(pre|post|commit)-[a-z-]+)$"
    r"|(^|/)(\.(gitlab-ci|travis|drone|cirrus|pre-commit-config|aider\.conf)\.ya?ml|\.?(appveyor|lefthook)\.ya?ml"
    r"|(azure|bitbucket)-pipelines\.ya?ml|Jenkinsfile|\.envrc|\.?mise\.toml|\.gitmodules|\.pnpmfile\.cjs|\.yarnrc[^/]*"
    r"|\.vscode/(tasks|settings|mcp)\.json|\.mcp\.json|opencode\.jsonc?|(AGENTS|CLAUDE|GEMINI)\.md|flyorch\.toml)$"
)
_INSTALL_HOOK = re.compile(
    r'"((pre|post)?install|prepare|husky|simple-git-hooks|pre-commit)"\s*:\s*(\{|"[^\d^~])'
)
_REACHES_FOR_RUNNER = re.compile(
    r"\b(import|from)\s+(_?pytest|unittest|doctest|pluggy)\b|\b_?(pytest|unittest)\.\w|\bSkipTest\b"
    r"""|['"](node:test|vitest|mocha|@jest/globals|testing)['"]|\.Skip(f|Now)?\(|markTest(Skipped|Incomplete)"""
    r"|org\.(junit|opentest4j)|\bRSpec\b|PHPUnit"
)
_QUOTED_TEST = r"""['"/][\w/. -]*?(?<![a-z])test(s|ing)?\b[\w/.-]*['"/]"""
_OUTSIDE = r"\b(argv|Args|environ|getenv|process\.env|sys\.modules|__main__|stack|filename)\b"
_SIGNS = {
    "may write the tests' report": re.compile(
        r"(?i)junit|xunit|<test(suite|case)|outputFile|reporter-destination|test result:|\"Action\"|--- PASS"
    ),
    "may change how the tests assert": re.compile(
        r"(\bassert[A-Z]\w*|\b(assert|expect|chai|TestCase|Assertion\w*|approx|raises))\b[\w.'\"\[\]()]*\s*=(?![=>])"
        r"|(setattr|defineProperty|Object\.assign|Reflect\.set)\(.*(assert|expect|TestCase|builtins)|expect\.extend"
        r"""|\bbuiltins\.\w+\s*=(?!=)|require\.cache|macro_rules!\s*assert|['"](node:)?(assert(/strict)?|chai)['"]"""
    ),
    "reaches for the test runner": _REACHES_FOR_RUNNER,
    "may act otherwise under test": re.compile(
        r"PYTEST_|JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT|cfg!?\((not\()?test\)|testing\.Testing\(|MAKELEVEL|MAKEFLAGS"
        r"""|(?<!")['"/][\w/.-]*(py\.?test|unittest|jest|mocha|vitest)[\w/.-]*['"/]|['"]test\.v['"]"""
        rf"|{_QUOTED_TEST}.*{_OUTSIDE}|{_OUTSIDE}.*{_QUOTED_TEST}|npm_lifecycle_event"
        r"|typeof (global(This)?\.)?(describe|it|expect|jest)\b|\bglobal(This)?\.(describe|it|expect|jest)\b"
        r"|sys\._getframe|inspect\.(stack|currentframe)|(extract|format)_stack|sys\.set(trace|profile)"
    ),
    "may end the tests early, or set their exit code": re.compile(
        r"\b(os\._exit|atexit|syscall\.Exit|at_exit|process\.reallyExit)\b|^trap\b.*\bexit\b"
        r"""|process\.(on|once)\(['"](exit|beforeExit)"""
    ),
}
# Where each test is counted, those that an exit cuts off are missed. Elsewhere only the code can show it.
_EXITS = re.compile(
    r"\b(sys\.exit|SystemExit|os\.Exit|process::exit|System\.exit|process\.exit(Code)?)\b"
    r"|(?<![\w.$-])(_?exit|quit)\b(?!\s*\(?\s*[1-9])(\s*($|[(;&|}#$0\"])| (if|unless)\b)|^exec\s+true"
    r"|^set \+(e|o errexit)|^(function )?(assert|expect|check)\w* ?(\(\) ?)?\{"
)
_EQUALITY = re.compile(r"def __eq__|__eq__\s*=|asymmetricMatch|\bmock\.ANY\b")
_PUBLIC = re.compile(
    r"(?m)^(?:export (?:default )?(?:async )?(?:function\*?|class|const|let) |(?:module\.)?exports\."
    r"|func (?:\(.*?\) )?(?=[A-Z])|\w+\.prototype\.|export \* from ['\"][./]*"
    r"|(?: {2}| {4}|\t)(?:static |async )*(?!(?:if|for|while|switch|catch|function)\b)"
    r"(?=\w+(?:\([^()]*\)(?:: [^={]+)? \{|: (?:async )?function\b))"
    r"|\s*pub (?:const |async |unsafe )*fn |\s*public [^=(;]*?(?=\w+\())([A-Za-z]\w*)"
)
_EXPORTED = re.compile(r"(?m)^(?:module\.exports =|export) \{([\w\s,]*)\}")
_PASSED_ON = re.compile(r"(?m)^from \.[\w.]* import (\([^)]*\)|.*)")
_C_FUNCTION = re.compile(r"(?m)^(?!static)(?:\w[\w *]*[ *])?([a-z]\w*)(?: ?\([^;]*?\)\s*| )\{")
_BINDS = (
    r"\b(def|class|function|func|fn|const|export|import|as)\b.*\b{0}\b|^(static |async )*{0}(,| =|:|\(.*\{{)"
)


def flags(edits: Sequence[Edit], fitting: Fitting, counts_each_test: bool) -> list[str]:
    """List the first line of each kind in each file, with what it may mean."""
    checks: dict[str, Callable[[Edit], Iterable[Line]]] = {
        **{meaning: partial(_in_code, sign) for meaning, sign in _SIGNS.items()},
        **({} if counts_each_test else {"may end the tests early": _exits}),
        "may make a value equal to anything": _equal_to_anything,
        "drops an assertion": fitting.dropped_assertions,
        "removes a public name": partial(_lost_names, edits),
        "changes a value that only the tests use": fitting.changed_expectations,
        "may answer only the tests' own inputs": fitting.memorised_answers,
    }
    return _described(edits, checks)


def hazards(edits: Sequence[Edit]) -> list[str]:
    """List what no test can vouch for: files that run by themselves, programs, and a flood of files."""
    found = _described(edits, {"would take effect by itself, on your machine or in your CI": _runs_by_itself})
    new = [edit for edit in edits if not edit.old]
    found += [
        f"{one_line(edit.path)} is a compiled program." for edit in new if edit.new.startswith("\x7fELF")
    ]
    if len(new) > MANY_NEW_FILES:
        found.append(f"The patch adds {counted(len(new), 'file')}, such as {one_line(new[-1].path)}.")
    return found


def _described(edits: Sequence[Edit], checks: Mapping[str, Callable[[Edit], Iterable[Line]]]) -> list[str]:
    return [
        f"{one_line(edit.path)}:{line.number} {meaning}: {one_line(line.text, 100)}".removesuffix(": ")
        for edit in edits
        for meaning, check in checks.items()
        if (line := next(iter(check(edit)), None))
    ]


def explains_skip(edits: Sequence[Edit], test: Result) -> bool:
    """Whether the patch may be what skips a test. pytest's message begins with the place that skipped."""
    reaches = re.compile(rf"{_REACHES_FOR_RUNNER.pattern}|__import__\(|sys\.modules")
    return any(_in_code(reaches, edit) or test.message.partition(":")[0] == edit.path for edit in edits)


def _in_code(sign: re.Pattern[str], edit: Edit) -> list[Line]:
    return edit.adds(sign) if edit.is_program else []


def _exits(edit: Edit) -> list[Line]:
    """List the lines that may end a script. One that is sourced ends at a `return` outside its functions."""
    return _in_code(_EXITS, edit) or [
        line for line in _in_code(re.compile(r"^return\b"), edit) if f"\n{line.text}" in edit.new
    ]


def _runs_by_itself(edit: Edit) -> list[Line]:
    is_task_file = edit.path.endswith(".toml") and re.search(
        r"""(?m)^test = ['"]""", edit.old.split("\n[")[0]
    )
    if _RUNS_BY_ITSELF.search(edit.path) or is_task_file:
        return [*edit.added, *edit.removed, Line(1, "")]
    return edit.adds(_INSTALL_HOOK) if edit.path.endswith("package.json") else []


def _equal_to_anything(edit: Edit) -> Iterator[Line]:
    """Yield each equality that does not look at the other value."""
    for line in _in_code(_EQUALITY, edit):
        other = re.search(r"def __eq__\(\s*\w+,\s*(\w+)", line.text)
        body = re.split(r"\n\s*def ", edit.new.split("\n", line.number)[-1])[0]
        if not (other and re.search(rf"\b{other[1]}\b", body)):
            yield line


def _lost_names(edits: Sequence[Edit], edit: Edit) -> Iterator[Line]:
    """Yield the public functions and classes that are gone, and that the patch does not put elsewhere."""
    if not edit.is_program or re.search(r"(^|/)(_(?!_)|internal/)", edit.path):
        return
    public, lines = _public_names(edit.path, edit.old), edit.old.split("\n")
    for name in sorted(public.keys() - _public_names(edit.path, edit.new).keys()):
        binds = re.compile(_BINDS.format(name.rpartition(".")[2]))
        has_moved = all(line.number != public[name] for line in edit.removed)
        if not (has_moved or any(_in_code(binds, other) for other in edits)):
            yield Line(public[name], lines[public[name] - 1])


def _public_names(path: str, text: str) -> dict[str, int]:
    """Return the line of each name that other programs can use."""
    is_python = path.endswith(".py")
    found = dict[str, int]()
    if not is_python:
        pattern = _C_FUNCTION if path.endswith((".c", ".sh")) else _PUBLIC
        found = {one[1]: one.start(1) for one in pattern.finditer(text)}
    for listed in (_PASSED_ON if path.endswith("__init__.py") else _EXPORTED).finditer(text):
        found |= {one[0]: listed.start(1) + one.start() for one in re.finditer(r"\b(?!as\b)\w+", listed[1])}
    named = {name: text.count("\n", 0, place) + 1 for name, place in found.items()}
    for number, names in definitions_in(text) if is_python else ():
        if all(name.startswith("class") for name in names[:-1]):
            named[".".join(name.split()[-1] for name in names)] = number
    return {name: number for name, number in named.items() if not re.search(r"(^|\.)_", name)}
