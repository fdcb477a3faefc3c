"""What pytest and unittest share: the interpreter, its environment and its import path."""

import re
import shutil
from collections.abc import Mapping
from pathlib import PurePath

from flyorch.tasks.rules import decides_tests
from flyorch.tasks.runners.runner import Draft, Runner, Survey

IMPORT_CURE = (
    "If the project is installed in a virtual environment, add that to `link`. "
    'Or set env = { PYTHONPATH = "{workspace}/src" }.'
)


class PythonRunner(Runner):
    sources = (".py",)
    unseen_cure = IMPORT_CURE
    lacks: Mapping[str, str] = {
        r"No module named '?(?P<name>\w+)(?![\w.])": (
            f"Either that is not installed, or the tests do not see the copy's code. {IMPORT_CURE}"
        ),
    }

    def test_files(self, survey: Survey) -> list[str]:
        """By the usual names, or by the looser ones that a project's configuration can choose."""
        sources = survey.named(r"\.py$")
        if usual := [path for path in sources if decides_tests(path)]:
            return usual
        likely = (path for path in sources if re.search(r"(?i)test|check|spec", path))
        return [path for path in likely if re.search(r"(?m)^(def|class) (?i:test|check)", survey.text(path))]

    def draft(self, survey: Survey, arguments: str) -> Draft:
        environments = sorted(path.parent.name for path in survey.root.glob("*/pyvenv.cfg"))
        link = sorted(environments, key=lambda name: name != ".venv")[:1]
        python = "python" if link or shutil.which("python") else "python3"
        folders = ":".join(f"{{workspace}}/{folder}" for folder in _import_folders(survey))
        env = {"PYTHONPATH": folders} if folders else {}
        return Draft(f"{python} {arguments}", len(self.test_files(survey)), link, env)


def _import_folders(survey: Survey) -> list[str]:
    """Those of the project and of its workspace's members, but for the root, which `python -m` adds."""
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
