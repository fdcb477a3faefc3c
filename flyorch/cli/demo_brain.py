"""Which brain the demo uses."""

from pathlib import Path

from flyneural.places import BRAIN_FILE, cache_home, default_data_dir


def demo_data_dir() -> Path:
    return cache_home() / "standin"  # the default place stays free for MaleCNS


def demo_brain(data_dir: Path | None) -> Path:
    """The data directory of the brain already prepared, or else of the stand-in, built if need be."""
    folder = data_dir or default_data_dir()
    if (folder / BRAIN_FILE).exists():  # a corrupt brain is for the run to report, not for us to replace
        return folder

    from flyneural.prepare import prepare_standin
    from flyorch.cli.progress_bars import progress_bars

    folder = data_dir or demo_data_dir()
    with progress_bars() as progress:
        prepare_standin(folder, progress=progress)
    return folder
