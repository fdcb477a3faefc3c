"""Drafts the test command of a JavaScript package or workspace: its own script, wherever that works."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePath
from typing import Any

from flyorch.tasks.rules import decides_tests
from flyorch.tasks.runners.javascript import NodeRunner
from flyorch.tasks.runners.runner import Draft, Survey

_LOCKS = {"pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn"}
_BARE = {"vitest": "vitest run", "jest": "jest", "mocha": "mocha", "ava": "ava"}
_RUNNER = re.compile(r"\b(vitest|jest|_?mocha|ava|tape?|uvu|jasmine)\b|\s--test\b")
_CALL = re.compile(
    r"(?:npm|pnpm|yarn) (?:-s |--silent |run |run-script )*([\w:.-]+)(?: -s| --silent)?(?: --( .*))?"
)
_SERIES = re.compile(r"(?:run-[sp]|npm-run-all)((?: [\w:.-]+)+)")
_LAUNCHER = r"(?:cross-env |npx |\w+=\S* )*"
_TESTS_OF_MEMBERS = re.compile(
    rf"(?=.*test){_LAUNCHER}((npm|pnpm|yarn) .*(workspaces\b|(?<!\S)-(ws|r)\b|--recursive)|turbo|lerna|nx)"
)
_ONLINE = re.compile(rf"{_LAUNCHER}((npm|pnpm|yarn)\b.* audit|aud|nsp|snyk|coveralls|codecov)(\s|$)")
_STYLE = re.compile(
    rf"{_LAUNCHER}([\w./-]*lint[\w-]*|xo|(semi|ts-)?standard|js(hint|cs)|prettier|biome|dprint|evalmd)(\s|$)"
)
_UPLOAD = re.compile(r"\s*\|[^|]*(coveralls|codecov).*")
_WATCH = re.compile(r"\s--watch(All)?(?!\S)")
_BUILT = ("dist", "build", "lib", "out", "cjs", "esm")


@dataclass(frozen=True)
class Package:
    survey: Survey
    folder: str
    manifest: dict[str, Any]

    @classmethod
    def read(cls, survey: Survey, folder: str) -> "Package":
        with suppress(ValueError, TypeError):
            return cls(survey, folder, dict(json.loads(survey.text(str(PurePath(folder, "package.json"))))))
        return cls(survey, folder, {})

    def table(self, key: str) -> dict[str, str]:
        found = self.manifest.get(key)
        return {name: str(value) for name, value in found.items()} if isinstance(found, dict) else {}

    @property
    def dependencies(self) -> set[str]:
        kinds = ("dependencies", "devDependencies", "peerDependencies")
        return {name for kind in kinds for name in self.table(kind)}

    @property
    def tests(self) -> list[str]:
        own = (path for path in self.survey.paths if PurePath(path).is_relative_to(self.folder))
        code = (path for path in own if path.endswith(NodeRunner.sources))
        return [path for path in code if decides_tests(path) or re.search(r"(^|/)spec/", path)]

    def steps(self, name: str, callers: tuple[str, ...] = ()) -> list[str]:
        """List the commands that a script comes to, with those of the scripts that it calls."""
        scripts, steps = self.table("scripts"), list[str]()
        if "no test specified" in scripts.get(name, "no test specified"):
            return []
        lines = (scripts[key] for key in (f"pre{name}", name, f"post{name}") if scripts.get(key))
        for step in (part.strip() for line in lines for part in line.split("&&")):
            call = _CALL.fullmatch(step) or _SERIES.fullmatch(step)
            called = [word for word in call[1].split() if word[0] != "-"] if call else []
            if call and called and set(called) <= scripts.keys() - {name, *callers}:
                inner = [one for key in called for one in self.steps(key, (name, *callers))]
                arguments = call[2] if call.lastindex == 2 else ""
                steps += inner[:-1] + [last + arguments for last in inner[-1:]]
            else:
                steps.append(step)
        return steps

    def cannot_run(self, step: str) -> bool:
        """Whether a step needs the network or a linter that is not installed, or never ends."""
        linter = _STYLE.match(step)
        folders = (self.survey.root / folder / "node_modules/.bin" for folder in (self.folder, ""))
        path = os.pathsep.join([*map(str, folders), *os.get_exec_path()])
        is_missing = linter and "/" not in linter[1] and not shutil.which(linter[1], path=path)
        return bool(is_missing or _ONLINE.match(step) or _UPLOAD.search(step) or _WATCH.search(step))

    def plain_test(self) -> str:
        """Return the test script without the steps that check style, go online or watch."""
        steps = (_UPLOAD.sub("", _WATCH.sub("", step)) for step in self.steps("test"))
        kept = [step for step in steps if not (_STYLE.match(step) or _ONLINE.match(step))]
        bare = next((line for name, line in _BARE.items() if name in self.dependencies), "node --test")
        return " && ".join(kept) or bare

    def inside(self, command: str) -> str:
        path = 'PATH="$PWD/node_modules/.bin:$PATH"'
        return f"(cd {shlex.quote(self.folder)} && {path} && {command})" if self.folder else command

    def needed_build(self, others: list["Package"]) -> str:
        """Name the script that builds what the tests load, as they would not see an edit without it."""
        name = str(self.manifest.get("name"))
        texts = "\n".join([*self.steps("test"), *map(self.survey.text, self.tests)])
        is_imported = re.search(
            rf"""(require\(|from |import\()['"]((\.\./?)+|\./?|{re.escape(name)})['"]""", texts
        )
        if is_imported or any(name in other.dependencies for other in others):
            entries = json.dumps([self.manifest.get(key) for key in ("main", "exports", "bin")])
            texts += entries.replace('"', '" ')
        for folder in _BUILT:
            is_source = any(
                path.startswith(f"{PurePath(self.folder, folder)}/") for path in self.survey.paths
            )
            if not is_source and re.search(rf"""(\./|\s){folder}[/'"]""", texts):
                return next(filter(self.steps, ("build", "compile", "prepare")), "")
        return ""


class Packages(NodeRunner):
    def drafts(self, survey: Survey) -> Iterator[Draft]:
        root, members = Package.read(survey, ""), _members(survey)
        script, manager = root.steps("test"), _manager(root)
        tested = [member for member in members if member.steps("test")]
        if not (root.tests or tested or _RUNNER.search(" ".join(script))):
            return
        spreading = list(filter(_TESTS_OF_MEMBERS.match, script))
        if script and not spreading:
            tested = []

        def in_each(commands: Iterator[str]) -> str:
            """Put the members' commands where the root's script starts them."""
            each = " && ".join(commands)
            plain = root.plain_test() if script or not tested else each
            return plain.replace(spreading[0], each) if spreading and each else plain

        own = f"{manager} test" if script else in_each(one.inside(f"{manager} test") for one in tested)
        plain = in_each(one.inside(one.plain_test()) for one in tested)
        cannot_run = any(one.cannot_run(step) for one in (root, *tested) for step in one.steps("test"))
        builds = _builds(root, members, manager)
        link = [path for path in survey.ignored if PurePath(path).name == "node_modules"]
        if cannot_run or not _is_enough(manager, script):
            own = plain
        elif manager == "npm" and plain == " && ".join(script):  # trying it too would only cost a run
            plain = own
        for command in dict.fromkeys([own, plain]):
            yield Draft(" && ".join([*builds, command]), len(root.tests), link)


def _manager(root: Package) -> str:
    """Name the project's package manager, or npm if that is not installed, as npm can run any script."""
    locked = (name for lock, name in _LOCKS.items() if lock in root.survey.paths)
    name = str(root.manifest.get("packageManager", "")).partition("@")[0] or next(locked, "npm")
    return name if name in _LOCKS.values() and shutil.which(name) else "npm"


def _is_enough(manager: str, steps: list[str]) -> bool:
    """Whether these steps call no other package manager, but for npm, which comes with Node."""
    return set(re.findall(r"\b(?:pnpm|yarn)\b", " ".join(steps))) <= {manager}


def _members(survey: Survey) -> list[Package]:
    """List the packages of a workspace, each after those that it needs."""
    if '"workspaces"' not in survey.text("package.json") and "pnpm-workspace.yaml" not in survey.paths:
        return []
    folders = [path.rpartition("/")[0] for path in survey.named(r"/package\.json$")]
    found = {folder: Package.read(survey, folder) for folder in folders if not decides_tests(folder + "/")}
    places = {str(one.manifest.get("name")): folder for folder, one in found.items()}
    needs = {
        key: [places[name] for name in sorted(one.dependencies & places.keys())] for key, one in found.items()
    }
    with suppress(CycleError):
        return [found[folder] for folder in TopologicalSorter(needs).static_order()]
    return list(found.values())


def _builds(root: Package, members: list[Package], manager: str) -> list[str]:
    """List the builds that the tests need, and that their scripts do not start."""
    packages, script = [*members, root], root.steps("test")
    unbuilt = [
        (one, name)
        for one in packages
        if (name := one.needed_build(packages)) and not set(one.steps(name)) <= set(one.steps("test"))
    ]
    whole = root.steps("build")
    is_built = whole and set(whole) <= set(script)
    if not unbuilt or is_built or (members and re.search(r"\bbuild\b|tsc (-b|--build)", " ".join(script))):
        return []
    if whole and _is_enough(manager, whole):
        return [f"{manager} run build"]
    return [one.inside(f"{manager} run {name}") for one, name in unbuilt]
