"""Generates the stand-in's cells and edges, and hands them to the compiler that every connectome meets."""

from itertools import chain

import numpy as np

from flyneural.brain import Brain, Notes
from flyneural.connectome.cells import Cells, neurons_of
from flyneural.connectome.compiler import compile_brain
from flyneural.connectome.profile import built_in_profile
from flyneural.draws import Draws
from flyneural.errors import BrainError
from flyneural.labels import ALIASES, Labels
from flyneural.progress import OnStage
from flyneural.standin.census import TRANSMITTERS, Census, place_somas, take_census
from flyneural.standin.wiring import Circuits, background_edges

STANDIN = "standin"
SMALLEST, LARGEST = 0.01, 4


def standin_label(seed: int, scale: float) -> str:
    if not SMALLEST <= scale <= LARGEST:
        raise BrainError(f"The stand-in's scale is {SMALLEST} to {LARGEST}, not {scale}.")
    details = [f"seed {seed}"] * (seed != 0) + [f"scale {float(scale)}"] * (scale != 1)
    return "synthetic stand-in" + (f" ({', '.join(details)})" if details else "")


def generate(seed: int, scale: float, on_stage: OnStage) -> Brain:
    named = {"name": STANDIN, "label": standin_label(seed, scale), "synthetic": True}
    census, profile = take_census(seed, scale), built_in_profile("malecns").model_copy(update=named)
    cells = describe(census, seed)
    edges = chain(Circuits(census, seed).parts, background_edges(census, seed, scale, on_stage))
    rows = ((cells.ids[pre], cells.ids[post], synapses) for pre, post, synapses in edges)
    return with_reflex_names(compile_brain(neurons_of(cells, profile), rows, profile).brain)


def with_reflex_names(brain: Brain) -> Brain:
    """Name two of its visual pathways after the fly's. Recorded runs pin its wiring, so none is added."""
    # These come left and right in turn. Every third listens to the off pathway, and the rest to the on one.
    descending = brain.select("DN-visual")
    named = {
        "LC10a": brain.select("LC-on"),
        "DNa02": descending[[1, 2]],
        "LC9": brain.select("LC-off"),
        "DNp09": descending[[0, 3]],
    }
    aliases = Labels.unknown(brain.info.neurons)
    for alias, cells in named.items():
        aliases = aliases.with_alias(alias, cells)
    return brain.with_notes(Notes({ALIASES: aliases}))


def describe(census: Census, seed: int) -> Cells:
    count = len(census.kind)
    sensory = np.array(["sensory" in kind.superclass for kind in census.kinds])[census.kind]
    hexes = np.full((count, 2), np.nan)
    columnar = census.of("L1", "L2", "L3", "L5", "Mi1", "Tm1")
    row, across = np.divmod(census.column[columnar], census.width)
    hexes[columnar] = np.stack([across + (row + 1) // 2, row], axis=1) + 1
    labels = {
        "type": Labels.coded([kind.name for kind in census.kinds], census.kind),
        "superclass": Labels.coded([kind.superclass for kind in census.kinds], census.kind),
        "transmitter": Labels.coded(TRANSMITTERS, census.transmitter),
        "side": Labels.coded(["L", "R", ""], np.where(sensory, 2, census.side)),
        "root_side": Labels.coded(["L", "R", ""], np.where(sensory, census.side, 2)),
    }
    # Above every id of the real release, so that no synthetic cell is mistaken for a real one.
    ids = 2_000_000_001 + np.cumsum(1 + Draws(seed, "ids").below(8, count))
    return Cells(ids, labels, place_somas(census, seed), hexes)
