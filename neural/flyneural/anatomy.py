"""Who the neurons are and where they sit: all that playback needs of a brain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.container import Arrays, Container, decode_ascending, encode_ascending
from flyneural.errors import BrainError
from flyneural.indices import Indices
from flyneural.labels import Labels, canonical, find, near_matches, near_values

FORMAT = Container(b"FLYCELLS", 1, "anatomy")
SIDES = ("", "L", "R", "M")
UNPLACED = 65535
ROLE_PREFIX = "role_"
NAMES = ("types", "superclasses", "transmitters")
CODES = ("type_codes", "superclass_codes", "transmitter_codes", "side_codes")

Patterns = str | Sequence[str]


@dataclass(frozen=True, eq=False, repr=False)
class Anatomy:
    """Arrays run over the neurons in the order of their ids. A code indexes its names; code 0 is unknown."""

    ids: NDArray[np.int64]
    types: tuple[str, ...]
    type_codes: NDArray[np.uint16]
    superclasses: tuple[str, ...]
    superclass_codes: NDArray[np.uint8]
    transmitters: tuple[str, ...]
    transmitter_codes: NDArray[np.uint8]
    side_codes: NDArray[np.uint8]
    positions: NDArray[np.float64]  # x, y, z of each soma; NaN when unplaced
    roles: Mapping[str, NDArray[np.uint32]]  # the neurons that play each role, ascending
    annotations: Mapping[str, Labels] = field(default_factory=dict)  # a brain has them, and playback does not

    sides = SIDES

    @property
    def placed(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.positions[:, 0])

    def describe(self, neuron: int) -> dict[str, str]:
        return {
            "id": str(self.ids[neuron]),
            "type": self.types[self.type_codes[neuron]],
            "superclass": self.superclasses[self.superclass_codes[neuron]],
            "transmitter": self.transmitters[self.transmitter_codes[neuron]],
            "side": SIDES[self.side_codes[neuron]],
        }

    @cached_property
    def columns(self) -> Mapping[str, Labels]:
        """Return all that cells can be selected by."""
        return {
            **self.annotations,
            "type": Labels(self.types, self.type_codes),
            "side": Labels(SIDES, self.side_codes),
            "superclass": Labels(self.superclasses, self.superclass_codes),
            "transmitter": Labels(self.transmitters, self.transmitter_codes),
        }

    def select(
        self,
        type: Patterns | None = None,
        side: Patterns | None = None,
        superclass: Patterns | None = None,
        where: Mapping[str, Patterns] | None = None,
    ) -> NDArray[np.intp]:
        """Return indices of the neurons that meet every condition. `*` in a name stands for any text."""
        chosen = np.ones(len(self.ids), bool)
        conditions = [("type", type), ("side", side), ("superclass", superclass), *(where or {}).items()]
        for column, patterns in conditions:
            if patterns is not None:
                chosen &= self._any_of(column, [patterns] if isinstance(patterns, str) else patterns)
        return Indices(np.flatnonzero(chosen))

    def _any_of(self, name: str, patterns: Sequence[str]) -> NDArray[np.bool_]:
        column, chosen = canonical(name), np.zeros(len(self.ids), bool)
        if column not in self.columns:
            raise BrainError(f"This brain has no column {name!r}. {near_matches(name, self.columns)}")
        for pattern in patterns:
            found = find(self.columns, column, pattern)
            if found is None:
                near = near_values(self.columns, column, pattern)
                raise BrainError(f"This brain has no {name} {pattern!r}. {near}")
            chosen |= found
        return chosen

    def encode(self) -> bytes:
        # Sixteen bits an axis are finer than any screen, and a power of two keeps the arithmetic exact.
        placed = self.positions[self.placed]
        origin = placed.min(axis=0) if len(placed) else np.zeros(3)
        extent = float((placed - origin).max(initial=0))
        step = float(np.ldexp(1.0, np.frexp(extent / (UNPLACED - 1))[1]))
        grid = np.nan_to_num(np.rint((self.positions - origin) / step), nan=UNPLACED)
        fields = {
            "neurons": len(self.ids),
            **{name: getattr(self, name) for name in NAMES},
            "sides": SIDES,
            "origin": origin.tolist(),
            "step": step,
        }
        arrays: Arrays = {
            "ids": np.frombuffer(encode_ascending(self.ids), np.uint8),
            **{name: getattr(self, name) for name in CODES},
            "positions": grid.astype(np.uint16),
            **{ROLE_PREFIX + role: neurons for role, neurons in self.roles.items()},
        }
        return FORMAT.pack(fields, arrays)


def decode_anatomy(data: bytes) -> Anatomy:
    fields, arrays = FORMAT.unpack(data)
    try:
        grid = arrays["positions"]
        labels: dict[str, Any] = {name: tuple(fields[name]) for name in NAMES}
        labels |= {name: arrays[name] for name in CODES}
        return Anatomy(
            ids=decode_ascending(arrays["ids"].tobytes()),
            **labels,
            positions=np.where(grid == UNPLACED, np.nan, grid * fields["step"] + fields["origin"]),
            roles={
                name.removeprefix(ROLE_PREFIX): Indices(neurons)
                for name, neurons in arrays.items()
                if name.startswith(ROLE_PREFIX)
            },
        )
    except (KeyError, ValueError, TypeError) as error:
        raise FORMAT.damaged() from error
