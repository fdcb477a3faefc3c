"""Which edges are plastic, and who teaches them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.connectome.graph import Graph
from flyneural.model import LESSONS


def plastic_arrays(
    graph: Graph, order: NDArray[np.integer[Any]], roles: Mapping[str, NDArray[np.uint32]]
) -> dict[str, NDArray[Any]]:
    places = np.argsort(order)
    outputs = np.concatenate([roles["reward_outputs"], roles["punishment_outputs"]])
    output_at = np.full(len(order), -1)
    output_at[places[outputs]] = np.arange(len(outputs))

    def edges(sources: NDArray[np.uint32], targets: NDArray[np.uint32]) -> list[NDArray[Any]]:
        pre, post, weights = graph.leaving(np.sort(places[sources]))
        kept = np.isin(post, places[targets])
        return [pre[kept], post[kept], weights[kept]]

    pre, post, weights = edges(roles["kenyon"], outputs)
    lessons = [edges(roles[group], roles[f"{group}_outputs"]) for group in LESSONS]
    teachers, taught, synapses = (np.concatenate(parts) for parts in zip(*lessons, strict=True))
    totals = np.bincount(output_at[taught], np.abs(synapses))
    return {
        "plastic_offsets": np.searchsorted(pre, np.arange(len(order) + 1)).astype(np.uint32),
        "plastic_targets": post,
        "plastic_weights": weights,
        "plastic_sources": order[pre].astype(np.uint32),
        "plastic_outputs": output_at[post].astype(np.uint32),
        "teachers": order[teachers].astype(np.uint32),
        "teacher_outputs": output_at[taught].astype(np.uint32),
        "teacher_shares": np.abs(synapses).astype(np.float64) / totals[output_at[taught]],
    }
