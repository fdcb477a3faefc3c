"""Looks at a project and drafts a task file for it."""

import json
import shutil
from pathlib import Path

import tomli_w

from flyorch.errors import FlyorchError
from flyorch.tasks.origin import list_project
from flyorch.tasks.rules import decides_tests
from flyorch.tasks.taskfile import FORMAT

PYTHON = (".py",)
JAVASCRIPT = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
NOT_SOURCE = ("benchmarks", "build", "dist", "doc", "docs", "examples", "scripts", "setup.py", "noxfile.py")
NODE_COMMANDS = {
    "vitest": "vitest run --reporter=junit --outputFile={junit}",
    "mocha": "mocha --reporter xunit --reporter-option output={junit}",
    "jest": "JEST_JUNIT_OUTPUT_FILE={junit} jest --reporters=default --reporters=jest-junit",
}
NODE_TEST = "node --test --test-reporter=junit --test-reporter-destination={junit}"
COMMENTS = {
    "workspace": "The project, relative to this file. It is copied, and never changed.",
    "editable": "What the agent may change. Everything else is protected, and so are tests.",
    "test": "Any command that writes JUnit XML to {junit}. It runs with your rights.",
    "goal": "What is wrong, in your words, for the agent's first prompt.",
    "conditions": "The selector that picks the instructions. always-fix needs no brain.",
    "timeout": "Seconds for one run of the tests.",
    "link": "Ignored folders that the tests need.",
    "env": "So that the tests import the copy's code, not an installed one.",
}


def draft_task_file(root: Path, workspace: str) -> str:
    environments = [path.parent.name for path in sorted(root.glob("*/pyvenv.cfg"))]
    paths = list_project(root, leave_out=[*environments, "node_modules"])
    tests = [path for path in paths if decides_tests(path)]
    python_tests, node_tests = (sum(path.endswith(kind) for path in tests) for kind in (PYTHON, JAVASCRIPT))
    if not python_tests and not node_tests:
        raise FlyorchError(
            f"Found no Python or JavaScript tests in {root}. Run this in your project's folder, or write "
            "a task file by hand: it needs `editable` and a `test` command that writes JUnit XML to {junit}."
        )
    is_python = python_tests >= node_tests
    link = sorted(environments, key=lambda name: name != ".venv")[:1] if is_python else []
    link += ["node_modules"] if not is_python and (root / "node_modules").is_dir() else []
    task: dict[str, object] = {
        "format": FORMAT,
        "name": root.name[:80] or "project",
        "workspace": workspace,
        "editable": _source_patterns(root, paths, PYTHON if is_python else JAVASCRIPT),
        "test": _pytest_command(bool(link)) if is_python else _node_command(root),
        "goal": "Make the failing tests pass.",
        "conditions": ["reflex"],
        "timeout": 300,
        "link": link,
    }
    if is_python and (root / "src").is_dir() and not (root / "src" / "__init__.py").exists():
        task["env"] = {"PYTHONPATH": "{workspace}/src"}
    parts = [
        (f"\n# {COMMENTS[k]}\n" if k in COMMENTS else "") + tomli_w.dumps({k: v}) for k, v in task.items()
    ]
    return "".join(parts)


def _source_patterns(root: Path, paths: list[str], suffixes: tuple[str, ...]) -> list[str]:
    sources = [Path(path) for path in paths if path.endswith(suffixes) and not decides_tests(path)]
    sources = [path for path in sources if not path.parts[0].startswith(".")]
    if not sources:
        raise FlyorchError(
            f"Found tests but no source files in {root}. Run this in your project's top folder."
        )
    likely = [path for path in sources if path.parts[0] == "src"]
    likely = likely or [path for path in sources if path.parts[0] not in NOT_SOURCE] or sources
    patterns = {
        f"{path.parts[0]}/**/*{path.suffix}" if path.parts[1:] else f"*{path.suffix}" for path in likely
    }
    spared = [f"!{path}" for path in sources if path not in likely and f"*{path.suffix}" in patterns]
    return sorted(patterns) + [pattern for pattern in spared if "/" not in pattern]


def _pytest_command(has_environment: bool) -> str:
    python = "python" if has_environment or shutil.which("python") else "python3"
    return f"{python} -m pytest --junitxml={{junit}}"


def _node_command(root: Path) -> str:
    try:
        script = str(json.loads((root / "package.json").read_bytes())["scripts"]["test"])
    except (OSError, ValueError, LookupError, TypeError):
        return NODE_TEST
    return next((command for runner, command in NODE_COMMANDS.items() if runner in script), NODE_TEST)
