"""What the JavaScript runners share: a package's `test` script, its workspaces and its node_modules."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath

from flyorch.tasks.rules import decides_tests
from flyorch.tasks.runners.runner import BUILD_CURE, Draft, Runner, Survey

INSTALL_CURE = "Install the project's dependencies, and run `flyorch doctor`, which links every node_modules."
_CALL_OF_SCRIPT = re.compile(
    r"\b(?:npm|pnpm|yarn) (?:-s |--silent )?(?:run(?:-script)? )?([\w:.-]+)( --(?= |$))?"
)
_ACROSS_WORKSPACES = re.compile(
    r"--workspaces?\b|\s-(ws|r)\b|--recursive|--filter|\b(turbo|lerna|nx|workspaces)\b"
)
_PACKAGE = r"(?P<name>(@[\w.-]+/)?\w[\w.-]*)"
_DEEPEST_CALL = 5


class NodeRunner(Runner):
    sources = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte")
    unseen_cure = (
        f"If the tests load built files, such as dist/, or an installed copy of the package: {BUILD_CURE}"
    )
    lacks: Mapping[str, str] = {
        r"\b(jest|vitest|mocha|tsc|tsx)(: command|:)? not found": INSTALL_CURE,
        rf"""(Cannot find (module|package)|Failed to resolve import) ['"]{_PACKAGE}""": INSTALL_CURE,
    }
    name = ""
    program = ""
    """This pattern matches the part of a script that starts it, after which its options can go."""
    bare = ""
    options = ""
    """These make it write its report."""
    replaces = r"(?!)"
    """This pattern matches a script's own options that would override ours."""

    def with_report(self, script: str, suffix: str) -> str:
        """Add the options for a report, whose suffix tells it from the command's other reports."""
        options = re.sub(r"\{(junit|report)\}", "{report}" + suffix, self.options) if suffix else self.options
        without = re.sub(self.replaces, "", script)
        return re.sub(self.program, lambda found: f"{found[0]} {options}", without, count=1)


class Packages(Runner):
    """This drafts for all JavaScript runners at once, as each package of a workspace may have its own."""

    sources = NodeRunner.sources

    def __init__(self, runners: Sequence[NodeRunner]) -> None:
        self._runners = runners
        """A package that names no runner gets the last of these."""

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        tests = [path for path in survey.paths if path.endswith(self.sources) and _holds_tests(path)]
        script = _script(survey, "")
        members = _members(survey) if not script or _ACROSS_WORKSPACES.search(script) else []
        if not (tests or members or self._runner_in(script)):
            return
        link = [path for path in survey.ignored if PurePath(path).name == "node_modules"]
        commands = [self._command(survey, members, tests, whole) for whole in (True, False)]
        for command in dict.fromkeys(commands):
            yield Draft(command, len(tests), link)

    def _command(self, survey: Survey, members: list[str], tests: list[str], whole: bool) -> str:
        if not members:
            return self._command_of(survey, "", tests, whole, "")
        lines = ["failed=0"]
        for folder in members:
            command = self._command_of(survey, folder, tests, whole, "." + re.sub(r"\W+", "-", folder))
            path = 'PATH="$PWD/node_modules/.bin:$PATH"'
            lines.append(f"(cd {shlex.quote(folder)} && {path} && {command}) || failed=1")
        return "\n".join([*lines, "exit $failed"])

    def _command_of(self, survey: Survey, folder: str, tests: list[str], whole: bool, suffix: str) -> str:
        """Return a package's command. Without `whole`, leave out other steps, as a linter may be missing."""
        script = _script(survey, folder)
        if (runner := self._runner_in(script)) is None:
            if script and whole:
                return "npm test"
            declared = (one for one in self._runners if f'"{one.name}"' in survey.text(_manifest(folder)))
            runner = next(declared, self._runners[-1])
            script = runner.bare
        steps = re.split(r"\s*&&\s*", script)
        if not whole:
            steps = [step for step in steps if re.search(runner.program, step)]
        steps = _build_steps(survey, folder, tests, script) + steps
        calls = [number for number, step in enumerate(steps) if self._runner_in(step)]
        for count, number in enumerate(calls):
            if chosen := self._runner_in(steps[number]):
                steps[number] = chosen.with_report(steps[number], suffix + (f".{count + 1}" if count else ""))
        return " && ".join(steps)

    def _runner_in(self, script: str) -> NodeRunner | None:
        return next((runner for runner in self._runners if re.search(runner.program, script)), None)


def _holds_tests(path: str) -> bool:
    return decides_tests(path) or re.search(r"(^|/)spec/", path) is not None


def _manifest(folder: str) -> str:
    return str(PurePath(folder, "package.json"))


def _script(survey: Survey, folder: str, name: str = "test") -> str:
    """Return a script with those that it calls written out, so that the runner can be given options."""
    scripts: dict[str, str] = {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        written = json.loads(survey.text(_manifest(folder)))["scripts"]
        scripts = {key: str(line) for key, line in written.items()}

    def written_out(key: str, depth: int) -> str:
        def inner(call: re.Match[str]) -> str:
            is_own = call[1] in scripts and call[1] != key and not _ACROSS_WORKSPACES.search(call.string)
            return written_out(call[1], depth + 1) if is_own and depth < _DEEPEST_CALL else call[0]

        steps = (scripts[step] for step in (f"pre{key}", key, f"post{key}") if step in scripts)
        return " && ".join(_CALL_OF_SCRIPT.sub(inner, step) for step in steps)

    return "" if "no test specified" in scripts.get(name, "no test specified") else written_out(name, 0)


def _members(survey: Survey) -> list[str]:
    if '"workspaces"' not in survey.text("package.json") and "pnpm-workspace.yaml" not in survey.paths:
        return []
    folders = [path.rpartition("/")[0] for path in survey.named(r"/package\.json$")]
    return [folder for folder in folders if not decides_tests(folder + "/") and _script(survey, folder)]


def _build_steps(survey: Survey, folder: str, tests: list[str], script: str) -> list[str]:
    """Return the build step if the tests load built files, as they would not see an edit without it."""
    build = _script(survey, folder, "build")
    if not build or build in script:
        return []
    texts = [script, *(survey.text(path) for path in tests if path.startswith(folder))]
    for name in ("dist", "build", "lib", "out"):
        is_built = not any(path.startswith(f"{PurePath(folder, name)}/") for path in survey.paths)
        if is_built and any(re.search(rf"""(\./|\s){name}[/'"]""", text) for text in texts):
            return [build]
    return []
