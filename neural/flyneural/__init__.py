"""A spiking simulation of a whole fly nervous system. docs/library.md describes this interface.

Names load on first use, so that importing the package costs nothing and playback needs no compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_NAMES = {
    "anatomy": ("Anatomy", "decode_anatomy"),
    "bins": ("Bin", "Window", "decode_bins"),
    "brain": ("Brain", "BrainInfo", "load_brain"),
    "cell_names": ("find_cells",),
    "connections": ("cell_types", "partners", "paths"),
    "errors": ("BrainError", "BrainWarning"),
    "experiments.design": ("Group",),
    "experiments.known_results": ("reproduce",),
    "experiments.screening": ("Screen", "screen"),
    "experiments.stimulation": ("Stimulation", "stimulate"),
    "model": ("ENGINE_VERSION",),
    "progress": ("Cancelled", "IsCancelled", "OnProgress"),
    "readout": ("Readout", "read_out"),
    "simulation": ("Simulation",),
}

if TYPE_CHECKING:
    from flyneural.anatomy import Anatomy as Anatomy
    from flyneural.anatomy import decode_anatomy as decode_anatomy
    from flyneural.bins import Bin as Bin
    from flyneural.bins import Window as Window
    from flyneural.bins import decode_bins as decode_bins
    from flyneural.brain import Brain as Brain
    from flyneural.brain import BrainInfo as BrainInfo
    from flyneural.brain import load_brain as load_brain
    from flyneural.cell_names import find_cells as find_cells
    from flyneural.connections import cell_types as cell_types
    from flyneural.connections import partners as partners
    from flyneural.connections import paths as paths
    from flyneural.errors import BrainError as BrainError
    from flyneural.errors import BrainWarning as BrainWarning
    from flyneural.experiments.design import Group as Group
    from flyneural.experiments.known_results import reproduce as reproduce
    from flyneural.experiments.screening import Screen as Screen
    from flyneural.experiments.screening import screen as screen
    from flyneural.experiments.stimulation import Stimulation as Stimulation
    from flyneural.experiments.stimulation import stimulate as stimulate
    from flyneural.model import ENGINE_VERSION as ENGINE_VERSION
    from flyneural.progress import Cancelled as Cancelled
    from flyneural.progress import IsCancelled as IsCancelled
    from flyneural.progress import OnProgress as OnProgress
    from flyneural.readout import Readout as Readout
    from flyneural.readout import read_out as read_out
    from flyneural.simulation import Simulation as Simulation
else:
    _MODULES = {name: module for module, names in _NAMES.items() for name in names}
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'flyneural' has no attribute {name!r}")
        return getattr(import_module(f"flyneural.{_MODULES[name]}"), name)
