"""The table of neurons, and the populations that a profile picks from it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import Anatomy
from flyneural.connectome.graph import MOST_NEURONS
from flyneural.connectome.layouts import NEURON_COLUMNS
from flyneural.connectome.profile import Conditions, Neurons, Population, Profile
from flyneural.errors import BrainError, warn
from flyneural.labels import ALIASES, Labels, canonical, find, near_matches, near_values, spelled

ID_NAMES = frozenset(map(canonical, NEURON_COLUMNS["id"]))
NOT_NEURONS = [{"superclass": ["glia", "trachea", "not_a_neuron"]}]  # BANC lists these too


class Missing(BrainError):
    """The tables lack what a profile names."""


@dataclass(frozen=True)
class Cells:
    ids: NDArray[np.int64]
    labels: Mapping[str, Labels]
    positions: NDArray[np.float64]  # x, y, z; NaN when unknown
    hexes: NDArray[np.float64]  # the two coordinates of the eye column; NaN when unknown

    @classmethod
    def of(cls, anatomy: Anatomy) -> "Cells":
        """Return the cells of a brain that is already compiled."""
        return cls(anatomy.ids, anatomy.columns, anatomy.positions, np.full((len(anatomy.ids), 2), np.nan))

    def take(self, rows: NDArray[np.intp]) -> "Cells":
        labels = {column: values.take(rows) for column, values in self.labels.items()}
        return replace(
            self, ids=self.ids[rows], labels=labels, positions=self.positions[rows], hexes=self.hexes[rows]
        )

    def text(self, column: str) -> Labels:
        """Return a column, which is all unknown if the connectome lacks it."""
        return self.labels.get(column) or Labels.unknown(len(self.ids))

    def named(self, column: str) -> Labels:
        """Return a column that the profile asks for, or raise `Missing`."""
        if canonical(column) in self.labels:
            return self.labels[canonical(column)]
        if canonical(column) in ID_NAMES:
            return Labels(("", *map(str, self.ids.tolist())), np.arange(1, len(self.ids) + 1))
        raise Missing(
            f"The profile uses the column {column!r}, which the neuron table lacks. "
            f"{near_matches(column, self.labels)} Add it, or name it under [columns]."
        )

    def meeting(self, conditions: Conditions, remarks: list[str]) -> NDArray[np.bool_]:
        """Return the cells that meet every condition. Each pattern that matches nothing adds a remark."""
        chosen = np.ones(len(self.ids), bool)
        for name, patterns in conditions.items():
            column, allowed = canonical(name), np.zeros(len(self.ids), bool)
            columns = {**self.labels, column: self.named(name)}
            for pattern in patterns:
                found = find(columns, column, pattern)
                if found is not None and found.any():
                    allowed |= found
                else:
                    remarks.append(f"no cell has {name} {pattern!r}. {near_values(columns, column, pattern)}")
            chosen &= allowed
        return chosen

    def where_present(self, population: Population) -> NDArray[np.bool_]:
        """Match a rule that is about some connectomes only, so that a missing column or name is no fault."""
        chosen = np.zeros(len(self.ids), bool)
        for conditions in population:
            with suppress(Missing):
                chosen |= self.meeting(conditions, [])
        return chosen

    def population(self, population: Population | None, role: str, required: bool = True) -> NDArray[np.intp]:
        if population is None:
            return np.zeros(0, np.intp)
        chosen, remarks = np.zeros(len(self.ids), bool), list[str]()
        for conditions in population:
            chosen |= self.meeting(conditions, remarks)
        if not chosen.any() and (population or required):
            remarks = remarks or ["no cell meets all of its conditions."]
            if required:
                raise Missing(f"The profile's {role} is missing: {remarks[0]} Correct the profile.")
        for remark in remarks:
            warn(f"In the profile's {role}, {remark}")
        return np.flatnonzero(chosen)

    def corrected(self, profile: Profile) -> "Cells":
        """Return the cells with the profile's aliases and transmitters."""
        labels = dict(self.labels)
        for alias, population in profile.aliases.items():
            if (rows := self.where_present(population)).any():
                labels[ALIASES] = (labels.get(ALIASES) or self.text(ALIASES)).with_alias(alias, rows)
        for name, population in profile.transmitters.items():
            stated, name = labels.get("transmitter") or self.text("transmitter"), spelled("transmitter", name)
            if (wrong := self.where_present(population) & ~stated.matches(name)).any():
                labels["transmitter"] = stated.replaced(wrong, Labels(("", name), wrong.astype(np.intp)))
                types = ", ".join(self.text("type").take(np.flatnonzero(wrong)).names[1:6])
                warn(f"{wrong.sum():,} cells ({types}) were given the transmitter {name}.")
        return replace(self, labels=labels)

    def kept(self, rule: Neurons) -> "Cells":
        """Return the rows that are neurons, in the order of their ids."""
        keep = ~self.where_present(NOT_NEURONS if rule.drop is None else rule.drop)
        if rule.drop is None and not keep.all():
            warn(f"{np.count_nonzero(~keep):,} rows are glia or other cells than neurons, and were left out.")
        for column in rule.require:
            keep &= self.named(column).codes > 0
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


def neurons_of(table: Cells, profile: Profile) -> Cells:
    cells = table.kept(profile.neurons).corrected(profile)
    for noun, count, limit in (
        ("neurons", len(cells.ids), MOST_NEURONS),
        ("types", len(cells.text("type").names) - 1, 65_535),
        ("superclasses", len(cells.text("superclass").names) - 1, 255),
        ("transmitters", len(cells.text("transmitter").names) - 1, 255),
    ):
        if count > limit:
            raise BrainError(f"The neuron table has {count:,} {noun}, and the limit is {limit:,}.")
    return cells
