"""A spiking simulation of a whole fly nervous system. docs/library.md describes this interface.

Names load on first use, so that importing the package costs nothing and playback needs no compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from flyneural.errors import BrainError, BrainWarning
from flyneural.model import ENGINE_VERSION
from flyneural.progress import Cancelled, IsCancelled, OnProgress

if TYPE_CHECKING:
    from flyneural.anatomy import Anatomy, decode_anatomy
    from flyneural.bins import Bin, decode_bins
    from flyneural.brain import Brain, BrainInfo, load_brain
    from flyneural.cell_names import find_cells
    from flyneural.connections import cell_types, partners, paths
    from flyneural.experiments.design import Group
    from flyneural.experiments.known_results import reproduce
    from flyneural.experiments.screening import Screen, screen
    from flyneural.experiments.stimulation import Stimulation, stimulate
    from flyneural.readout import Readout, read_out
    from flyneural.simulation import Simulation
    from flyneural.window import Window

__all__ = [
    "ENGINE_VERSION",
    "Anatomy",
    "Bin",
    "Brain",
    "BrainError",
    "BrainInfo",
    "BrainWarning",
    "Cancelled",
    "Group",
    "IsCancelled",
    "OnProgress",
    "Readout",
    "Screen",
    "Simulation",
    "Stimulation",
    "Window",
    "cell_types",
    "decode_anatomy",
    "decode_bins",
    "find_cells",
    "load_brain",
    "partners",
    "paths",
    "read_out",
    "reproduce",
    "screen",
    "stimulate",
]

_MODULES = {
    "Anatomy": "anatomy",
    "Bin": "bins",
    "Brain": "brain",
    "BrainInfo": "brain",
    "Readout": "readout",
    "Simulation": "simulation",
    "Window": "window",
    "decode_anatomy": "anatomy",
    "decode_bins": "bins",
    "load_brain": "brain",
    "read_out": "readout",
    "find_cells": "cell_names",
    "cell_types": "connections",
    "partners": "connections",
    "paths": "connections",
    "Group": "experiments.design",
    "Stimulation": "experiments.stimulation",
    "Screen": "experiments.screening",
    "stimulate": "experiments.stimulation",
    "screen": "experiments.screening",
    "reproduce": "experiments.known_results",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'flyneural' has no attribute {name!r}")
        return getattr(import_module(f"flyneural.{_MODULES[name]}"), name)
