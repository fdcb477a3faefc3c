"""Putting a brain into a data directory: the pinned release, the stand-in, or any connectome."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import filelock

from flyneural.brain import Brain, load_brain, save_brain
from flyneural.connectome import malecns
from flyneural.connectome.compiler import compile_brain
from flyneural.connectome.download import download
from flyneural.connectome.importer import open_edges, open_exactly, open_neurons, read_cells, read_edges
from flyneural.connectome.profile import built_in_profile, read_profile
from flyneural.connectome.progress import Progress
from flyneural.errors import BrainError
from flyneural.places import default_data_dir
from flyneural.standin.generate import STANDIN, generate, standin_label

FULL_BRAIN_BYTES = 170_000_000
Folder = Path | str | None


def prepare_malecns(
    data_dir: Folder = None,
    *,
    tables: Path | str | None = None,
    unpinned: bool = False,
    mirror: str | None = None,
    replace: bool = False,
    progress: Progress | None = None,
) -> Brain:
    """Compiles the release's three files, from the folder `tables` or else downloaded."""
    progress = progress or Progress()
    profile = built_in_profile("malecns")
    if not unpinned:
        profile = profile.model_copy(update={"name": malecns.NAME, "label": malecns.LABEL})
    elif tables is None:
        raise BrainError("Only tables on disk can be unpinned. Say where they are with --from DIR.")

    def build(folder: Path) -> Brain:
        if tables is None:
            source = download_release(folder / "downloads", mirror or malecns.BASE_URL, progress)
        else:
            source = check_release(Path(tables), unpinned, progress)
        *neurons, weights = (source / pinned.name for pinned in malecns.FILES)
        edges = open_edges(weights, profile)
        cells = read_cells(list(map(open_exactly, neurons, malecns.COLUMNS)), profile, progress)
        brain, _ = compile_brain(cells, read_edges(edges, progress), profile, progress)
        if not unpinned and (differences := malecns.differences(brain)):
            progress.warn(
                "The files are the pinned ones, yet these counts differ from the published ones, which is a "
                f"bug in flyorch; please report it: {'; '.join(differences)}."
            )
        return brain

    return install(
        data_dir, profile.name, build, replace, progress, reuse_label=None if unpinned else malecns.LABEL
    )


def prepare_standin(
    data_dir: Folder = None,
    *,
    seed: int = 0,
    scale: float = 1.0,
    replace: bool = False,
    progress: Progress | None = None,
) -> Brain:
    """Generates the synthetic brain, at `scale` times the real size."""
    progress = progress or Progress()
    label = standin_label(seed, scale)

    def build(folder: Path) -> Brain:
        require_space(folder, int(FULL_BRAIN_BYTES * scale))
        return generate(seed, scale, progress)

    return install(data_dir, STANDIN, build, replace, progress, reuse_label=label)


def import_connectome(
    neurons: Path | str | Sequence[Path | str],
    edges: Path | str,
    profile: Path | str,
    data_dir: Folder = None,
    *,
    replace: bool = False,
    progress: Progress | None = None,
) -> Brain:
    """Compiles any connectome. Further tables of neurons add columns to the first."""
    progress = progress or Progress()
    rules = read_profile(profile)
    if rules.name.casefold() in (malecns.NAME, STANDIN):
        raise BrainError(f"The name {rules.name} is kept for flyorch's own brain. Change it in the profile.")
    paths = [Path(neurons)] if isinstance(neurons, Path | str) else [Path(path) for path in neurons]
    neuron_sources, edge_source = open_neurons(paths, rules), open_edges(Path(edges), rules)

    def build(_: Path) -> Brain:
        cells = read_cells(neuron_sources, rules, progress)
        brain, skipped = compile_brain(cells, read_edges(edge_source, progress), rules, progress)
        if skipped:
            progress.warn(f"{edges}: {skipped:,} rows were left out, as one of their ends is not a neuron.")
        return brain

    return install(data_dir, rules.name, build, replace, progress, reuse_label=None)


def install(
    data_dir: Folder,
    name: str,
    build: Callable[[Path], Brain],
    replace: bool,
    progress: Progress,
    reuse_label: str | None,
) -> Brain:
    folder = default_data_dir() if data_dir is None else Path(data_dir)
    if folder.exists() and not folder.is_dir():
        raise BrainError(f"{folder} is a file, and a brain needs a folder. Choose another --data-dir.")

    def reusable(brain: Brain | None) -> Brain | None:
        return (
            brain
            if brain and not replace and (brain.info.name, brain.info.label) == (name, reuse_label)
            else None
        )

    if ready := reusable(brain_in(folder)):  # before the lock, so that a read-only folder will do
        return ready
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, progress):
        present = brain_in(folder)
        if ready := reusable(present):
            return ready
        # The stand-in can be made again at any time. Another brain may be all that can verify a run.
        if present and not replace and present.info.name not in (name, STANDIN):
            raise BrainError(
                f"{folder} already holds the brain {present.info.name}. "
                "Choose another --data-dir, or add --replace."
            )
        brain = build(folder)
        require_space(folder, sum(array.nbytes for array in brain.arrays.values()))
        save_brain(brain, folder)
        del brain
        return load_brain(folder)


def locked(folder: Path, progress: Progress) -> AbstractContextManager[object]:
    lock = filelock.FileLock(folder / "prepare.lock")
    try:
        return lock.acquire(blocking=False)
    except filelock.Timeout:
        progress.update("Waiting for another prepare in the same folder", 0, 1)
        return lock.acquire()


def brain_in(folder: Path) -> Brain | None:
    try:
        return load_brain(folder)
    except BrainError:
        return None


def download_release(folder: Path, base_url: str, progress: Progress) -> Path:
    folder.mkdir(exist_ok=True)
    require_space(folder, FULL_BRAIN_BYTES + sum(pinned.bytes_missing(folder) for pinned in malecns.FILES))
    for pinned in malecns.FILES:
        download(pinned, base_url, folder, progress)
    return folder


def check_release(folder: Path, unpinned: bool, progress: Progress) -> Path:
    for pinned in malecns.FILES:
        if not (folder / pinned.name).is_file():
            raise BrainError(
                f"{folder} has no {pinned.name}. Give the folder with the release's three files."
            )
    for pinned in () if unpinned else malecns.FILES:
        if not pinned.matches(folder / pinned.name, progress):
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
