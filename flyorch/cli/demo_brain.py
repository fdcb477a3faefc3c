"""Which brain the demo uses."""

from collections.abc import Sequence
from pathlib import Path

from flyneural.places import BRAIN_FILE, cache_home, default_data_dir


def demo_data_dir() -> Path:
    return cache_home() / "standin"  # the default place stays free for MaleCNS


def demo_brain(data_dir: Path | None, conditions: Sequence[str] = ()) -> Path:
    """The data directory of the brain already prepared, or else of the stand-in, built if need be."""
    from flyneural import load_brain
    from flyorch.cli.output import progress
    from flyorch.selectors.conditions import missing_parts

    folder = data_dir or default_data_dir()
    if (folder / BRAIN_FILE).exists():
        brain = load_brain(folder)  # a corrupt brain is reported, not replaced
        missing = sorted({part for name in conditions for part in missing_parts(name, brain)})
        if data_dir or not missing:
            return folder
        progress.print(f"Your brain has no {' or '.join(missing)}, so the demo uses the synthetic stand-in.")

    from flyneural.prepare import prepare_standin
    from flyorch.cli.progress_bars import progress_bars

    folder = data_dir or demo_data_dir()
    with progress_bars() as bars:
        prepare_standin(folder, progress=bars)
    return folder
