"""What a run pins of its flyorch, its brain and its agent, and finding that brain again."""

import json
import shlex
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

from flyneural import ENGINE_VERSION, Brain, BrainError, load_brain
from flyneural.model import MUSHROOM_ENGINE_VERSION
from flyneural.places import BRAIN_FILE, default_data_dir
from flyorch.journal.records import (
    BackendInfo,
    BrainInfo,
    Software,
)
from flyorch.masking import mask
from flyorch.selectors.registry import needs_mushroom
from flyorch.tasks.git import git

ENGINE_VERSIONS = (ENGINE_VERSION, MUSHROOM_ENGINE_VERSION)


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
    """The first that has all that they need, so that an older run goes on under its own."""
    return MUSHROOM_ENGINE_VERSION if needs_mushroom(selectors) else ENGINE_VERSION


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
        try:
            if (brain := load_brain(data_dir)).info.sha256 == wanted.sha256:
                return brain
        except BrainError:
            continue
    return None


def why_no_brain(wanted: BrainInfo) -> str:
    if wanted.engine_version not in ENGINE_VERSIONS:
        return f"the run used version {wanted.engine_version} of the engine. Upgrade flyorch"
    command = {"standin": "prepare --standin", "malecns-v1.0": "prepare"}.get(wanted.name)
    cure = f"Run `flyorch {command}`, or give" if command else "Give"
    return f"the brain {wanted.name} ({wanted.sha256[:16]}) is missing or damaged here. {cure} its --data-dir"


def is_prepared(data_dir: Path | None) -> bool:
    return ((data_dir or default_data_dir()) / BRAIN_FILE).is_file()


def no_brain_advice(data_dir: Path | None) -> str:
    command = "flyorch prepare" + (f" --data-dir {shlex.quote(str(data_dir))}" if data_dir else "")
    return (
        f"No brain is prepared in {data_dir or default_data_dir()}. `{command} --standin` makes a synthetic "
        "one, and --from FOLDER imports a real one.\nOr run without a brain: add --conditions always-fix."
    )
