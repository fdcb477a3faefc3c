"""Drafts a task's checks: the linters that a project is set up for and has installed. None rewrites files."""

import re
import shutil
from collections.abc import Iterator, Sequence

from flyorch.tasks.runners.npm import Package
from flyorch.tasks.runners.runner import Survey

_SETTINGS = (
    r"^(pyproject\.toml|setup\.cfg|tox\.ini|Makefile|\.pre-commit-config\.yaml|\.?ruff\.toml|\.?mypy\.ini"
    r"|\.flake8|\.?rustfmt\.toml|go\.mod|\.github/workflows/[^/]*)$"
)
# Each check has its program, its command, and a sign of it in the names or the text of the settings.
_LINTERS = {
    "ruff": ("ruff", "ruff check --no-fix .", r"\[tool\.ruff\b|ruff\.toml|ruff check|id: ruff(?!-format)"),
    "ruff-format": ("ruff", "ruff format --check .", r"ruff[ .-]format"),
    "black": ("black", "black --check .", r"\[tool\.black\]|id: black\b"),
    "flake8": ("flake8", "flake8", r"\[flake8\]"),
    "mypy": ("mypy", "mypy", r"\[(tool\.)?mypy\]"),
    "vet": ("go", "go vet ./...", r"(?m)^go\.mod$"),
    "fmt": ("cargo-fmt", "cargo fmt --check", r"rustfmt\.toml|cargo fmt"),
}
_SCRIPTS = ("lint", "typecheck", "type-check")
_REWRITES = re.compile(r"--(fix|write|apply)\b|\s-w\b")


def draft_checks(survey: Survey, test: str, link: Sequence[str]) -> dict[str, str]:
    settings = "\n".join(f"{path}\n{survey.text(path)}" for path in survey.named(_SETTINGS))
    environments = [path for path in link if (survey.root / path / "pyvenv.cfg").exists()]
    arguments = {
        "mypy": "" if re.search(r"mypy\]\n(?:(?!\[).*\n)*?(files|packages|modules)\s*=", settings) else " .",
        "flake8": "".join(f" --extend-exclude={path}" for path in environments[:1]),
    }
    checks = {}
    for name, (program, command, sign) in _LINTERS.items():
        is_linked = any((survey.root / path / "bin" / program).exists() for path in environments)
        if re.search(sign, settings) and (is_linked or shutil.which(program)):
            checks[name] = command + arguments.get(name, "")
    if "ruff-format" in checks:
        checks.pop("black", None)
    return checks | dict(_scripts(survey, test) if "node_modules" in link else ())


def _scripts(survey: Survey, test: str) -> Iterator[tuple[str, str]]:
    """Yield the scripts of package.json that lint, unless the tests run them anyway."""
    package = Package.read(survey, "")
    tested = " ".join(
        [test, *(package.steps("test") if re.search(r"\b(npm|pnpm|yarn) test\b", test) else ())]
    )
    for name in _SCRIPTS:
        steps = package.steps(name)
        matched = (key for key in package.table("scripts") if key.startswith(f"{name}:"))
        others = [step for key in matched for step in package.steps(key)] if ":*" in " ".join(steps) else []
        is_unfit = any(_REWRITES.search(step) or package.cannot_run(step) for step in (*steps, *others))
        if not (is_unfit or all(step in tested for step in steps)):
            yield name, f"npm run {name}"
