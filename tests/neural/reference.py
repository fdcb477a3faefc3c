"""The model, transcribed as plainly as possible: every neuron at every step, in double precision.

It reads the release's tables itself and shares no code with flyneural.
"""

from collections import Counter, defaultdict
from math import exp, floor, isnan, sqrt

import numpy as np
from scipy.linalg import expm

A, B, C = exp(-0.1 / 20), exp(-0.1 / 5), exp(-0.1 / 200)
TEACHERS = {"MBON07": "PAM11", "MBON11": "PPL101"}
# (u, w, signal) after 10 ms, from their values before.
LEARNING = expm(0.01 * np.array([[-1 / 1800, 0, 0.001], [1 / 0.05, -1 / 0.05, 0], [0, 0, 0]]))
TIE = 1e-3  # mV


class Reference:
    def __init__(self, annotations, transmitters, weights, learning=False):
        """The three tables as lists of rows."""
        kept = [row for row in annotations if row["superclass"] and row["status"] != "Glia"]
        self.rows = sorted(kept, key=lambda row: row["bodyId"])
        self.types = np.array([row["type"] or "" for row in self.rows])
        index = {row["bodyId"]: number for number, row in enumerate(self.rows)}
        transmitter = {index.get(row["body"]): row["consensus_nt"] for row in transmitters}
        self.edges = [
            (index[row["body_pre"]], index[row["body_post"]], row["weight"])
            for row in weights
            if row["body_pre"] in index and row["body_post"] in index
        ]
        self.pre, self.post, self.synapses = np.array(self.edges).T
        self.sign = np.array([self.sign_of(pre, post, transmitter.get(pre)) for pre, post, _ in self.edges])
        self.leaving = [np.flatnonzero(self.pre == neuron) for neuron in range(len(self.rows))]
        self.kenyon = np.char.startswith(self.types, "KC")
        self.eye = self.map_eye()
        self.plastic = np.flatnonzero(self.kenyon[self.pre] & np.isin(self.types[self.post], list(TEACHERS)))
        self.shares = np.array([self.shares_of(target) for target in self.post[self.plastic]])

        count = len(self.rows)
        self.learning = learning
        self.rest = np.where(self.kenyon, -60.0, -52.0)
        self.v = self.rest.copy()
        self.g, self.a, self.seen, self.current = np.zeros((4, count))
        self.silenced, self.last_spike = np.zeros(count, bool), np.full(count, -100)
        self.u, self.w, self.source_trace, self.teacher_trace = np.zeros((4, len(self.plastic)))
        self.fired, self.ties = [], 0

    def sign_of(self, pre, post, transmitter):
        if transmitter in ("dopamine", "octopamine", "serotonin"):
            return 0
        if self.types[pre].startswith("R8") and self.types[post] == "aMe12":
            return 1
        return -1 if transmitter in ("gaba", "glutamate", "histamine") else 1

    def shares_of(self, target):
        onto = (self.post == target) & (self.types[self.pre] == TEACHERS[self.types[target]])
        synapses = np.bincount(self.pre[onto], self.synapses[onto], len(self.rows))
        return synapses / max(1, synapses.sum())

    def map_eye(self):
        votes = defaultdict(Counter)
        for pre, post, synapses in self.edges:
            column = (self.rows[post]["assignedOlHex1"], self.rows[post]["assignedOlHex2"])
            if None in column or isnan(sum(column)):
                continue
            outer = self.types[pre] == "R1-R6" and self.types[post] in ("L1", "L2", "L3")
            if outer or self.types[pre] in ("R8p", "R8y"):
                votes[pre][column] += synapses
        points = {}
        for receptor, columns in votes.items():
            first, second = min(columns, key=lambda column, columns=columns: (-columns[column], column))
            points[receptor] = np.array([first - second / 2, second * sqrt(3) / 2])
        pixels = {}
        for side in "LR":
            own = {cell: point for cell, point in points.items() if self.rows[cell]["rootSide"] == side}
            outer = np.array([point for cell, point in own.items() if self.types[cell] == "R1-R6"])
            for cell, point in own.items():
                x, y = (point - outer.min(axis=0)) / (outer.max(axis=0) - outer.min(axis=0))
                u, v = np.clip([0.6 * x if side == "L" else 0.4 + 0.6 * (1 - x), 1 - y], 0, 1)
                pixels[cell] = floor(179 * v), floor(319 * u)
        return pixels

    def light(self, frame):
        level = frame / 255
        linear = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
        sensitivity = {"R1-R6": (0.2126, 0.7152, 0.0722), "R8p": (0, 0, 1), "R8y": (0, 1, 0)}
        light = np.zeros(len(self.rows))
        for cell, pixel in self.eye.items():
            light[cell] = linear[pixel] @ sensitivity[self.types[cell]]
        return light

    def run(self, milliseconds, frame, teacher=None, rival=None):
        """Gives the (step, neuron) of each spike, and every voltage after every step.

        Single and double precision may round a voltage within TIE of the threshold to either side. There,
        and only there, the spikes of a `rival` decide, so that one such tie does not end a comparison.
        """
        light, start, voltages = self.light(frame), len(self.fired), []
        for _ in range(milliseconds // 10):
            self.seen += (1 - exp(-1)) * (light - self.seen)
            drive = 30 * self.seen / (0.02 + self.seen) + self.current
            drive += 12 * np.isin(self.types, ["L1", "L2", "L3", "L5"])
            drive += 20 * (self.types == {"reward": "PAM11", "punishment": "PPL101", None: "-"}[teacher])
            gain = np.ones(len(self.edges))
            gain[self.plastic] += self.w
            millivolts = 0.275 * self.synapses * self.sign * gain
            for _ in range(100):
                self.step(drive, millivolts, rival, len(self.fired) - start)
                voltages.append(self.v.copy())
            if self.learning:
                self.learn(100 * np.bincount(np.concatenate(self.fired[-100:]), minlength=len(self.rows)))
        spikes = [(step, int(cell)) for step, cells in enumerate(self.fired[start:]) for cell in cells]
        return spikes, np.array(voltages)

    def step(self, drive, millivolts, rival, step):
        now = len(self.fired)
        free = now - self.last_spike > 21
        v = self.rest + (self.v - self.rest) * A + drive * (1 - A) + self.g * (A - B) / 3
        v -= self.a * (200 / 180) * (C - A)
        self.v, self.g, self.a = np.where(free, v, self.v), np.where(free, self.g * B, self.g), self.a * C

        over = self.v > -45
        if rival is not None:
            for cell in np.flatnonzero(abs(self.v + 45) < TIE):
                self.ties += over[cell] != ((step, cell) in rival)
                over[cell] = (step, cell) in rival
        spiking = np.flatnonzero(over & free & ~self.silenced)
        self.fired.append(spiking)

        if now >= 18 and len(self.fired[now - 18]):
            edges = np.concatenate([self.leaving[cell] for cell in self.fired[now - 18]])
            self.g += free * np.bincount(self.post[edges], millivolts[edges], len(free))

        self.v[spiking], self.g[spiking], self.last_spike[spiking] = self.rest[spiking], 0, now
        self.a[spiking] += 8 * self.kenyon[spiking]

    def learn(self, rates):
        k, d = rates[self.pre[self.plastic]], self.shares @ rates
        k_middle = k + (self.source_trace - k) * exp(-0.005)
        d_middle = d + (self.teacher_trace - d) * exp(-0.005)
        self.source_trace = k + (self.source_trace - k) * exp(-0.01)
        self.teacher_trace = d + (self.teacher_trace - d) * exp(-0.01)
        self.u, w, _ = LEARNING @ [self.u, self.w, k * d_middle - d * k_middle]
        self.w = w.clip(-0.9, 1)
