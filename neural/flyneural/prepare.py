"""Putting a brain into a data directory: the pinned release, the stand-in, or any connectome."""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import filelock

from flyneural.brain import Brain, load_brain, save_brain
from flyneural.connectome import malecns
from flyneural.connectome.calibration import calibrated, check_eye
from flyneural.connectome.compiler import Wiring, compile_brain, fitting_parts, neurons_of
from flyneural.connectome.download import download
from flyneural.connectome.folders import find_tables
from flyneural.connectome.importer import open_edges, open_exactly, open_neurons, read_cells, read_edges
from flyneural.connectome.naming import thinned
from flyneural.connectome.profile import Profile, built_in_profile, read_profile
from flyneural.errors import BrainError, warn
from flyneural.places import default_data_dir
from flyneural.progress import OnStage, ignore_stage
from flyneural.standin.generate import STANDIN, generate, standin_label, with_reflex_names

FULL_BRAIN_BYTES = 170_000_000
Folder = Path | str | None


@dataclass(frozen=True)
class Recipe:
    build: Callable[[Path], Brain]
    name: str | None
    """This is None where the tables decide the name."""
    reuse_label: str | None = None
    """A brain with the name and this label is known to have the wiring that `build` would make."""


def prepare_malecns(
    data_dir: Folder = None,
    *,
    tables: Path | str | None = None,
    unpinned: bool = False,
    mirror: str | None = None,
    min_synapses: int = 1,
    replace: bool = False,
    on_stage: OnStage = ignore_stage,
) -> Brain:
    """Compile the release's three files, from the folder `tables` or else downloaded."""
    profile = built_in_profile("malecns")
    if not unpinned:
        profile = profile.model_copy(update={"name": malecns.NAME, "label": malecns.LABEL})
    elif tables is None:
        raise BrainError("Only tables on disk can be unpinned. Say where they are with --from DIR.")

    def build(folder: Path) -> Brain:
        if tables is None:
            source = download_release(folder / "downloads", mirror or malecns.BASE_URL, on_stage)
        else:
            source = check_release(Path(tables), unpinned, on_stage)
        *neurons, weights = (source / pinned.name for pinned in malecns.FILES)
        edges = Wiring(read_edges(open_edges(weights, profile), on_stage), min_synapses=min_synapses)
        table = read_cells(open_exactly(neurons, malecns.COLUMNS), profile, on_stage)
        brain, _ = compile_brain(neurons_of(table, profile), edges, profile)
        if brain.info.name == malecns.NAME and (differences := malecns.differences(brain)):
            warn(
                "The files are the pinned ones, yet these counts differ from the published ones, which is a "
                f"bug in flyorch; please report it: {'; '.join(differences)}."
            )
        return with_reflexes(brain, on_stage)

    name, label = thinned(profile.name or "", profile.label or "", min_synapses)
    return install(data_dir, Recipe(build, name, None if unpinned else label), replace, on_stage)


def prepare_standin(
    data_dir: Folder = None,
    *,
    seed: int = 0,
    scale: float = 1.0,
    replace: bool = False,
    on_stage: OnStage = ignore_stage,
) -> Brain:
    """Generate the synthetic brain, at `scale` times the real size."""

    def build(folder: Path) -> Brain:
        require_space(folder, int(FULL_BRAIN_BYTES * scale))
        return with_reflexes(generate(seed, scale, on_stage), on_stage)

    return install(data_dir, Recipe(build, STANDIN, standin_label(seed, scale)), replace, on_stage)


def with_reflexes(brain: Brain, on_stage: OnStage) -> Brain:
    """Calibrate MaleCNS or the stand-in, which share a profile."""
    named = with_reflex_names(brain) if brain.info.name == STANDIN else brain
    return calibrated(named, built_in_profile("malecns"), on_stage)


def import_connectome(
    neurons: Path | str | Sequence[Path | str],
    edges: Path | str,
    profile: Path | str | None = None,
    data_dir: Folder = None,
    *,
    min_synapses: int = 1,
    replace: bool = False,
    on_stage: OnStage = ignore_stage,
) -> Brain:
    """Compile any connectome. Further tables of neurons add columns to the first."""
    rules = Profile() if profile is None else read_profile(profile)
    paths = [Path(neurons)] if isinstance(neurons, Path | str) else [Path(path) for path in neurons]
    recipe = import_recipe(paths, Path(edges), rules, min_synapses, on_stage)
    return install(data_dir, recipe, replace, on_stage)


def import_folder(
    tables: Path | str,
    data_dir: Folder = None,
    *,
    profile: Path | str | None = None,
    edges: Path | str | None = None,
    min_synapses: int = 1,
    replace: bool = False,
    on_stage: OnStage = ignore_stage,
) -> Brain:
    """Compile tables as they were downloaded, by default with the parts of FlyWire's profile that fit."""
    rules = built_in_profile("flywire") if profile is None else read_profile(profile)
    neurons, edges = find_tables(Path(tables), None if edges is None else Path(edges))
    recipe = import_recipe(neurons, edges, rules, min_synapses, on_stage, unasked=profile is None)
    return install(data_dir, recipe, replace, on_stage)


def import_recipe(
    neurons: list[Path],
    edges: Path,
    profile: Profile,
    min_synapses: int,
    on_stage: OnStage,
    unasked: bool = False,
) -> Recipe:
    if profile.name and profile.name.casefold() in (malecns.NAME, STANDIN):
        raise BrainError(
            f"The name {profile.name} is reserved for flyorch's own brain. Change it in the profile."
        )
    neuron_sources, edge_source = open_neurons(neurons, profile), open_edges(edges, profile)

    def build(_: Path) -> Brain:
        cells = neurons_of(read_cells(neuron_sources, profile, on_stage), profile)
        wiring = Wiring(read_edges(edge_source, on_stage), "sign" in edge_source.columns, min_synapses)
        fitting = fitting_parts(cells, profile) if unasked else profile
        brain, tally = compile_brain(cells, wiring, fitting)
        if tally.unmatched:
            warn(f"{edges}: {tally.unmatched:,} rows were left out, as one of their ends is not a neuron.")
        return calibrated(brain, fitting, on_stage)

    return Recipe(build, profile.name and thinned(profile.name, "", min_synapses)[0])


def install(data_dir: Folder, recipe: Recipe, replace: bool, on_stage: OnStage) -> Brain:
    folder = default_data_dir() if data_dir is None else Path(data_dir)
    if folder.exists() and not folder.is_dir():
        raise BrainError(f"{folder} is a file, and a brain needs a folder. Choose another --data-dir.")

    def is_reusable(brain: Brain) -> bool:
        return not replace and (brain.info.name, brain.info.label) == (recipe.name, recipe.reuse_label)

    # Before the lock, so that a read-only folder will do.
    present = brain_in(folder)
    if present and is_reusable(present) and (present.reflexes or not os.access(folder, os.W_OK)):
        return present
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, on_stage):
        present = brain_in(folder)
        if present and is_reusable(present):
            if present.reflexes:
                return present
            brain = with_reflexes(present, on_stage)
        else:
            earlier = None if replace else present
            require_same_name(folder, earlier, recipe.name)
            brain = recipe.build(folder)
            require_same_name(folder, earlier, brain.info.name)
            check_eye(brain, on_stage)
        require_space(folder, sum(array.nbytes for array in brain.arrays.values()))
        save_brain(brain, folder)
        del brain
        return load_brain(folder)


def require_same_name(folder: Path, present: Brain | None, name: str | None) -> None:
    """The stand-in can be made again at any time. Another brain may be all that can verify a run."""
    if present and name and present.info.name not in (name, STANDIN):
        raise BrainError(
            f"{folder} already holds the brain {present.info.name}. "
            "Choose another --data-dir, or add --replace."
        )


def locked(folder: Path, on_stage: OnStage) -> AbstractContextManager[object]:
    lock = filelock.FileLock(folder / "prepare.lock")
    try:
        return lock.acquire(blocking=False)
    except filelock.Timeout:
        on_stage("Waiting for another prepare in the same folder")(0, 1)
        return lock.acquire()


def brain_in(folder: Path) -> Brain | None:
    try:
        return load_brain(folder)
    except BrainError:
        return None


def download_release(folder: Path, base_url: str, on_stage: OnStage) -> Path:
    folder.mkdir(exist_ok=True)
    require_space(folder, FULL_BRAIN_BYTES + sum(pinned.bytes_missing(folder) for pinned in malecns.FILES))
    for pinned in malecns.FILES:
        download(pinned, base_url, folder, on_stage)
    return folder


def check_release(folder: Path, unpinned: bool, on_stage: OnStage) -> Path:
    for pinned in malecns.FILES:
        if not (folder / pinned.name).is_file():
            raise BrainError(
                f"{folder} has no {pinned.name}. Give the folder with the release's three files."
            )
    for pinned in () if unpinned else malecns.FILES:
        if not pinned.matches(folder / pinned.name, on_stage):
            raise BrainError(
                f"{folder / pinned.name} is not the file of {malecns.LABEL}: its size or SHA-256 differs. "
                "Download it again, or add --unpinned if these are other tables."
            )
    return folder


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise BrainError(
            f"The brain needs {needed / 1e6:,.0f} MB in {folder}, and {free / 1e6:,.0f} MB are free. "
            "Free some space, or choose another --data-dir."
        )
