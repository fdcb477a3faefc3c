"""Picks, for each perturbed cell, a like cell that has nothing to do with the circuit."""

from collections.abc import Sequence

import numpy as np

from flyorch.lab.circuit.catalogue import CIRCUITS, resolve, type_name
from flyorch.lab.circuit.views import CellGroup, ShamMatch
from flyorch.lab.circuit.wiring import Wiring
from flyorch.lab.results import ToolError

UNCONNECTED = "no synapse with the circuit"


def match_shams(
    wiring: Wiring, targets: Sequence[int], groups: Sequence[CellGroup]
) -> tuple[list[int], ShamMatch]:
    cells = wiring.cells
    circuit = [neuron for group in groups for neuron in group.neurons]
    free = np.ones(len(cells.ids), bool)
    known = [group.neurons for other in CIRCUITS.values() for group in resolve(other, cells)]
    for neurons in (circuit, *known, *cells.roles.values()):
        free[np.asarray(neurons, np.intp)] = False
    apart = free.copy()
    apart[wiring.entering(circuit).pre] = apart[wiring.leaving(circuit).post] = False
    if free.sum() < len(targets):
        raise ToolError(
            "no_sham",
            f"This brain has too few unrelated cells to match {len(targets)}.",
            field="side",
            hint="Perturb one side only, or use a larger brain.",
        )
    # From the most wanted to the first that is given up.
    codes = {"side": cells.side_codes, "superclass": cells.superclass_codes}
    codes["transmitter"] = cells.transmitter_codes
    met = [UNCONNECTED, *(name for name, values in codes.items() if values[targets].all())]
    shams = []
    for target in targets:
        pool = free
        for name in [UNCONNECTED, *codes]:
            narrower = pool & (apart if name == UNCONNECTED else codes[name] == codes[name][target])
            if narrower.any():
                pool = narrower
            elif name in met:
                met.remove(name)
        choices = np.flatnonzero(pool)
        shams.append(int(choices[np.abs(wiring.output[choices] - wiring.output[target]).argmin()]))
        free[shams[-1]] = False
    shams.sort()
    return shams, ShamMatch(
        types=sorted({type_name(cells, sham) for sham in shams}),
        ids=[str(cells.ids[sham]) for sham in shams],
        matched_on=[*met, "nearest count of output synapses"],
        target_synapses=int(wiring.output[targets].sum()),
        sham_synapses=int(wiring.output[shams].sum()),
    )
