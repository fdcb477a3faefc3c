"""The plastic edges from Kenyon cells, and the rule that changes them after each bin."""

from decimal import Decimal, localcontext
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.draws import PRECISE
from flyneural.engine.jit import helper
from flyneural.engine.team import count_of
from flyneural.model import BIN_MILLISECONDS

HERTZ_PER_SPIKE = 1000 / BIN_MILLISECONDS
LOWEST, HIGHEST = -0.9, 1.0

# The exact solution over one bin of du/dt = -u / 1800 + 0.001 * signal and dw/dt = (u - w) / 0.05.
with localcontext(PRECISE):
    _seconds, _slow, _fast, _rate = Decimal("0.01"), Decimal(1800), Decimal("0.05"), Decimal("0.001")
    _u_kept, _w_kept = (-_seconds / _slow).exp(), (-_seconds / _fast).exp()
    _u_to_w = _slow / (_slow - _fast) * (_u_kept - _w_kept)
    U_KEPT, W_KEPT, U_TO_W = float(_u_kept), float(_w_kept), float(_u_to_w)
    SIGNAL_TO_U = float(_rate * _slow * (1 - _u_kept))
    SIGNAL_TO_W = float(_rate * _slow * (1 - _w_kept - _u_to_w))
    HALF_BIN_KEPT, BIN_KEPT = float((-_seconds / 2).exp()), float((-_seconds).exp())


class Memory(NamedTuple):
    """An output is a cell that plastic edges end on. Neurons are named by index here, as in a bin."""

    sources: NDArray[np.uint32]  # of each plastic edge
    outputs: NDArray[np.uint32]
    weights: NDArray[np.int16]
    u: NDArray[np.float64]
    w: NDArray[np.float64]
    source_traces: NDArray[np.float64]
    teachers: NDArray[np.uint32]  # of each edge from a teacher to an output
    taught: NDArray[np.uint32]
    shares: NDArray[np.float64]
    teacher_rates: NDArray[np.float64]  # of each output
    teacher_traces: NDArray[np.float64]


def new_memory(brain: Brain) -> Memory:
    arrays = brain.arrays
    edges = len(arrays["plastic_targets"])
    outputs = len(brain.cells.roles["reward_outputs"]) + len(brain.cells.roles["punishment_outputs"])
    return Memory(
        sources=arrays["plastic_sources"],
        outputs=arrays["plastic_outputs"],
        weights=arrays["plastic_weights"],
        u=np.zeros(edges),
        w=np.zeros(edges),
        source_traces=np.zeros(edges),
        teachers=arrays["teachers"],
        taught=arrays["teacher_outputs"],
        shares=arrays["teacher_shares"],
        teacher_rates=np.zeros(outputs),
        teacher_traces=np.zeros(outputs),
    )


@helper
def learn(memory: Memory, counts: NDArray[np.int64], changes: NDArray[np.float32]) -> None:
    rates, traces = memory.teacher_rates, memory.teacher_traces
    for output in range(len(rates)):
        rates[output] = 0
    for edge in range(len(memory.teachers)):
        rates[memory.taught[edge]] += memory.shares[edge] * (
            count_of(counts, memory.teachers[edge]) * HERTZ_PER_SPIKE
        )
    for edge in range(len(memory.sources)):
        source = count_of(counts, memory.sources[edge]) * HERTZ_PER_SPIKE
        source_trace = memory.source_traces[edge]
        if source == 0 and source_trace == 0 and memory.u[edge] == 0 and memory.w[edge] == 0:
            continue
        teacher = rates[memory.outputs[edge]]
        source_middle = source + (source_trace - source) * HALF_BIN_KEPT
        teacher_middle = teacher + (traces[memory.outputs[edge]] - teacher) * HALF_BIN_KEPT
        signal = source * teacher_middle - teacher * source_middle
        w = memory.w[edge] * W_KEPT + memory.u[edge] * U_TO_W + signal * SIGNAL_TO_W
        memory.w[edge] = min(max(w, LOWEST), HIGHEST)
        memory.u[edge] = memory.u[edge] * U_KEPT + signal * SIGNAL_TO_U
        memory.source_traces[edge] = source + (source_trace - source) * BIN_KEPT
        changes[edge] = memory.weights[edge] * memory.w[edge]
    for output in range(len(rates)):
        traces[output] = rates[output] + (traces[output] - rates[output]) * BIN_KEPT
