"""Small hand-made connectomes in the release's schema."""

import numpy as np
import pyarrow as pa
from pyarrow import feather

from flyneural.connectome.malecns import FILES
from flyneural.prepare import prepare_malecns
from tests.neural.reference import Reference

BLACK, WHITE = (np.full((180, 320, 3), level, np.uint8) for level in (0, 255))
FIRST_ID = 100_000  # above every index, so that plain numbers are indices
TANGLED = {"input": 20, "KCg": 40, "middle": 100, "other": 100, "output": 6}
SCHEMA = pa.schema(
    [("bodyId", pa.int64()), ("somaLocation", pa.list_(pa.int64()))]
    + [(name, pa.string()) for name in ("superclass", "type", "status", "somaSide", "rootSide")]
    + [(name, pa.float64()) for name in ("assignedOlHex1", "assignedOlHex2")]
)


class Network:
    """Starts with the fewest cells that the MaleCNS profile needs. A cell's index is its order of adding."""

    def __init__(self):
        self.annotations, self.transmitters, self.weights = [], [], []
        for side in "LR":
            for column in ((1, 1), (9, 7)):
                receptor = self.add("R1-R6", "histamine", rootSide=side)
                self.join(receptor, self.add("L1", "glutamate", column=column), 10)
        self.left, self.right = (self.add("DNp20", somaSide=side) for side in "LR")
        self.gate, self.kenyon = self.add("DNpe017"), self.add("KCab")
        self.rewarded, self.punished = self.add("MBON07"), self.add("MBON11")
        self.reward, self.punishment = self.add("PAM11", "dopamine"), self.add("PPL101", "dopamine")

    def add(self, type, transmitter="acetylcholine", column=(None, None), **columns):
        index = len(self.annotations)
        row = {"bodyId": FIRST_ID + index, "superclass": "any", "type": type, **columns}
        row["assignedOlHex1"], row["assignedOlHex2"] = column
        self.annotations.append(dict.fromkeys(SCHEMA.names) | row)
        if transmitter:
            self.transmitters.append({"body": FIRST_ID + index, "consensus_nt": transmitter})
        return index

    def add_idle(self, count=400):
        """With few groups awake, the engine lets the others sleep, which is the path under test."""
        return [self.add("idle") for _ in range(count)]

    def join(self, pre, post, synapses):
        self.weights.append(
            {"body_pre": FIRST_ID + int(pre), "body_post": FIRST_ID + int(post), "weight": int(synapses)}
        )

    def write(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        tables = [pa.Table.from_pylist(self.annotations, SCHEMA)]
        tables += [pa.Table.from_pylist(rows) for rows in (self.transmitters, self.weights)]
        for pinned, table in zip(FILES, tables, strict=True):
            feather.write_feather(table, folder / pinned.name, chunksize=100)
        return folder

    def compile(self, folder):
        return prepare_malecns(folder, tables=self.write(folder), unpinned=True)

    def reference(self, learning=False):
        return Reference(self.annotations, self.transmitters, self.weights, learning)


def tangle(seed=0):
    """Random loops with transmitters of every sign. Each cell has one of the types in TANGLED."""
    random, network = np.random.default_rng(seed), Network()
    transmitters = ["acetylcholine"] * 9 + ["gaba", "glutamate", "histamine", "dopamine", None]
    cells = [
        network.add(type, transmitters[random.integers(len(transmitters))], somaSide="LR"[number % 2])
        for type, count in TANGLED.items()
        for number in range(count)
    ]
    for pre in cells:
        for post in random.choice(cells, 20, replace=False):
            network.join(pre, post, random.geometric(1 / 32))
    network.add_idle(40)
    return network


def spikes_of(window):
    table = window.spike_table()
    return list(zip(table["step"].to_pylist(), table["neuron"].to_pylist(), strict=True))


def compare(simulation, reference, milliseconds, frame=BLACK, teacher=None):
    """Runs both, asserts the same spikes and voltages, and gives the spikes."""
    everyone = np.arange(simulation.brain.info.neurons)
    window = simulation.run(milliseconds, frame, teacher, spike_times=True, record=everyone)
    spikes = spikes_of(window)
    expected, voltages = reference.run(milliseconds, frame, teacher, rival=set(spikes))
    assert spikes == expected
    np.testing.assert_allclose(window.voltages, voltages, rtol=2e-5, atol=1e-4)
    return spikes
