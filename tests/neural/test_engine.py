"""The engine against the plain reference and against Brian2."""

import numpy as np
import pytest
from pyarrow import feather

from flyneural import Simulation
from flyneural.connectome.malecns import FILES
from flyneural.container import Container
from tests.neural.networks import BLACK, WHITE, Network, compare, spikes_of
from tests.neural.reference import Reference

TRANSMITTERS = ["acetylcholine"] * 5 + ["gaba", "glutamate", "histamine", "serotonin", "unclear", None]


def memory_of(simulation):
    arrays = Container(b"FLYSTATE", 1, "checkpoint").unpack(simulation.checkpoint())[1]
    return np.sort(arrays["u"]), np.sort(arrays["w"])


def drive_both(simulation, reference, cells, millivolts):
    simulation.drive(cells, millivolts)
    reference.current[cells] = millivolts


def random_network(random):
    network = Network()
    for _ in range(random.integers(20, 90)):
        kind = random.choice(["KCg", "MBON07", "MBON11", "PAM11", "PPL101", *"abcdefghijklm"])
        network.add(kind, random.choice(TRANSMITTERS), somaSide=random.choice(["L", "R", "M", None]))
    active = len(network.annotations)
    for _ in range(random.choice([0, 600])):  # spreads the active cells over many groups that can sleep
        network.add(random.choice([*"abcdefghijklm"]), somaSide=random.choice(["L", "R"]))
    pairs = {(int(pre), int(post)) for pre, post in random.integers(8, active, (8 * active, 2))}
    pairs |= {(pre, int(random.integers(8, active))) for pre in range(8)}
    pairs |= {(network.kenyon, network.rewarded), (network.reward, network.rewarded)}
    for pre, post in sorted(pairs):
        network.join(pre, post, random.choice([1, 3, 30, 80, 161, 162, 400, 2591]))
    return network, active


@pytest.mark.parametrize("seed", range(24))
def test_random_networks_follow_the_reference(seed, tmp_path):
    random = np.random.default_rng(seed)
    network, active = random_network(random)
    brain, learning = network.compile(tmp_path), bool(seed % 2)
    simulation, reference = Simulation(brain, learning, threads=1 + seed % 3), network.reference(learning)
    silenced = random.choice(active, 2)
    simulation.silence(silenced)
    reference.silenced[silenced] = True
    spikes = 0
    for _ in range(8):
        cells = random.choice(active, 5, replace=False)
        drive_both(simulation, reference, cells, random.choice([0, 0, -20, 6.99, 7.2, 16, 40, 300], 5))
        frame = random.choice([0, 20, 60, 255], (180, 320, 3)).astype(np.uint8)
        teacher = random.choice([None, "reward", "punishment"])
        spikes += len(compare(simulation, reference, int(random.choice([10, 20, 40])), frame, teacher))
        if random.random() < 0.3:
            saved, simulation = (
                simulation.checkpoint(),
                Simulation(brain, learning, int(random.integers(1, 4))),
            )
            simulation.restore(saved)
    assert spikes > 50
    assert reference.ties <= 2
    np.testing.assert_allclose(memory_of(simulation), np.sort([reference.u, reference.w]), atol=1e-9)


def test_input_is_lost_exactly_while_refractory(tmp_path):
    """Senders fire on consecutive steps, so that input meets every step around the refractory period."""
    network = Network()
    pairs = [(network.add("sender"), network.add("receiver")) for _ in range(40)]
    for sender, receiver in pairs:
        network.join(sender, receiver, 600)
    network.add_idle()
    simulation, reference = Simulation(network.compile(tmp_path)), network.reference()
    senders, receivers = np.array(pairs).T

    def drive_to_fire_at(step):
        return 7 / (1 - np.exp(-(step + 0.5) / 200))

    drive_both(simulation, reference, senders, drive_to_fire_at(np.arange(60, 100)))
    drive_both(simulation, reference, receivers, drive_to_fire_at(88))
    spikes = compare(simulation, reference, 10)
    drive_both(simulation, reference, np.r_[senders, receivers], 0)
    again = {cell for _, cell in compare(simulation, reference, 20)}

    fired = {cell: step for step, cell in spikes}
    arrivals = {receiver: fired[sender] + 18 - fired[receiver] for sender, receiver in pairs}
    assert {21, 22} <= set(arrivals.values())
    assert {cell for cell in receivers if cell in again} == {c for c, step in arrivals.items() if step >= 22}


def test_a_sleeping_neuron_that_only_just_crosses_spikes(tmp_path):
    """162 synapses peak 0.02 mV over the threshold and 161 just under, wherever in the bin they arrive."""
    network = Network()
    senders = [network.add("sender") for _ in range(80)]
    over, under = [], []
    for sender in senders:
        for cells, synapses in ((over, 162), (under, 161)):
            cells.append(network.add("idle"))
            network.join(sender, cells[-1], synapses)
            network.add_idle(15)  # a group of its own
    network.add_idle(3000)
    simulation, reference = Simulation(network.compile(tmp_path)), network.reference()
    drive_both(simulation, reference, senders, 7 / (1 - np.exp(-(np.arange(120, 200) + 0.5) / 200)))
    spikes = compare(simulation, reference, 20)
    drive_both(simulation, reference, senders, 0)
    fired = {cell for _, cell in spikes + compare(simulation, reference, 20)}
    assert set(over) <= fired
    assert not set(under) & fired


def test_steady_weak_input_wakes_a_neuron_in_time(tmp_path):
    """The case in which the bound for sleep is tight: the voltage creeps over the threshold."""
    network = Network()
    senders = [network.add("sender") for _ in range(48)]
    receivers = []
    for strong in range(24):
        receivers.append(network.add("idle"))
        network.add_idle(31)
        for rank, sender in enumerate(senders):
            network.join(sender, receivers[-1], 1 + (rank < strong))
    simulation, reference = Simulation(network.compile(tmp_path)), network.reference()
    drive_both(simulation, reference, senders, np.linspace(15, 26, 48))
    fired = {cell for _, cell in compare(simulation, reference, 200)}
    assert 3 < len(fired & set(receivers)) < 21


def test_memory_clips_w_and_not_u(tmp_path):
    network = Network()
    second = network.add("PAM11", "dopamine")
    for pre, post, synapses in (
        (network.kenyon, network.rewarded, 100),
        (network.kenyon, network.punished, 100),
        (network.reward, network.rewarded, 30),
        (second, network.rewarded, 10),
        (network.punishment, network.punished, 5),
    ):
        network.join(pre, post, synapses)
    simulation, reference = Simulation(network.compile(tmp_path), learning=True), network.reference(True)
    # Punishment before the Kenyon cell strengthens its edge, and reward after it weakens the other.
    order = ([network.punishment], [network.kenyon], [network.reward, second], [network.kenyon])
    for cells, milliseconds in zip(order, (400, 400, 300, 20), strict=True):
        drive_both(simulation, reference, cells, 1000)
        compare(simulation, reference, milliseconds)
        drive_both(simulation, reference, cells, 0)
    u, w = memory_of(simulation)
    assert w.tolist() == [-0.9, 1]
    assert u[0] < -2 and u[1] > 2
    np.testing.assert_allclose(u, np.sort(reference.u), rtol=1e-9)


def test_the_release_fixture_follows_the_reference_from_its_tables(release_dir, release_brain):
    reference = Reference(
        *(feather.read_table(release_dir / f.name).to_pylist() for f in FILES), learning=True
    )
    frame = np.random.default_rng(0).choice([0, 30, 255], (180, 320, 3)).astype(np.uint8)
    simulation = Simulation(release_brain, learning=True)
    assert len(compare(simulation, reference, 100, frame)) > 2000
    assert len(compare(simulation, reference, 50, BLACK, "reward")) > 500


@pytest.mark.slow
def test_brian2_fires_the_same_spikes(small_brain):
    from tests.neural import brian_peer

    steady, light = brian_peer.inputs_of(small_brain, brightness=1)
    expected = brian_peer.spikes(brian_peer.wiring_of(small_brain), steady, light, 200)
    window = Simulation(small_brain).run(200, WHITE, spike_times=True)
    assert window.counts[small_brain.cells.roles["kenyon"]].max() > 1
    # Brian2 computes in double precision, which moves a few crossings by a step.
    assert len(set(spikes_of(window)) ^ set(expected)) <= len(expected) / 500
    assert abs(window.total_spikes - len(expected)) <= 3
