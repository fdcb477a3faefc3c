import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from flyneural import BrainError, Simulation
from flyneural.active_circuit import RELAYS_A_LAYER, ActiveCircuit, trace_circuit
from flyneural.schematic import (
    FORMAT,
    completed_positions,
    decode_layout,
    needs_schematic,
    schematic_layout,
    stored_layout,
)
from tests.neural.networks import Network, tangle


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    """Spike counts are given by hand, so that each share can be worked out."""
    network = Network()
    cell = SimpleNamespace(
        **{
            name: network.add(name, somaSide="L")
            for name in ("sense", "near", "far", "silent", "aside", "out")
        },
        brake=network.add("brake", "gaba"),
        released=network.add("released"),
    )
    for pre, post, synapses in [
        ("sense", "near", 10),
        ("near", "far", 20),
        ("far", "out", 30),
        ("sense", "out", 5),
        ("sense", "brake", 10),
        ("brake", "out", 10),
        ("brake", "released", 10),
        ("released", "out", 5),
        ("sense", "silent", 900),
        ("silent", "out", 900),
        ("sense", "aside", 900),
    ]:
        network.join(getattr(cell, pre), getattr(cell, post), synapses)
    brain = network.compile(tmp_path_factory.mktemp("relay"))
    counts = np.zeros(brain.info.neurons, np.int32)
    counts[[cell.sense, cell.near, cell.far, cell.aside, cell.brake, cell.released]] = 10
    return brain, counts, [("in", [cell.sense])], [("out", [cell.out])]


def test_only_cells_that_spiked_on_a_way_to_an_output_are_shown_with_their_real_links(relay):
    circuit = trace_circuit(*relay)
    names = [node.name for node in circuit.nodes]
    assert {
        (names[one.source], names[one.target]): (one.sign * one.synapses, one.share) for one in circuit.links
    } == {
        ("in", "near L"): (10, 1),
        ("near L", "far L"): (20, 1),
        ("far L", "out"): (30, 0.6),
        ("in", "out"): (5, 0.1),
        ("in", "brake"): (10, 1),
        ("brake", "out"): (-10, 0.2),
    }
    assert ActiveCircuit.decode(circuit.encode()) == circuit


def test_a_silent_window_has_only_its_inputs_and_outputs(relay):
    brain, counts, *ends = relay
    circuit = trace_circuit(brain, 0 * counts, *ends)
    assert ([node.name for node in circuit.nodes], circuit.links) == (["in", "out"], [])


def test_in_a_tangle_every_link_is_in_the_wiring_and_every_relay_leads_somewhere(tmp_path):
    network = tangle()
    for row in network.annotations:
        row["type"] += str(row["bodyId"] % 9) if row["type"] in ("middle", "other") else ""
    brain = network.compile(tmp_path)
    senses, outputs, simulation = brain.select("input"), brain.select("output"), Simulation(brain)
    simulation.poisson(senses, 150, 1)
    counts = simulation.run(200, tonic=False).counts
    ends = [("in", senses.tolist())], [(f"out {cell}", [int(cell)]) for cell in outputs]
    circuit = trace_circuit(brain, counts, *ends)
    edges = {name: column.to_numpy() for name, column in zip("abcd", brain.edge_table().columns, strict=True)}
    pre, post, synapses, signs = edges.values()
    for link in circuit.links:
        source, target = circuit.nodes[link.source], circuit.nodes[link.target]
        own = np.isin(pre, source.cells) & np.isin(post, target.cells) & (counts[pre] > 0) & (signs != 0)
        assert 0 < link.synapses == synapses[own].sum()
    relays = range(1 + len(outputs), len(circuit.nodes))
    assert 2 < len(relays) <= 2 * RELAYS_A_LAYER
    for number in relays:
        assert counts[circuit.nodes[number].cells].all()
        assert number in {link.source for link in circuit.links} & {link.target for link in circuit.links}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"format": 2}, "Upgrade flyorch"),
        ({"nodes": []}, "damaged"),
        ({"links": [{"source": 1, "target": 0, "synapses": 1, "sign": 1, "share": 1}]}, "damaged"),
    ],
)
def test_a_newer_or_impossible_circuit_is_refused(relay, change, said):
    with pytest.raises(BrainError, match=said):
        ActiveCircuit.decode(json.dumps(trace_circuit(*relay).model_dump() | change).encode())


def test_a_schematic_keeps_sides_and_classes_apart_and_partners_together(tmp_path):
    network, chance = Network(), np.random.default_rng(0)
    cliques = [[network.add("same", somaSide="L", superclass="central") for _ in range(60)] for _ in range(4)]
    for clique in cliques:
        for pre, post in chance.choice(clique, (400, 2)):
            network.join(pre, post, 5)
    optic = {side: [network.add("Tm", somaSide=side, superclass="optic") for _ in range(9)] for side in "LR"}
    brain = network.compile(tmp_path)
    places = decode_layout(stored_layout(brain), brain.info.neurons).astype(float)
    x = places[:, 0]
    assert (
        x[optic["L"]].max() < x[np.ravel(cliques)].min()
        and x[np.ravel(cliques)].max() < 128 < x[optic["R"]].min()
    )

    def spread(layout):
        return np.mean([layout[clique, :2].var(axis=0).sum() for clique in cliques])

    by_type = schematic_layout(brain.cells)
    assert spread(places) < 0.7 * by_type[np.ravel(cliques), :2].var(axis=0).sum()


def test_a_brain_with_positions_stores_no_layout_and_another_brains_is_refused(small_brain):
    assert stored_layout(small_brain) is None
    with pytest.raises(BrainError, match="damaged"):
        decode_layout(FORMAT.pack({}, {"places": np.zeros((3, 3), np.uint8)}), 4)


def test_a_cell_with_no_position_is_placed_among_its_kind_and_the_others_stay_put(small_brain):
    real = small_brain.cells
    is_kept = real.placed & (np.arange(len(real.ids)) % 3 == 0)
    is_kept[real.select("DNp01")] = False
    cells = replace(real, positions=np.where(is_kept[:, None], real.positions, np.nan))
    places = completed_positions(cells)
    assert not needs_schematic(cells) and np.isfinite(places).all()
    assert (places[is_kept] == real.positions[is_kept]).all()
    width = np.ptp(real.positions[real.placed], axis=0).max()
    for kind in (
        {"type": "LC10a", "side": "L"},
        {"superclass": real.describe(real.select("DNp01")[0])["superclass"]},
    ):
        members = cells.select(**kind)
        known, ours = places[members[is_kept[members]]], places[members[~is_kept[members]]]
        assert np.linalg.norm(ours[:, None] - known, axis=2).min(axis=1).max() < 0.06 * width
    few = np.where((np.arange(len(real.ids)) < 9)[:, None], real.positions, np.nan)
    assert needs_schematic(replace(real, positions=few))
