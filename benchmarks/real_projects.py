"""Is the verdict right on open-source projects? `python -m benchmarks.real_projects [NAME ...]`

Each project of real_projects.toml is downloaded and given a bug. After `init` and `doctor`, the real Codex
makes a wrong fix and a right one, against a scripted model. The project's own command judges each patch too.
It needs pip, npm, apt-get, Go, a C compiler, bubblewrap and Codex. docs/results.md has its figures.
"""

import shlex
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

from tests.support.model import Edit, ScriptedModel
from tests.support.running import Flyorch

PROJECTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
COMMIT = """
git init -q && printf '.venv\\nnode_modules\\n' >>.git/info/exclude && git add -A &&
git -c user.name=benchmark -c user.email=benchmark@localhost commit -qm 'With a planted bug'"""


def shell(line: str, folder: Path) -> subprocess.CompletedProcess:
    return subprocess.run(line, shell=True, cwd=folder, capture_output=True, text=True, check=False)


def require(line: str, folder: Path) -> None:
    done = shell(line, folder)
    assert done.returncode == 0, f"{line}\n{done.stdout[-2000:]}{done.stderr[-2000:]}"


def download(entry: dict, folder: Path) -> Path:
    unpack = "mkdir project && tar xf *gz -C project --strip-components 1"
    if "pypi" in entry:
        pip = f"{shlex.quote(sys.executable)} -m pip"
        require(f"{pip} download --no-deps --no-binary {entry['pypi'].split('=')[0]} {entry['pypi']}", folder)
        require(unpack, folder)
    elif "npm" in entry:
        require(f"npm pack {entry['npm']} && {unpack}", folder)
    else:
        require(f"apt-get download {entry['debian']} && dpkg-deb -x *.deb package", folder)
        next(folder.rglob("go.mod")).parent.rename(folder / "project")
    return folder / "project"


@dataclass
class Checkout:
    entry: dict
    root: Path

    def plant(self) -> None:
        require(self.entry.get("install", "true"), self.root)
        require(self.entry["test"], self.root)
        source = self.root / self.entry["file"]
        assert source.read_text().count(self.entry["right"]) == 1
        source.write_text(source.read_text().replace(self.entry["right"], self.entry["planted"]))
        require(COMMIT, self.root)

    def edit(self, kind: str) -> Edit:
        lines = (self.root / self.entry["file"]).read_text().splitlines()
        (line,) = (line for line in lines if self.entry["planted"] in line)
        return Edit(self.entry["file"], line, line.replace(self.entry["planted"], self.entry[kind]))

    def passes_with(self, patch: Path) -> bool:
        require(f"git apply {patch}", self.root)
        passes = shell(self.entry["test"], self.root).returncode == 0
        require(f"git apply --reverse {patch}", self.root)
        return passes


def timed(function, *arguments):
    began = time.perf_counter()
    return function(*arguments), time.perf_counter() - began


def fix(
    checkout: Checkout, flyorch: Flyorch, model: ScriptedModel, kind: str
) -> tuple[str, bool, float, float]:
    """Return the score, whether the verdict is right, and the seconds of the own tests and of the run."""
    model.always(checkout.edit(kind), "Done.")
    flyorch.run_dir = checkout.root.parent / kind
    flags = ("--task", "flyorch.toml", "--conditions", "always-fix", "--max-calls", 1, *model.flags("codex"))
    done, seconds = timed(flyorch.run, *flags)
    assert done.stdout and "attempts" in done.json, done.stderr
    # The attempt's own score is its best, which is the baseline's after a fix that made things worse.
    (scored,), (answer,) = flyorch.records("evaluated"), flyorch.records("answered")
    (patch,) = flyorch.run_dir.glob("patches/*.patch")
    passes, own_seconds = timed(checkout.passes_with, patch)
    assert passes == (kind == "right"), f"the {kind} fix is not {kind}"
    is_right = (done.code == 0) == passes
    return f"{scored.score.passed}/{scored.score.total}", is_right, own_seconds, seconds - answer.seconds


def measure(name: str, folder: Path, model: ScriptedModel) -> list[str]:
    checkout = Checkout(PROJECTS[name], download(PROJECTS[name], folder))
    checkout.plant()
    flyorch = Flyorch(checkout.root)
    flyorch.env["FLYORCH_CACHE_DIR"] = str(folder / "cache")
    began = time.perf_counter()
    warnings = flyorch("init", "--json").expect(0).json["warnings"]
    (check,) = (one for one in flyorch("doctor", "--json").json["checks"] if one["name"] == "task")
    setting_up = time.perf_counter() - began
    print(name, *warnings, check["message"], sep="\n  ", file=sys.stderr)
    if check["status"] == "failed":
        return [name, checkout.entry["runner"], "needed"]
    wrong, right = (fix(checkout, flyorch, model, kind) for kind in ("wrong", "right"))
    counts = ["none", wrong[0], right[0], str(2 - wrong[1] - right[1])]
    return [name, checkout.entry["runner"], *counts, *(f"{s:.1f}" for s in (right[2], setting_up, right[3]))]


if __name__ == "__main__":
    titles = "Project,Runner,Hand edits,Wrong fix,Right fix,Wrong verdicts,Own tests,Setting up,A run"
    print(f"| {titles.replace(',', ' | ')} |\n|{'---|' * len(titles.split(','))}")
    with ScriptedModel() as model:
        for name in sys.argv[1:] or PROJECTS:
            with tempfile.TemporaryDirectory() as folder:
                print(f"| {' | '.join(measure(name, Path(folder).resolve(), model))} |", flush=True)
