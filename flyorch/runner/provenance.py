"""What a run pins of its flyorch, its brain and its agent, and finding that brain again."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from flyneural import ENGINE_VERSION, Brain, BrainError, load_brain
from flyneural.model import MUSHROOM_ENGINE_VERSION
from flyneural.places import BRAIN_FILE, default_data_dir, demo_data_dir
from flyorch.journal.records import BackendInfo, BrainInfo, Software
from flyorch.privacy.masking import mask
from flyorch.selectors.registry import MUSHROOM, needs_part
from flyorch.tasks.git import git

ENGINE_VERSIONS = (ENGINE_VERSION, MUSHROOM_ENGINE_VERSION)
STANDIN = "standin"
NO_BRAIN_YET = (
    "No brain is prepared, so flyorch uses a synthetic stand-in, whose wiring is made up. For a real one, "
    "run `flyorch prepare`, which downloads MaleCNS (1.1 GB), or `flyorch prepare --from FOLDER`."
)


@cache
def this_software() -> Software:
    distribution = metadata.distribution("flyorch")
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    revision = origin.get("vcs_info", {}).get("commit_id") or _checkout_revision()
    return Software(version=distribution.version, revision=revision)


def _checkout_revision() -> str | None:
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return None
    arguments = ("--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no")
    lines = git(root, *arguments, isolated=False, fine=(0, 128)).decode(errors="replace").splitlines()
    if not lines:
        return None
    return lines[0].split()[-1] + ("-dirty" if any(not line.startswith("#") for line in lines) else "")


def public_backend(backend: BackendInfo) -> BackendInfo:
    """A local server's model can be named by its path, and a record can never be redacted."""
    return backend.model_copy(
        update={"label": mask(backend.label), "model": backend.model and mask(backend.model)}
    )


def engine_version(selectors: Iterable[str]) -> int:
    """Return the lowest version of the engine that has all that these selectors need."""
    return MUSHROOM_ENGINE_VERSION if needs_part(selectors, MUSHROOM) else ENGINE_VERSION


def brain_info(brain: Brain | None, selectors: Iterable[str]) -> BrainInfo | None:
    if brain is None:
        return None
    info = brain.info
    return BrainInfo(
        name=info.name,
        label=info.label,
        synthetic=info.synthetic,
        sha256=info.sha256,
        neurons=info.neurons,
        engine_version=engine_version(selectors),
    )


def find_brain(wanted: BrainInfo, data_dirs: Sequence[Path]) -> Brain | None:
    for data_dir in data_dirs if wanted.engine_version in ENGINE_VERSIONS else ():
        with suppress(BrainError):
            if (brain := load_brain(data_dir)).info.sha256 == wanted.sha256:
                return brain
    return None


def why_no_brain(wanted: BrainInfo) -> str:
    if wanted.engine_version not in ENGINE_VERSIONS:
        return f"the run used version {wanted.engine_version} of the engine. Upgrade flyorch"
    scale = wanted.label.partition(", weight scale ")[2] or 1
    command = {STANDIN: "prepare --standin", "malecns-v1.0": f"prepare --weight-scale {scale}"}.get(
        wanted.name
    )
    cure = f"Run `flyorch {command}`, or give" if command else "Give"
    return f"the brain {wanted.name} ({wanted.sha256[:16]}) is missing or damaged here. {cure} its --data-dir"


def data_dirs(asked: Path | None) -> list[Path]:
    """List where a stored run's brain may be."""
    return [asked] if asked else [default_data_dir(), demo_data_dir()]


def is_prepared() -> bool:
    return (default_data_dir() / BRAIN_FILE).is_file()


def brain_folder(asked: Path | None, say: Callable[[str], object]) -> Path:
    """Return the folder that was asked for, or else the user's brain's, or else the synthetic stand-in's."""
    if asked or is_prepared():
        return asked or default_data_dir()
    say(NO_BRAIN_YET)
    return standin_folder()


def standin_folder() -> Path:
    from flyneural.prepare import prepare_standin

    prepare_standin(demo_data_dir())
    return demo_data_dir()
