"""Putting a brain into a data directory: the pinned release, the stand-in, or any connectome."""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import filelock

from flyneural.brain import Brain, load_brain, save_brain
from flyneural.connectome import importer, malecns
from flyneural.connectome.calibration import calibrated, check_eye, weighted
from flyneural.connectome.cells import neurons_of
from flyneural.connectome.compiler import Compiled, compile_brain, fitting_parts
from flyneural.connectome.download import download
from flyneural.connectome.layouts import find_tables
from flyneural.connectome.naming import UNVERIFIED, thinned
from flyneural.connectome.profile import Profile, built_in_profile, read_profile
from flyneural.errors import BrainError, warn
from flyneural.model import CONSTANTS
from flyneural.places import default_data_dir
from flyneural.progress import OnStage, ignore_stage
from flyneural.standin.generate import STANDIN, generate, standin_label, with_reflex_names

FULL_BRAIN_BYTES = 170_000_000
Folder = Path | str | None
Build = Callable[[Path], tuple[Compiled, Profile]]


def prepare_malecns(
    data_dir: Folder = None,
    *,
    tables: Path | str | None = None,
    unpinned: bool = False,
    mirror: str | None = None,
    min_synapses: int = 1,
    weight_scale: float | None = None,
    replace: bool = False,
    on_stage: OnStage = ignore_stage,
) -> Brain:
    """Compile the release's three files, from the folder `tables` or else downloaded."""
    profile = built_in_profile("malecns")
    if not unpinned:
        profile = profile.model_copy(update={"name": malecns.NAME, "label": malecns.LABEL})
    elif tables is None:
        raise BrainError("Only tables on disk can be unpinned. Say where they are with --from DIR.")

    def build(folder: Path) -> tuple[Compiled, Profile]:
        source = folder / "downloads" if tables is None else Path(tables)
        if tables is None:
            source.mkdir(exist_ok=True)
            require_space(source, FULL_BRAIN_BYTES + sum(one.bytes_missing(source) for one in malecns.FILES))
            for pinned in malecns.FILES:
                download(pinned, mirror or malecns.BASE_URL, source, on_stage)
        else:
            check_release(source, unpinned, on_stage)
        *neurons, weights = (source / pinned.name for pinned in malecns.FILES)
        edges = importer.read_edges(importer.open_edges(weights, profile), on_stage)
        table = importer.read_cells(importer.open_exactly(neurons, malecns.COLUMNS), profile, on_stage)
        compiled = compile_brain(neurons_of(table, profile), edges, profile, min_synapses)
        if name == malecns.NAME and (differences := malecns.differences(compiled.brain)):
            warn(
                "The files are the pinned ones, yet these counts differ from the published ones, which is a "
                f"bug in flyorch; please report it: {'; '.join(differences)}."
            )
        return compiled, profile

    name, label = thinned(profile.name or "", profile.label or "", min_synapses)
    return install(data_dir, build, replace, on_stage, name, None if unpinned else label, weight_scale)


def prepare_standin(
    data_dir: Folder = None,
    *,
    seed: int = 0,
    scale: float = 1.0,
    replace: bool = False,
    on_stage: OnStage = ignore_stage,
) -> Brain:
    """Generate the synthetic brain, at `scale` times the real size."""

    def build(folder: Path) -> tuple[Compiled, Profile]:
        require_space(folder, int(FULL_BRAIN_BYTES * scale))
        return Compiled(generate(seed, scale, on_stage), 0, suits_weight=True), built_in_profile("malecns")

    return install(data_dir, build, replace, on_stage, STANDIN, standin_label(seed, scale), None)


def import_connectome(
    neurons: Path | str | Sequence[Path | str],
    edges: Path | str,
    profile: Path | str | None = None,
    data_dir: Folder = None,
    *,
    min_synapses: int = 1,
    weight_scale: float | None = None,
    replace: bool = False,
    on_stage: OnStage = ignore_stage,
) -> Brain:
    """Compile any connectome. Further tables of neurons add columns to the first."""
    rules = Profile() if profile is None else read_profile(profile)
    paths = [Path(neurons)] if isinstance(neurons, Path | str) else [Path(path) for path in neurons]
    build, name = _importing(paths, Path(edges), rules, min_synapses, on_stage, unasked=False)
    return install(data_dir, build, replace, on_stage, name, None, weight_scale)


def import_folder(
    tables: Path | str,
    data_dir: Folder = None,
    *,
    profile: Path | str | None = None,
    edges: Path | str | None = None,
    min_synapses: int = 1,
    weight_scale: float | None = None,
    replace: bool = False,
    on_stage: OnStage = ignore_stage,
) -> Brain:
    """Compile tables as they were downloaded, by default with the parts of FlyWire's profile that fit."""
    rules = built_in_profile("flywire") if profile is None else read_profile(profile)
    neurons, edges = find_tables(Path(tables), None if edges is None else Path(edges))
    build, name = _importing(neurons, edges, rules, min_synapses, on_stage, unasked=profile is None)
    return install(data_dir, build, replace, on_stage, name, None, weight_scale)


def _importing(
    neurons: list[Path], edges: Path, profile: Profile, min_synapses: int, on_stage: OnStage, unasked: bool
) -> tuple[Build, str | None]:
    """Open the tables, and return how to compile them, with the brain's name if the profile gives one."""
    if (name := (profile.name or "").casefold()).startswith(malecns.NAME) or name == STANDIN:
        raise BrainError(
            f"The name {profile.name} is reserved for flyorch's own brain. Change it in the profile."
        )
    neuron_sources, edge_source = importer.open_neurons(neurons, profile), importer.open_edges(edges, profile)

    def build(_: Path) -> tuple[Compiled, Profile]:
        table = importer.read_cells(neuron_sources, profile, on_stage)
        cells = neurons_of(importer.with_transmitters(table, edge_source, profile), profile)
        fitting = fitting_parts(cells, profile) if unasked else profile
        rows, signed = importer.read_edges(edge_source, on_stage), "sign" in edge_source.columns
        compiled = compile_brain(cells, rows, fitting, min_synapses, signed)
        if compiled.unmatched:
            warn(f"{edges}: {compiled.unmatched:,} rows were left out, as one of their ends is not a neuron.")
        return compiled, fitting

    return build, profile.name and thinned(profile.name, "", min_synapses)[0]


def install(
    data_dir: Folder,
    build: Build,
    replace: bool,
    on_stage: OnStage,
    name: str | None,
    label: str | None,
    weight_scale: float | None,
) -> Brain:
    """Build and save a brain, unless one of this name and label is there. Tables may decide both.

    Wiring that is there already keeps its weight scale, and so its spikes, unless it is to be replaced.
    """
    folder = default_data_dir() if data_dir is None else Path(data_dir)
    if folder.exists() and not folder.is_dir():
        raise BrainError(f"{folder} is a file, and a brain needs a folder. Choose another --data-dir.")
    if weight_scale is not None:
        CONSTANTS["weight_scale"].checked("weight_scale", weight_scale)

    def is_reusable(brain: Brain) -> bool:
        same_weight = weight_scale in (None, brain.info.weight_scale)
        return not replace and same_weight and (brain.info.name, brain.unscaled_label) == (name, label)

    def reused(brain: Brain) -> Brain:
        return brain if name == STANDIN else weighted(brain, brain.info.weight_scale, on_stage)

    # Before the lock, so that a read-only folder will do.
    present = brain_in(folder)
    if present and is_reusable(present) and (present.reflexes or not os.access(folder, os.W_OK)):
        return reused(present)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, on_stage):
        present = brain_in(folder)
        if present and is_reusable(present):
            if reused(present).reflexes:
                return present
            named = with_reflex_names(present) if name == STANDIN else present
            brain = calibrated(named, built_in_profile("malecns"), on_stage)
        else:
            earlier = None if replace else present
            if name:
                require_same_name(folder, earlier, name, name + UNVERIFIED)
            (brain, _, suits_weight), profile = build(folder)
            # Without a profile's name, the name tells only the neurons apart.
            is_rewired = not name and earlier and earlier.info.synapses != brain.info.synapses
            require_same_name(folder, earlier, *([] if is_rewired else [brain.info.name]))
            if weight_scale is None and earlier and earlier.scaled(1).info == brain.info:
                weight_scale = earlier.info.weight_scale
            if weight_scale is not None or not suits_weight:
                brain = weighted(brain, weight_scale, on_stage)
            brain = calibrated(brain, profile, on_stage)
            check_eye(brain, on_stage)
        require_space(folder, sum(array.nbytes for array in brain.arrays.values()))
        save_brain(brain, folder)
        del brain
        return load_brain(folder)


def require_same_name(folder: Path, present: Brain | None, *names: str) -> None:
    """The stand-in can be made again at any time. Another brain may be all that can verify a run."""
    if present and present.info.name not in (*names, STANDIN):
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


def check_release(folder: Path, unpinned: bool, on_stage: OnStage) -> None:
    if missing := [pinned.name for pinned in malecns.FILES if not (folder / pinned.name).is_file()]:
        raise BrainError(f"{folder} has no {missing[0]}. Give the folder with the release's three files.")
    for pinned in () if unpinned else malecns.FILES:
        if not pinned.matches(folder / pinned.name, on_stage):
            raise BrainError(
                f"{folder / pinned.name} is not the file of {malecns.LABEL}: its size or SHA-256 differs. "
                "Download it again, or add --unpinned if these are other tables."
            )


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise BrainError(
            f"The brain needs {needed / 1e6:,.0f} MB in {folder}, and {free / 1e6:,.0f} MB are free. "
            "Free some space, or choose another --data-dir."
        )
