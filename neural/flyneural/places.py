"""Where brains live by default."""

import os
from pathlib import Path

import platformdirs

BRAIN_FILE = "brain.fly"


def cache_home() -> Path:
    chosen = os.environ.get("FLYORCH_CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("flyorch")


def default_data_dir() -> Path:
    return cache_home() / "brain"


def demo_data_dir() -> Path:
    return cache_home() / "standin"  # the default place stays free for MaleCNS
