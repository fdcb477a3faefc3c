"""Manifests, which declare a project's packages and its build, and the parts that set up its tests."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator

_DECLARES = re.compile(
    r"(^|/)(package\.json|pyproject\.toml|setup\.(py|cfg)|tox\.ini|[^/]*requirements[^/]*\.(txt|in)|Pipfile"
    r"|requirements/[^/]*\.txt|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|Gemfile|composer\.json"
    r"|[^/]*\.lock|package-lock\.json|pnpm-lock\.yaml)$"
)
_TEST_TABLE = re.compile(
    r"tool\.(pytest|coverage|tox|nox|poe|taskipy|pdm\.scripts|hatch\.envs)|.*\.pytest11"
    r"|test|package\.autotests|profile\.test|lib\.((doc)?test|harness)"
    r"|jest|mocha|vitest|ava|tap|c8|nyc|jasmine|babel|eslintConfig|standard|xo|tsd"
)
_CHECKERS = ("ruff", "mypy", "black", "isort", "flake8", "pylint", "pyright")
_MAVEN = re.compile(
    r"(?s)<artifactId>maven-(?:surefire|failsafe)-plugin.*?</plugin>"
    r"|<(?:skipTests|maven\.test\.[\w.]+|test\w*Directory)>[^<]*"
)
_GRADLE = re.compile(r"(?ms)^([ \t]*)[^\n{}]*\b[Tt]est\b[^\n{}]*\{(?:[^\n]*\}$|.*?^\1\})|^test\.[^\n]*")
_CMAKE = re.compile(r"(?i)\b(?:add_test|set_tests_properties|enable_testing|\w+_discover_tests)\s*\([^)]*\)")
_MAKE_RULE = re.compile(r"(?m)^([^\s:=#][^:=\n]*):(?!=)(.*(?:\n(?:\t.*|(?=\n)))*)")
_NAMES_A_TEST = re.compile(r"(?i)\['add_test|\('test', \{")
_MAKES_A_TEST = re.compile(r"\('[^']*', '@?((ba)?sh |python3? )?(?!-)[\w./-]*test[\w./-]*'\)")
_BUILDS = re.compile(r"\A(all|[^:]*[./][^:]*):|\$@|\s-o\s|\b(g?cc|[gc]\+\+|clang|CC|CXX|tsc|build|install)\b")
_FOR_TESTS = re.compile(r"(?i)test|check|spec|cover")


def declares_packages(path: str) -> bool:
    return _DECLARES.search(path) is not None


def is_manifest(path: str) -> bool:
    """Whether only a part of this file can set up the tests."""
    return path.rpartition("/")[2] in _READERS


def keeps_test_settings(path: str, old: str, new: str, command: str) -> bool:
    """Whether a manifest still says the same about the tests that `command` runs. It may name more tests."""
    is_unused = path.lower().endswith("makefile") and "/" in path and "make" not in command
    if is_unused or (not old and "/" in path and not path.endswith((".toml", ".cfg"))):
        return True  # a new package brings its own test script
    if not old and not path.endswith((".toml", ".cfg")):
        return not (path.lower().endswith("makefile") and "make" in command)  # make may prefer the new one
    before, after = (_settings(path, text, command) for text in (old, new))
    if before is None or after is None:
        return before == after
    names_a_test = _MAKES_A_TEST if path.lower().endswith("makefile") else _NAMES_A_TEST
    return [one for one in after if one in before or not names_a_test.match(str(one))] == before


def _settings(path: str, text: str, command: str) -> list[object] | None:
    try:
        return _READERS[path.rpartition("/")[2]](text, command) if text.strip() else []
    except (ValueError, AttributeError, RecursionError):
        return None  # no runner can read it either


def test_steps(path: str, text: str, command: str) -> str:
    """Return the commands, if any, that a manifest runs for the tests."""
    settings = _settings(path, text, command) if path.lower().endswith(("makefile", "package.json")) else None
    return "\n".join(str(step[1]) for step in settings or () if isinstance(step, tuple))


def _tables(table: dict[str, object], command: str, above: str = "") -> Iterator[tuple[str, object]]:
    for key, value in sorted(table.items()):
        if _TEST_TABLE.fullmatch(above + key) or (above == "tool." and key in _CHECKERS and key in command):
            yield from ((above + key, one) for one in (value if isinstance(value, list) else [value]))
        elif isinstance(value, dict):
            yield from _tables(value, command, f"{above}{key}.")


def _toml(text: str, command: str) -> list[object]:
    return list(_tables(tomllib.loads(text), command))


def _setup(text: str, command: str) -> list[object]:
    names = "|".join(
        ["tool:pytest|coverage:|tox:|testenv|nosetests", *(one for one in _CHECKERS if one in command)]
    )
    return _matches(re.compile(rf"(?ms)^\[(?:{names}).*?(?=^\[|\Z)|pytest11[^\[]*"))(text, command)


def _package(text: str, command: str) -> list[object]:
    package = json.loads(text)
    scripts = {name: str(line) for name, line in package.get("scripts", {}).items()}
    return [*_tables(package, command), *_test_steps(scripts, command)]


def _makefile(text: str, command: str) -> list[object]:
    rules: dict[str, str] = {}
    for targets, recipe in _MAKE_RULE.findall(text):
        rules |= {name: rules.get(name, "") + recipe.rstrip() for name in targets.split() if name != ".PHONY"}
    steps = []
    for name in sorted(_rules_for_tests(rules, command)):
        needs, *recipe = rules[name].split("\n")
        steps += [(name, step.strip()) for step in (*needs.split(), *recipe) if step.strip()]
    used = {*re.findall(r"\$[({](\w+)", " ".join(step for _, step in steps)), "SHELL"}
    for name, value in re.findall(r"(?m)^(\w+)\s*[:?+]?=(.*)", text):
        if name in used and not re.search("FLAGS$|^(?!.*TEST).*(SRC|SOURCE|OBJ|LIBS)", name):
            steps += [(name, word) for word in value.split()]
    return [*steps, *re.findall(r"(?m)^\.IGNORE|^\.ONESHELL|^MAKEFLAGS.*", text)]


def _rules_for_tests(rules: dict[str, str], command: str) -> set[str]:
    """Name the rules that testing starts. Those that build the product stay open."""
    reached, waiting = (
        set[str](),
        {name for name in rules if _FOR_TESTS.search(name) or name in command.split()},
    )
    while waiting:
        reached.add(name := waiting.pop())
        needed = " ".join(re.findall(r"\A.*|(?:\$[({]MAKE[)}]|\bmake) .*", rules[name])).split()
        waiting |= {
            one for one in rules.keys() & needed if not _BUILDS.search(f"{one}:{rules[one]}")
        } - reached
    return reached


def _test_steps(scripts: dict[str, str], command: str) -> list[tuple[str, str]]:
    """List the scripts that testing starts. Those that build the product stay open."""
    reached, waiting = dict[str, str](), [f"test {command}"]
    while waiting:
        for word in re.findall(r"[\w:.-]+", waiting.pop()):
            for name in {word, f"pre{word}", f"post{word}"} & scripts.keys() - reached.keys():
                reached[name] = scripts[name]
                waiting.append(scripts[name])
    return sorted(pair for pair in reached.items() if not re.search("build|compile|install|prepare", pair[0]))


def _matches(pattern: re.Pattern[str]) -> Callable[[str, str], list[object]]:
    return lambda text, command: [found[0].split() for found in pattern.finditer(text)]


_READERS: dict[str, Callable[[str, str], list[object]]] = {
    **dict.fromkeys(("pyproject.toml", "Cargo.toml"), _toml),
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), _matches(_GRADLE)),
    **dict.fromkeys(("Makefile", "GNUmakefile", "makefile"), _makefile),
    "package.json": _package,
    "setup.cfg": _setup,
    "pom.xml": _matches(_MAVEN),
    "CMakeLists.txt": _matches(_CMAKE),
}
