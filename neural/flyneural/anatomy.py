"""Who the neurons are and where they sit: all that playback needs of a brain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flyneural.container import Arrays, Container
from flyneural.errors import BrainError
from flyneural.patterns import matching, near_matches
from flyneural.varints import decode_ascending, encode_ascending

FORMAT = Container(b"FLYCELLS", 1, "anatomy")
SIDES = ("", "L", "R", "M")
UNPLACED = 65535
ROLE_PREFIX = "role_"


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

    def select(
        self,
        type: str | Sequence[str] | None = None,
        side: str | Sequence[str] | None = None,
        superclass: str | Sequence[str] | None = None,
    ) -> NDArray[np.intp]:
        """Indices of the neurons that meet every condition. `*` in a name stands for any text."""
        chosen = np.ones(len(self.ids), bool)
        for noun, patterns, names, codes in (
            ("type", type, self.types, self.type_codes),
            ("side", side, SIDES, self.side_codes),
            ("superclass", superclass, self.superclasses, self.superclass_codes),
        ):
            if patterns is None:
                continue
            wanted = np.zeros(len(names), bool)
            for pattern in [patterns] if isinstance(patterns, str) else patterns:
                found = matching(pattern, names)
                if not found:
                    raise BrainError(f"This brain has no {noun} {pattern!r}. {near_matches(pattern, names)}")
                wanted[found] = True
            chosen &= wanted[codes]
        return np.flatnonzero(chosen)

    def encode(self) -> bytes:
        # Sixteen bits an axis are finer than any screen, and a power of two keeps the arithmetic exact.
        placed = self.positions[self.placed]
        origin = placed.min(axis=0) if len(placed) else np.zeros(3)
        extent = float((placed - origin).max(initial=0))
        step = float(np.ldexp(1.0, np.frexp(extent / (UNPLACED - 1))[1]))
        grid = np.nan_to_num(np.rint((self.positions - origin) / step), nan=UNPLACED)
        fields = {
            "neurons": len(self.ids),
            "types": self.types,
            "superclasses": self.superclasses,
            "transmitters": self.transmitters,
            "sides": SIDES,
            "origin": origin.tolist(),
            "step": step,
        }
        arrays: Arrays = {
            "ids": np.frombuffer(encode_ascending(self.ids), np.uint8),
            "type_codes": self.type_codes,
            "superclass_codes": self.superclass_codes,
            "transmitter_codes": self.transmitter_codes,
            "side_codes": self.side_codes,
            "positions": grid.astype(np.uint16),
            **{ROLE_PREFIX + role: neurons for role, neurons in self.roles.items()},
        }
        return FORMAT.pack(fields, arrays)


def decode_anatomy(data: bytes) -> Anatomy:
    fields, arrays = FORMAT.unpack(data)
    try:
        grid = arrays["positions"]
        return Anatomy(
            ids=decode_ascending(arrays["ids"].tobytes()),
            types=tuple(fields["types"]),
            type_codes=arrays["type_codes"],
            superclasses=tuple(fields["superclasses"]),
            superclass_codes=arrays["superclass_codes"],
            transmitters=tuple(fields["transmitters"]),
            transmitter_codes=arrays["transmitter_codes"],
            side_codes=arrays["side_codes"],
            positions=np.where(grid == UNPLACED, np.nan, grid * fields["step"] + fields["origin"]),
            roles={
                name.removeprefix(ROLE_PREFIX): neurons
                for name, neurons in arrays.items()
                if name.startswith(ROLE_PREFIX)
            },
        )
    except (KeyError, ValueError, TypeError) as error:
        raise FORMAT.damaged() from error
