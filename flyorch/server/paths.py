"""A run directory may come from a stranger, so its links are not trusted."""

import os
from pathlib import Path


def is_inside(path: Path, folder: Path) -> bool:
    # Unlike Path.resolve, realpath does not raise on a loop of links.
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
