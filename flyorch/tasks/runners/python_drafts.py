"""The ways to start a Python project's tests: its own wrappers first, and then the runner by itself."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from flyorch.process.supervisor import Command, capture
from flyorch.tasks.rules import decides_tests
from flyorch.tasks.runners.runner import Draft, Survey

PYTEST = "python -m pytest --junitxml={junit}"
SETTINGS = "DJANGO_SETTINGS_MODULE"
ASKING_SECONDS = 30
# Beside each lock file: the program that runs commands, and how it tells where it keeps the environment.
MANAGERS = {"poetry.lock": ("poetry", "env", "info", "--path"), "Pipfile": ("pipenv", "--venv")}
# These say how the tests are started, in the order in which they are believed.
_INSTRUCTIONS = (
    r"^(\.?pytest\.(ini|toml)|setup\.cfg|pyproject\.toml)$",
    r"^(tox\.(ini|toml)|Makefile|[Jj]ustfile|noxfile\.py|tasks\.py|(scripts?/|bin/)?[\w-]*test[\w-]*(\.sh)?)$",
    r"^(\.github/workflows/.*|\.(gitlab-ci|travis))\.ya?ml$",
)
_NOT_OURS = re.compile(
    r"(?i)(^|/)(_?vendor(ed)?|(third|3rd)[_-]?party|extern(als?)?|deps|subprojects|g(oogle)?test|unity)/"
)
_EXAMPLE = re.compile(r"(?i)(^|/)(example|sample|demo|docs?/)")
_RUNS_TESTS = re.compile(r"(?i)py\.?test|unittest|run_?tests|(manage(\.py)?|django(-admin)?)\W+test\b")
_DJANGO_TEST = re.compile(r"(?:-m django|django-admin(?:\.py)?) test\b([\w ./=-]*)")
_TOX_ENVIRONMENT = re.compile(r"(py(py)?[\d.]*|3\.\d+|(py|unit-?)?tests?|unit|dj(ango)?[\d.]+)(-.*)?")
_TOX_SECTIONS = {"tox.ini": "testenv", "tox.toml": "env_run_base", "pyproject.toml": "tool.tox.env_run_base"}


def python_drafts(survey: Survey) -> Iterator[Draft]:
    project = _Project(survey)
    if not (project.test_files or "--doctest" in project.instructions):
        return
    own, tox = project.environment(), project.tox_environment()
    commands = list(project.commands())
    if target := project.make_target():
        yield project.draft(f"make {target}", own or tox, is_wrapped=True)
    if tox and (command := project.tox_command()):
        yield project.draft(f"{command} -e {PurePath(tox.link[-1]).name} --skip-pkg-install", tox, True)
    if own and own.manager:
        managed = (command.replace("python ", f"{own.manager} run python ", 1) for command in commands)
        yield from (project.draft(command, own) for command in managed)
    environments: list[_Environment | None] = [one for one in (own, tox and tox.alone()) if one]
    for environment in environments or [None]:
        yield from (project.draft(command, environment) for command in commands)


@dataclass(frozen=True)
class _Environment:
    link: tuple[str, ...] = ()
    outside: str = ""
    """This is its path, if it is kept outside the project."""
    manager: str = ""

    def alone(self) -> "_Environment":
        return _Environment(self.link[-1:])


class _Project:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._sources = [path for path in survey.named(r"\.py$") if not _NOT_OURS.search(path)]
        files = (path for pattern in _INSTRUCTIONS for path in survey.named(pattern))
        self.instructions = re.sub(r"(?m)^\s*#.*|\\\n", "", "\n".join(map(survey.text, files)))

    @cached_property
    def test_files(self) -> dict[str, str]:
        """Return the text of each file that has a test's name, or holds tests under a looser name."""
        likely = (path for path in self._sources if re.search(r"(?i)test|check|spec", path))
        texts = {path: self._survey.text(path) for path in likely}
        usual = [path for path in texts if re.search(r"(^|/)(test_[^/]*|tests|[^/]*_test)\.py$", path)]
        holds_tests = re.compile(r"(?m)^(async def|def|class) (?i:test|check)|^class .*TestCase")
        return {
            path: texts[path] for path in usual or filter(lambda one: holds_tests.search(texts[one]), texts)
        }

    def draft(self, command: str, environment: _Environment | None, is_wrapped: bool = False) -> Draft:
        if not (environment or shutil.which("python")):
            command = command.replace("python ", "python3 ", 1)
        environment, env = environment or _Environment(), {}
        folders = _import_folders(self._survey)
        # Only `python -m` adds the root by itself. Without it, an installed package would be tested.
        if not folders and (is_wrapped or environment.outside or command.startswith("cd ")):
            folders = ["."]
        if self._settings and not is_wrapped:
            env[SETTINGS], folder = self._settings
            folders += [folder] if folder not in (*folders, ".") else []
        if folders:
            env["PYTHONPATH"] = ":".join(str(PurePath("{workspace}", folder)) for folder in folders)
        if environment.outside:
            env |= {"VIRTUAL_ENV": environment.outside, "PATH": f"{environment.outside}/bin:$PATH"}
        if environment.link and "uv.lock" in self._survey.paths:
            env["UV_NO_SYNC"] = "1"  # it would build the project anew in each copy, which needs the network
        return Draft(command, len(self.test_files), environment.link, env)

    def environment(self) -> _Environment | None:
        root, paths = self._survey.root, self._survey.paths
        found = sorted(path.parent.name for path in root.glob("*/pyvenv.cfg"))
        link = tuple(sorted(found, key=lambda name: name != ".venv")[:1])
        if link == (".venv",) and "uv.lock" in paths and shutil.which("uv"):
            return _Environment(link, manager="uv")
        is_poetrys = "[tool.poetry" in self._survey.text("pyproject.toml")  # a library may keep no lock file
        for file, question in MANAGERS.items():
            if (file in paths or (is_poetrys and "poetry" in question)) and shutil.which(question[0]):
                if link:
                    return _Environment(link, manager=question[0])
                _, said = capture(Command(question, root, dict(os.environ), ASKING_SECONDS))
                for line in said.splitlines():
                    if line.startswith("/") and os.path.isfile(f"{line}/pyvenv.cfg"):  # noqa: PTH113 (never raises)
                        return _Environment(outside=line, manager=question[0])
        return _Environment(link) if link else None

    def tox_environment(self) -> _Environment | None:
        """Return the environment for tests that tox has made last."""
        made = [path.parent for path in self._survey.root.glob(".tox/*/pyvenv.cfg")]
        made = [folder for folder in made if _TOX_ENVIRONMENT.fullmatch(folder.name)]
        latest = max(made, key=lambda folder: folder.stat().st_mtime, default=None)
        return _Environment((*self._tox_holders, f".tox/{latest.name}")) if latest else None

    @cached_property
    def _tox_holders(self) -> list[str]:
        """List the project's environment if tox itself is installed there."""
        return [path.parent.parent.name for path in self._survey.root.glob("*/bin/tox")][:1]

    def tox_command(self) -> str:
        for file, section in _TOX_SECTIONS.items():
            is_configured = re.search(rf"(?m)^\[{section}\]", self._survey.text(file))
            if is_configured and (self._tox_holders or shutil.which("tox")):
                return f"tox -x {section}.pass_env+=PYTHONPATH"
        return ""

    def make_target(self) -> str:
        """Name the Makefile's target for the tests, if it or a target that it needs starts Python's."""
        text = self._survey.text("Makefile").replace("\\\n", " ")
        rules = dict(re.findall(r"(?m)^([\w-]+) *:(?!=)(.*(?:\n(?:\t.*|#.*|(?=\n)))*)", text))
        for target in ("test", "tests", "check", "unittest", "pytest"):
            needed = [target, *rules.get(target, "").partition("\n")[0].split()]
            if any(_RUNS_TESTS.search(rules.get(name, "").partition("\n")[2]) for name in needed):
                return target
        return ""

    def commands(self) -> Iterator[str]:
        """Yield the commands that start a runner by itself, the likeliest first."""
        tests = "\n".join(self.test_files.values())
        is_configured = "pytest" in self.instructions or self._scripts("conftest")
        is_pytests = is_configured or re.search(r"(?m)^(import pytest|from pytest|(async )?def test)", tests)
        django = list(dict.fromkeys(self._django_commands())) if self._uses_django else []
        if is_pytests or not django:
            yield PYTEST
        yield from django
        if not django and re.search("unittest|TestCase", tests):
            yield self._unittest_command()

    def _unittest_command(self) -> str:
        tops = {path.partition("/")[0] for path in self.test_files}
        folder = next((name for name in ("tests", "test") if name in tops), "")
        options = f" -s {folder}" if folder and f"{folder}/__init__.py" not in self._survey.paths else ""
        if not any(PurePath(path).name.startswith("test") for path in self.test_files):
            options += " -p '*test*.py'"
        return "python -m unittest" + (f" discover{options}" if options else "")

    @cached_property
    def _uses_django(self) -> bool:
        imports = re.compile(r"(?m)^(from|import) (django|rest_framework)\b")
        is_told = "manage.py" in self._sources or _DJANGO_TEST.search(self.instructions) is not None
        return is_told or any(map(imports.search, self.test_files.values()))

    def _scripts(self, name: str) -> list[str]:
        """List the project's shallowest script of this name, and not that of an example."""
        found = (path for path in self._sources if re.search(rf"(^|/){name}\.py$", path))
        return sorted((path for path in found if not _EXAMPLE.search(path)), key=lambda one: one.count("/"))[
            :1
        ]

    def _django_commands(self) -> Iterator[str]:
        told = re.sub(r"\{posargs:?([^{}]*)\}", r"\1", self.instructions)
        named = _DJANGO_TEST.search(told)
        if named and self._settings:
            yield f"python -m django test {named[1].strip()}".strip()
        yield from (f"python {shlex.quote(script)}" for script in self._scripts("run_?tests"))
        for script in map(PurePath, self._scripts("manage")):  # Django looks for tests in the current folder
            entering = f"cd {shlex.quote(str(script.parent))} && " if script.parent.name else ""
            yield f"{entering}python manage.py test"
        if self._settings:
            yield "python -m django test"

    @cached_property
    def _settings(self) -> tuple[str, str] | None:
        """Return the module of Django's settings for the tests, and the folder that it is imported from."""
        if not self._uses_django and SETTINGS not in self.instructions:
            return None
        naming = re.compile(rf"""(?:{SETTINGS}|--settings|--ds)["']?[]\s:?=,]+["']?(\w[\w.]*)""")
        names = naming.findall(f"{self.instructions}\n{SETTINGS}={os.environ.get(SETTINGS, '')}")
        scripts = [*self._scripts("run_?tests"), *self._scripts("conftest"), *self._scripts("manage")]
        texts = "\n".join(map(self._survey.text, scripts))
        # A Makefile may also name the settings for production.
        names = sorted([*names, *naming.findall(texts)], key=lambda name: "test" not in name)
        if "settings.configure(" not in texts:
            names += ["tests.settings", "tests.test_settings", "test_settings", "testapp.settings"]
        for name in names:
            ending = re.compile(rf"(?:(.*)/)?{name.replace('.', '/')}(/__init__)?\.py")
            folders = [found[1] or "." for found in map(ending.fullmatch, self._sources) if found]
            if folders:
                return name, min(folders, key=len)
        return None


def _import_folders(survey: Survey) -> list[str]:
    """List the import folders of the project and its members, but for the root, which `python -m` adds."""
    manifests = [path for path in survey.named(r"(^|/)(pyproject\.toml|setup\.py)$") if "/" in path]
    is_workspace = "[tool.uv.workspace]" in survey.text("pyproject.toml")
    members = {PurePath(path).parent for path in manifests if is_workspace or path.startswith("packages/")}
    holders = {folder for path in survey.named(r"\.py$") for folder in PurePath(path).parents}
    folders: list[str] = []
    for member in (PurePath(), *sorted(one for one in members if not decides_tests(f"{one}/"))):
        inner = [member / name for name in ("src", "lib") if member / name in holders]
        inner = [folder for folder in inner if not (survey.root / folder / "__init__.py").exists()]
        folders += map(str, inner[:1] or ([member] if member.parts else []))
    return folders
