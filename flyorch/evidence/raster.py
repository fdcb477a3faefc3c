"""Picks the neurons that a raster shows, on a page and in a report alike."""

import numpy as np
from numpy.typing import NDArray

from flyneural import Anatomy
from flyneural.reflexes import Reflexes

RASTER_ROWS = 96
TYPES_A_STAGE = 4
SENSE_ROWS = 51


def raster_groups(cells: Anatomy, reflexes: Reflexes | None = None) -> dict[str, list[int]]:
    """Pick neurons from the largest types of each stage, from senses to outputs. No spike has a say."""

    def role(*names: str) -> NDArray[np.intp]:
        return np.concatenate([cells.roles.get(name, np.zeros(0)) for name in names]).astype(np.intp)

    def superclass(*names: str) -> NDArray[np.intp]:
        """Select by MaleCNS's name or FlyWire's."""
        return cells.select(superclass=[name for name in names if name in cells.superclasses])

    stages = [
        ("eye", role("eye"), 14),
        ("lamina", role("tonic"), 14),
        ("optic lobe", np.setdiff1d(superclass("ol_intrinsic", "optic"), role("tonic")), 14),
        ("projection", superclass("visual_projection"), 14),
        ("central", superclass("cb_intrinsic", "central"), 12),
        ("memory", role("reward", "punishment", "reward_outputs", "punishment_outputs"), 10),
        ("descending", superclass("descending_neuron", "descending"), 14),
    ]
    readout = role("left", "right", "gate")[:4].tolist()
    if reflexes:
        # The eye is off, so its rows go to the senses.
        rows = SENSE_ROWS // len(reflexes.pathways)
        senses = [(one.sense, np.array(one.sense_cells), rows) for one in reflexes.pathways]
        stages = [*senses, *stages[3:5], stages[6]]
        readout = list(dict.fromkeys(cell for one in reflexes.pathways for cell in one.output_cells[:2]))
    taken = list(readout)

    def pick(pool: NDArray[np.intp], rows: int) -> list[int]:
        pool = np.setdiff1d(pool, taken)
        codes, sizes = np.unique(cells.type_codes[pool], return_counts=True)
        # Smallest first, so that the larger ones make up for a type with too few cells.
        largest = codes[np.argsort(sizes, kind="stable")[-TYPES_A_STAGE:]]
        chosen: list[int] = []
        for number, code in enumerate(largest):
            members = pool[cells.type_codes[pool] == code]
            share = min(len(members), (rows - len(chosen)) // (len(largest) - number))
            chosen += [int(members[(2 * row + 1) * len(members) // (2 * share)]) for row in range(share)]
        taken.extend(chosen)
        return chosen

    groups = [(name, pick(pool, rows)) for name, pool, rows in stages]
    # A brain that lacks a stage still gets all its rows.
    others = np.setdiff1d(np.arange(len(cells.ids)), taken)
    others = others[:: max(1, len(others) // RASTER_ROWS)][: max(0, RASTER_ROWS - len(taken))]
    groups += [("other", others.tolist()), ("reflexes" if reflexes else "readout", readout)]
    return {name: neurons for name, neurons in groups if neurons}
