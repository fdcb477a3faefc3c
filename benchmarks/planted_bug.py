"""A brain's reflexes direct each agent on a real project: `python -m benchmarks.planted_bug DATA_DIR`.

It downloads the project with pip, plants one bug, and takes a new user's steps. Codex and OpenCode are the
real programs, against a scripted model whose first Fix makes matters worse.
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.support.model import Edit, ScriptedModel, competent
from tests.support.running import Flyorch

PROJECT, SOURCE = "inflection==0.5.1", "inflection/__init__.py"
RIGHT = "    if number % 100 in (11, 12, 13):"
PLANTED, WORSE = RIGHT.replace("100", "101"), RIGHT.replace(" in ", " not in ")


def plant(folder: Path) -> Path:
    download = ["download", "--quiet", "--no-deps", "--no-binary", ":all:", "--dest", folder, PROJECT]
    subprocess.run([sys.executable, "-m", "pip", *download], check=True, stderr=subprocess.DEVNULL)
    (archive,) = folder.glob("*.tar.gz")
    with tarfile.open(archive) as sources:
        sources.extractall(folder, filter="data")
    project = folder / archive.name.removesuffix(".tar.gz")
    text = (project / SOURCE).read_text()
    assert text.count(RIGHT) == 1
    (project / SOURCE).write_text(text.replace(RIGHT, PLANTED))
    return project


def clumsy():
    edits = [Edit(SOURCE, PLANTED, WORSE), Edit(SOURCE, WORSE, RIGHT)]
    current = {}

    def script(prompt: str) -> list:
        if not prompt.startswith("Fix"):
            return ["The condition is the wrong way round."]
        if prompt not in current:  # the first prompt has a briefing, and later ones have none
            current[prompt] = edits[len(current)]
        return [current[prompt], "Done."]

    return script


def attempt(flyorch: Flyorch, data_dir: Path, task: str, flags: tuple[str, ...]) -> str:
    flyorch.run_dir = flyorch.folder / "runs" / f"{Path(task).stem}-{flags[1]}"
    done = flyorch.run(
        "--task", task, "--conditions", "reflex", "--repeats", 1, "--data-dir", data_dir, *flags
    )
    (result,) = done.expect(0).json["attempts"]
    verdict = flyorch.on_run("verify", "--rescore", "--data-dir", data_dir).json["verdict"]
    choices = ", ".join(record.instruction.label for record in flyorch.records("decided"))
    counts = [result["baseline_passed"], *(record.score.passed for record in flyorch.records("evaluated"))]
    return f"{choices} | {', '.join(map(str, counts))} of {result['total']} | {verdict}"


if __name__ == "__main__":
    data_dir = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as name, ScriptedModel() as model:
        flyorch = Flyorch(plant(Path(name)))
        flyorch("init").expect(0)
        print("| Task | Agent | Instructions | Tests passing | `verify --rescore` |\n|---|---|---|---|---|")
        for task, title in (("discount", "built-in"), ("flyorch.toml", PROJECT)):
            for backend in ("local", "codex", "opencode"):
                model.script = competent if task == "discount" else clumsy()
                flags = ("--backend", "local") if backend == "local" else model.flags(backend)
                print(f"| {title} | `{backend}` | {attempt(flyorch, data_dir, task, flags)} |", flush=True)
        flyorch("apply").expect(0)
        subprocess.run([sys.executable, "-m", "pytest", "-q", "--no-header"], cwd=flyorch.folder, check=True)
