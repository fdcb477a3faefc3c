"""Three synthetic tables with the file names, schema and quirks of MaleCNS v1.0.

The wiring is random and says nothing about flies. It exercises the compiler, and gives the benchmarks one
fixed workload whose size and firing volume resemble the real release.
"""

import numpy as np
import pyarrow as pa
from pyarrow import feather

from flyneural.connectome.malecns import FILES

ACH, GLU, GABA, HIS, DA = "acetylcholine", "glutamate", "gaba", "histamine", "dopamine"
MIXED = {ACH: 0.62, GLU: 0.19, GABA: 0.165, "unclear": 0.021, DA: 0.003, "octopamine": 0.001}
# Type, superclass, cells at scale 1 (None: the rest), transmitter (None: mixed), mean random out-degree.
CENSUS = [
    ("R1-R6", "ol_sensory", 3377, HIS, 0),
    ("R8p", "ol_sensory", 330, HIS, 0),
    ("R8y", "ol_sensory", 481, HIS, 0),
    ("L1", "ol_intrinsic", 1778, GLU, 40),
    ("L2", "ol_intrinsic", 1778, ACH, 60),
    ("L3", "ol_intrinsic", 1778, ACH, 50),
    ("L5", "ol_intrinsic", 1778, ACH, 60),
    ("Mi1", "ol_intrinsic", 1778, ACH, 130),
    ("Tm", "ol_intrinsic", 82423, None, 125),
    ("aMe12", "visual_projection", 6, ACH, 200),
    ("LC", "visual_projection", 9195, None, 220),
    ("KCg-m", "cb_intrinsic", 4064, ACH, 200),
    ("MBON07", "cb_intrinsic", 4, GLU, 400),
    ("MBON11", "cb_intrinsic", 2, GABA, 400),
    ("PAM11", "cb_intrinsic", 15, DA, 300),
    ("PPL101", "cb_intrinsic", 2, DA, 300),
    ("DNp20", "descending_neuron", 2, ACH, 150),
    ("DNpe017", "descending_neuron", 2, ACH, 150),
    ("DNg", "descending_neuron", 1310, None, 450),
    ("IN", "vnc_intrinsic", 22000, None, 190),
    ("CB", "cb_intrinsic", None, None, 215),
]
SIZE_TAIL = {600: 1e-7, 100: 0.0012, 30: 0.018, 10: 0.1075, 5: 0.244, 3: 0.411, 2: 0.597, 1: 1.0}


class Release:
    def __init__(self, scale, seed=0):
        self.random = np.random.default_rng(seed)
        types, superclasses, sizes, transmitters, degrees = zip(*CENSUS, strict=True)
        sizes = [size if size < 20 else max(20, round(size * scale)) for size in sizes[:-1]]
        sizes.append(max(20, round(166_700 * scale) - sum(sizes)))
        self.count = sum(sizes)
        self.type, self.superclass = np.repeat(types, sizes), np.repeat(superclasses, sizes)
        self.degree = np.repeat(degrees, sizes) * min(1, scale * 10)
        self.transmitter = np.concatenate(
            [
                np.full(size, name) if name else self.random.choice(list(MIXED), size, p=list(MIXED.values()))
                for name, size in zip(transmitters, sizes, strict=True)
            ]
        )
        rank = np.concatenate([np.arange(size) for size in sizes])
        self.columns = max(10, round(1778 * scale)) // 2
        self.side, self.column = rank % 2, rank // 2 % self.columns

        background = self.background()
        pre, post, synapses = map(np.concatenate, zip(*self.pathways(), background, strict=True))
        first = np.unique(pre * self.count + post, return_index=True)[1]
        self.pre, self.post, self.synapses = pre[first], post[first], synapses[first]

    def of(self, *types):
        return np.flatnonzero(np.isin(self.type, types))

    def background(self):
        random, side, column = self.random, self.side, self.column
        optic = self.of("Mi1", "Tm")
        optic = optic[np.lexsort((column[optic], side[optic]))]
        special = self.of("R1-R6", "R8p", "R8y", "L1", "L2", "L3", "L5", "DNp20", "DNpe017")
        central = np.setdiff1d(np.arange(self.count), np.r_[optic, special])
        degrees = random.poisson(self.degree * random.lognormal(-0.32, 0.8, self.count))
        pre = np.repeat(np.arange(self.count), degrees)
        near = (side[pre] * self.columns + column[pre] + random.normal(0.5, 14, len(pre))) / (
            2 * self.columns
        )
        local = (self.superclass == "ol_intrinsic")[pre] & (random.random(len(pre)) < 0.93)
        near = optic[(near * len(optic)).astype(int) % len(optic)]
        post = np.where(local, near, random.choice(central, len(pre)))
        sizes = np.interp(
            np.log(random.random(len(pre))), np.log([*SIZE_TAIL.values()]), np.log([*SIZE_TAIL])
        )
        return pre, post, np.exp(sizes).astype(np.int64)

    def pathways(self):
        random, of = self.random, self.of

        def wire(sources, targets, mean):
            return sources, np.broadcast_to(targets, len(sources)), 1 + random.poisson(mean, len(sources))

        def in_column(sources, name, mean):
            targets = of(name)[(2 * self.column[sources] + self.side[sources]) % len(of(name))]
            return wire(sources, targets, mean)

        receptors = of("R1-R6")[: -max(1, len(of("R1-R6")) // 80)]  # a few stay unmapped
        for name, mean in (("L1", 6), ("L2", 6), ("L3", 3)):
            yield in_column(receptors, name, mean)
        yield wire(receptors, random.choice(of("L2"), len(receptors)), 0)
        yield in_column(of("L1"), "L5", 22)
        yield in_column(of("L5"), "Mi1", 60)
        yield in_column(of("R8p", "R8y"), "Mi1", 25)
        yield wire(random.choice(of("R8p", "R8y"), 60), random.choice(of("aMe12"), 60), 8)
        yield wire(random.choice(of("aMe12"), 300), random.choice(of("KCg-m"), 300), 40)
        lamina = of("L2", "L3")
        for target in of("DNp20", "DNpe017"):
            yield wire(random.choice(lamina[self.side[lamina] == self.side[target]], 24), target, 8)
        for outputs, teachers in (("MBON07", "PAM11"), ("MBON11", "PPL101")):
            for target in of(outputs):
                yield wire(random.permutation(of("KCg-m"))[: len(of("KCg-m")) * 8 // 25], target, 6)
                yield wire(of(teachers), target, 20)

    def write(self, folder, rows=0):
        """`rows` pads the weights with rows that end on no neuron, as most of the real ones do."""
        random, count, extra = self.random, self.count, self.count // 4  # extra: glia and fragments
        ids = 10_001 + np.cumsum(random.integers(1, 9, count + extra))
        ids[-50:] += 1_500_000_000
        ids = random.permutation(ids)
        annotations = self.annotations(ids, extra)
        known = (self.type != "IN") | (random.random(count) < 0.99)  # some neurons have no transmitter row
        transmitters = pa.table({"body": ids[:count][known], "consensus_nt": self.transmitter[known]})

        junk = max(rows - len(self.pre), len(self.pre) // 10)
        pre = np.r_[ids[self.pre], random.choice(ids, junk)]
        post = np.r_[ids[self.post], random.integers(2_000_000, 1_400_000_000, junk)]
        post[-extra:] = ids[count:]
        weight = np.r_[self.synapses, np.ones(junk, np.int64)]
        order = np.argsort(-weight, kind="stable")
        weights = pa.table({"body_pre": pre[order], "body_post": post[order], "weight": weight[order]})

        folder.mkdir(parents=True, exist_ok=True)
        for pinned, table in zip(FILES, (annotations, transmitters, weights), strict=True):
            feather.write_feather(table, folder / pinned.name, compression="lz4", chunksize=65_536)
        return folder

    def annotations(self, ids, extra):
        random, count = self.random, self.count

        def padded(values, keep=True):
            missing = np.r_[~np.broadcast_to(keep, count), np.ones(extra, bool)]
            return pa.array(np.concatenate([values, np.repeat(values[:1], extra)]), mask=missing)

        sides, sensory = np.array(["L", "R"])[self.side], self.superclass == "ol_sensory"
        hexed, width = (
            np.isin(self.type, ["L1", "L2", "L3", "L5", "Mi1"]),
            int(np.ceil(np.sqrt(self.columns))),
        )
        placed = np.r_[~sensory & (random.random(count) < 0.86), np.zeros(extra, bool)]
        points = random.integers(5_000, 90_000, (count + extra, 3)).tolist()
        somas = [point if known else None for point, known in zip(points, placed, strict=True)]
        status = np.r_[np.full(count, "Traced"), random.choice(["Glia", "Orphan", "Unimportant"], extra)]
        columns = {
            "assignedOlHex1": padded(self.column % width + 1.0, hexed),
            "assignedOlHex2": padded(self.column // width + 1.0, hexed),
            "bodyId": ids,
            "somaSide": padded(sides, ~sensory),
            "statusLabel": pa.array(status).dictionary_encode(),
            "superclass": padded(self.superclass),
            "type": padded(self.type, (self.type != "CB") | (random.random(count) < 0.94)),
            "rootSide": padded(sides, sensory),
            "somaLocation": pa.array(somas, pa.list_(pa.int64())),
            "status": pa.array(status, mask=random.random(count + extra) < 0.02),
        }
        return pa.table(columns).take(random.permutation(count + extra))
