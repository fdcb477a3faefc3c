"""Generates the stand-in's cells and edges, and hands them to the compiler that every connectome meets."""

from itertools import chain

import numpy as np

from flyneural.brain import Brain
from flyneural.connectome.cells import Cells, Labels
from flyneural.connectome.compiler import compile_brain
from flyneural.connectome.profile import built_in_profile
from flyneural.connectome.progress import Progress
from flyneural.draws import Draws
from flyneural.errors import BrainError
from flyneural.standin.background import background_edges
from flyneural.standin.census import TRANSMITTERS, Census, take_census
from flyneural.standin.circuits import Circuits
from flyneural.standin.somas import place_somas

STANDIN = "standin"
SMALLEST, LARGEST = 0.01, 4


def standin_label(seed: int, scale: float) -> str:
    if not SMALLEST <= scale <= LARGEST:
        raise BrainError(f"The stand-in's scale is {SMALLEST} to {LARGEST}, not {scale}.")
    details = [f"seed {seed}"] * (seed != 0) + [f"scale {float(scale)}"] * (scale != 1)
    return "synthetic stand-in" + (f" ({', '.join(details)})" if details else "")


def generate(seed: int, scale: float, progress: Progress) -> Brain:
    update = {"name": STANDIN, "label": standin_label(seed, scale), "synthetic": True}
    profile = built_in_profile("malecns").model_copy(update=update)
    census = take_census(seed, scale)
    cells = describe(census, seed)
    edges = chain(Circuits(census, seed).parts, background_edges(census, seed, scale, progress))
    rows = ((cells.ids[pre], cells.ids[post], synapses) for pre, post, synapses in edges)
    return compile_brain(cells, rows, profile, progress)[0]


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
