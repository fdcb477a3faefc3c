"""The table of neurons, and the populations that a profile picks from it."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from flyneural.connectome.columns import canonical
from flyneural.connectome.profile import Neurons, Population
from flyneural.connectome.progress import Progress
from flyneural.errors import BrainError
from flyneural.patterns import matching, near_matches

SIDES = {"l": "L", "left": "L", "lhs": "L", "r": "R", "right": "R", "rhs": "R"} | dict.fromkeys(
    ("m", "mid", "middle", "midline", "center", "centre"), "M"
)
TRANSMITTERS = {
    "ach": "acetylcholine",
    "glu": "glutamate",
    "glut": "glutamate",
    "ha": "histamine",
    "his": "histamine",
    "hist": "histamine",
    "da": "dopamine",
    "oa": "octopamine",
    "oct": "octopamine",
    "ser": "serotonin",
    "5ht": "serotonin",
    "5-ht": "serotonin",
}


@dataclass(frozen=True)
class Labels:
    """A column of text: its distinct names in order, the empty one first, and a code for each row."""

    names: tuple[str, ...]
    codes: NDArray[np.intp]

    @classmethod
    def coded(cls, names: list[str], codes: NDArray[np.integer[Any]]) -> "Labels":
        used = np.flatnonzero(np.bincount(codes, minlength=len(names)))
        distinct = sorted({"", *(names[code] for code in used)})
        position = {name: code for code, name in enumerate(distinct)}
        return cls(tuple(distinct), np.array([position.get(name, 0) for name in names], np.intp)[codes])

    @classmethod
    def of(cls, values: pa.Array | pa.ChunkedArray, column: str) -> "Labels":
        """Gives sides and transmitters the spelling that the model uses."""
        encoded = (
            pa.chunked_array(values.cast(pa.string()).fill_null("")).combine_chunks().dictionary_encode()
        )
        names = [spelled(column, name) for name in encoded.dictionary.to_pylist()]
        return cls.coded(names, encoded.indices.to_numpy())

    def take(self, rows: NDArray[np.integer[Any]]) -> "Labels":
        """Row -1 gives the empty name."""
        return Labels.coded(list(self.names), np.append(self.codes, 0)[rows])

    def matches(self, pattern: str) -> NDArray[np.bool_]:
        return np.isin(self.codes, matching(pattern, self.names))


def spelled(column: str, name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if column in ("side", "root_side"):
        return SIDES.get(name.casefold(), "")
    if column == "transmitter":
        return TRANSMITTERS.get(name.casefold(), name.casefold())
    return name


@dataclass(frozen=True)
class Cells:
    ids: NDArray[np.int64]
    labels: Mapping[str, Labels]
    positions: NDArray[np.float64]  # x, y, z; NaN when unknown
    hexes: NDArray[np.float64]  # the two coordinates of the eye column; NaN when unknown

    def take(self, rows: NDArray[np.intp]) -> "Cells":
        labels = {column: values.take(rows) for column, values in self.labels.items()}
        return replace(
            self, ids=self.ids[rows], labels=labels, positions=self.positions[rows], hexes=self.hexes[rows]
        )

    def text(self, column: str) -> Labels:
        """A column that a connectome may lack."""
        return self.labels.get(column, Labels(("",), np.zeros(len(self.ids), np.intp)))

    def named(self, column: str) -> Labels:
        """A column that the profile asked for."""
        if canonical(column) not in self.labels:
            raise BrainError(
                f"The profile uses the column {column!r}, which the neuron table lacks. "
                f"{near_matches(column, self.labels)} Add it, or name it under [columns]."
            )
        return self.labels[canonical(column)]

    def matches(self, population: Population) -> tuple[NDArray[np.bool_], list[str]]:
        """The cells that meet every condition, and a remark on each pattern that matches nothing."""
        chosen, remarks = np.ones(len(self.ids), bool), []
        for column, patterns in population.items():
            labels, allowed = self.named(column), np.zeros(len(self.ids), bool)
            for pattern in patterns:
                known = spelled(canonical(column), pattern)
                found = labels.matches(known or pattern)
                if not found.any():
                    remarks.append(f"no cell has {column} {pattern!r}. {near_matches(pattern, labels.names)}")
                allowed |= found
            chosen &= allowed
        return chosen, remarks

    def population(
        self, population: Population | None, role: str, progress: Progress, required: bool = True
    ) -> NDArray[np.intp]:
        if population is None:
            return np.zeros(0, np.intp)
        chosen, remarks = self.matches(population)
        if not chosen.any():
            remarks = remarks or ["no cell meets all of its conditions."]
            if required:
                raise BrainError(f"The profile's {role} is missing: {remarks[0]} Correct the profile.")
        for remark in remarks:
            progress.warn(f"In the profile's {role}, {remark}")
        return np.flatnonzero(chosen)

    def kept(self, rule: Neurons) -> "Cells":
        """The rows that are neurons, in the order of their ids."""
        keep = np.ones(len(self.ids), bool)
        for column in rule.require:
            keep &= self.named(column).codes > 0
        if rule.drop and all(canonical(column) in self.labels for column in rule.drop):
            keep &= ~self.matches(rule.drop)[0]
        rows = np.flatnonzero(keep)
        cells = self.take(rows[np.argsort(self.ids[rows], kind="stable")])
        if not len(rows):
            raise BrainError(
                "No row of the neuron table is a neuron. Check it, and [neurons] in the profile."
            )
        if len(repeated := cells.ids[1:][np.diff(cells.ids) == 0]):
            cure = "Did a spreadsheet round the ids?" if repeated[0] > 10**15 else "Keep one row for each."
            raise BrainError(f"The id {repeated[0]} is in the neuron table twice. {cure}")
        return cells
