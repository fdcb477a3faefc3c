"""A compiled connectome, and its file.

The file is the wiring, whose digest is the brain's hash, followed by notes. Notes move no spike, so a
release can add to them, and old runs, memories and checkpoints still find their brain.
"""

import hashlib
import mmap
import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flyneural.anatomy import Anatomy, Patterns, decode_anatomy
from flyneural.compartments import Compartments
from flyneural.connectome.graph import Graph
from flyneural.container import DIGEST_BYTES, Arrays, Container, intact
from flyneural.errors import BrainError
from flyneural.indices import indices_of
from flyneural.labels import Labels
from flyneural.model import CONSTANTS, LESSONS, NeuronModel, model_named
from flyneural.places import BRAIN_FILE, default_data_dir
from flyneural.reflexes import Reflexes
from flyneural.signs import delivered, polarities_of, usual_signs
from flyneural.upgrade import upgrade_notes

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT = Container(b"FLYBRAIN", 1, "brain")
NOTES = Container(b"FLYNOTES", 1, "brain")


@dataclass(frozen=True)
class BrainInfo:
    name: str
    label: str
    synthetic: bool
    neurons: int
    edges: int
    synapses: int
    positioned: int
    sha256: str
    weight_scale: float = 1.0
    """Every synapse has this multiple of Shiu et al.'s weight, unless an experiment asks for another."""


@dataclass(frozen=True)
class Notes:
    annotations: Mapping[str, Labels] = field(default_factory=dict)
    reflexes: Reflexes | None = None
    compartments: Compartments | None = None

    def encode(self) -> bytes:
        parts = {"reflexes": self.reflexes, "compartments": self.compartments}
        fields = {
            "names": {column: labels.names for column, labels in self.annotations.items()},
            **{name: part and part.encode().decode() for name, part in parts.items()},
        }
        codes = {
            column: labels.codes.astype(np.min_scalar_type(len(labels.names)))
            for column, labels in self.annotations.items()
        }
        return NOTES.pack(fields, codes)

    @classmethod
    def decode(cls, data: bytes, anatomy: bytes) -> "Notes":
        stored, codes = NOTES.view(data) if data else ({}, {})
        fields = upgrade_notes(stored, anatomy)
        return cls(
            {column: Labels(tuple(names), codes[column]) for column, names in fields["names"].items()},
            fields["reflexes"] and Reflexes.decode(fields["reflexes"]),
            fields["compartments"] and Compartments.decode(fields["compartments"]),
        )


class Brain:
    """A brain is read-only, so any number of simulations can share one.

    Callers name a neuron by its index in the order of ids. The graph in `arrays` names it by its *place*,
    an order that keeps the cells of one side and type together: `order[place]` is the index.
    """

    def __init__(
        self, fields: Mapping[str, Any], arrays: Arrays, sha256: str | None = None, notes: Notes | None = None
    ) -> None:
        if sha256 is None:
            *_, digest = FORMAT.pieces(fields, arrays)
            sha256 = digest.hex()
        self.fields = fields
        self.arrays = arrays
        self.notes = notes or Notes()
        self.reflexes = self.notes.reflexes
        self.graph = Graph(*(arrays[name] for name in Graph._fields))
        self.info = BrainInfo(**fields, sha256=sha256)

    def __repr__(self) -> str:
        return f"<Brain: {self.info.label}, {self.info.neurons:,} neurons>"

    def anatomy(self) -> bytes:
        """Return the bytes that `decode_anatomy` reads."""
        return self.arrays["anatomy"].tobytes()

    @cached_property
    def cells(self) -> Anatomy:
        return replace(decode_anatomy(self.anatomy()), annotations=self.notes.annotations)

    @property
    def compartments(self) -> Compartments | None:
        """Return the compartments, or None unless there is one for reward and one for punishment."""
        found = self.notes.compartments
        return found if found and all(map(found.outputs, LESSONS)) else None

    @property
    def lacks(self) -> list[str]:
        """Return the parts that its profile did not give it, out of eye, readout and reflexes."""
        roles = self.cells.roles
        parts = {"eye": len(roles["eye"]), "readout": len(roles["gate"]), "reflexes": self.reflexes}
        return [name for name, present in parts.items() if not present]

    def with_notes(self, notes: Notes) -> "Brain":
        return Brain(self.fields, self.arrays, self.info.sha256, notes)

    @cached_property
    def places(self) -> NDArray[np.uint32]:
        """Return the place of each neuron."""
        places = np.empty(self.info.neurons, np.uint32)
        places[self.arrays["order"]] = np.arange(self.info.neurons)
        return places

    @cached_property
    def declared(self) -> NDArray[np.bool_]:
        """Mark the places whose sign came from a profile or from the edges, and so holds in every model."""
        declared: NDArray[np.bool_] = self.arrays["signs"] != usual_signs(self._transmitters)
        if "declared" in self.arrays:  # those that a profile gave the sign of their transmitter
            declared[self.arrays["declared"]] = True
        return declared

    @cached_property
    def _transmitters(self) -> Labels:
        return Labels(self.cells.transmitters, self.cells.transmitter_codes.take(self.arrays["order"]))

    def polarities(self, model: NeuronModel) -> NDArray[np.int8]:
        """Return what the edges of each place do in this model."""
        return polarities_of(self._transmitters, self.arrays["signs"], self.declared, model)

    def select(
        self,
        type: Patterns | None = None,
        side: Patterns | None = None,
        superclass: Patterns | None = None,
        where: Mapping[str, Patterns] | None = None,
    ) -> NDArray[np.intp]:
        """Return indices of the neurons that meet every condition. `*` in a name stands for any text."""
        return self.cells.select(type, side, superclass, where)

    def locate(self, cells: ArrayLike) -> NDArray[np.uint32]:
        """Return the places of neurons that a caller gave as ids, or as `Indices`."""
        return self.places[indices_of(cells, self.cells.ids)]

    def edge_table(self, sources: ArrayLike | None = None, neuron_model: str = "flyorch") -> "pa.Table":
        """Return the edges that leave `sources` (default: all), with the sign that a model simulates."""
        import pyarrow as pa

        order = self.arrays["order"]
        pre, post, weights = self.graph.leaving(self.places if sources is None else self.locate(sources))
        sign = np.sign(delivered(self.polarities(model_named(neuron_model))[pre], weights)).astype(np.int8)
        columns = {"pre": order[pre], "post": order[post], "synapses": np.abs(weights), "sign": sign}
        return pa.table(columns, metadata={"neuron_model": neuron_model})

    def scaled(self, weight_scale: float) -> "Brain":
        """Return a brain in memory with the same wiring, and this weight scale in place of its own."""
        CONSTANTS["weight_scale"].checked("weight_scale", weight_scale)
        if weight_scale == self.info.weight_scale:
            return self
        fields = {name: value for name, value in self.fields.items() if name != "weight_scale"}
        fields["label"] = self.unscaled_label
        if weight_scale != 1:  # at 1, the hash is that of a brain from before there were scales
            label = f"{self.unscaled_label}, weight scale {weight_scale:g}"
            fields |= {"label": label, "weight_scale": float(weight_scale)}
        return Brain(fields, self.arrays, notes=self.notes)

    @property
    def unscaled_label(self) -> str:
        return self.info.label.replace(f", weight scale {self.info.weight_scale:g}", "")

    def shuffled(self, seed: int) -> "Brain":
        """Return a brain in memory with the same cells, degrees and signs, and randomly exchanged targets."""
        from flyneural.connectome.shuffle import shuffle

        fields = {
            **self.fields,
            "name": f"{self.info.name}-shuffled-{seed}",
            "label": f"{self.info.label}, wiring shuffled with seed {seed}",
        }
        return Brain(fields, shuffle(self.arrays, self.cells.roles, seed), notes=self.notes)


def load_brain(data_dir: Path | str | None = None) -> Brain:
    """Check every byte of the prepared brain and map it, so that processes share one copy."""
    folder = default_data_dir() if data_dir is None else Path(data_dir)
    command = "flyorch prepare" + ("" if data_dir is None else f" --data-dir {shlex.quote(str(folder))}")
    if not (folder / BRAIN_FILE).is_file():
        raise BrainError(
            f"No brain is prepared in {folder}. Run `{command}` to download MaleCNS, "
            "or add --standin for a synthetic brain."
        )
    with (folder / BRAIN_FILE).open("rb") as file:
        digest, notes = _checked(file)
        if digest is None:
            raise BrainError(
                f"The brain in {folder} is corrupt: its checksum does not match. "
                f"Run `{command}` again, with the options that made it."
            )
        fields, arrays = FORMAT.view(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return Brain(fields, arrays, digest.hex(), Notes.decode(notes, arrays["anatomy"].tobytes()))


def _checked(file: BinaryIO) -> tuple[bytes | None, bytes]:
    """Return the wiring's digest, or None if any part of the file is damaged, and the bytes of the notes."""
    try:
        left = FORMAT.length(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)) - DIGEST_BYTES
    except (BrainError, ValueError):
        left = os.fstat(file.fileno()).st_size - DIGEST_BYTES  # an intact file of a later version says so
    # Reading in pieces, and not through the map, keeps the edges that never fire out of our memory.
    digest = hashlib.sha256()
    while left > 0 and (piece := file.read(min(left, 1 << 16))):
        digest.update(piece)
        left -= len(piece)
    stated, notes = file.read(DIGEST_BYTES), file.read()
    whole = stated == digest.digest() and (not notes or intact(notes))
    return stated if whole else None, notes


def save_brain(brain: Brain, data_dir: Path) -> None:
    """The file appears whole or not at all. The caller holds the folder's lock."""
    unfinished = data_dir / f"{BRAIN_FILE}.part"
    try:
        with unfinished.open("wb") as file:
            file.writelines(FORMAT.pieces(brain.fields, brain.arrays))
            file.write(brain.notes.encode())
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(data_dir / BRAIN_FILE)
    finally:
        unfinished.unlink(missing_ok=True)
