"""The names that files and columns go by in neuPrint, FlyWire Codex, Shiu et al.'s and plain tables."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from flyneural.errors import BrainError
from flyneural.labels import ALIASES, VERIFIED, simplified

# When a table has several of these names, the earlier one wins.
NEURON_COLUMNS = {
    "id": (
        "banc_888_id", "bodyId", "root_id", "pt_root_id", "id", "neuron_id", "cell_id", "body", "skeleton_id",
        "skid",
    ),
    "type": ("type", "primary_type", "Primary Cell Type", "cell_type"),
    ALIASES: ("additional_type(s)", "Alternative Cell Type(s)", "aliases", "alias", "hemibrain_type"),
    "superclass": ("superclass",),
    "side": ("somaSide", "side", "hemisphere"),
    "root_side": ("rootSide",),
    "transmitter": (
        "consensusNt", "transmitter", "neurotransmitter", "nt_type", "nt", "top_nt", "predictedNt",
        "Predicted NT type", "neurotransmitter_predicted", "predicted_neurotransmitter",
    ),
    VERIFIED: ("Verified NT type", "neurotransmitter_verified"),
    "position": ("somaLocation", "soma_position", "position"),
    "x": ("soma_x", "x", "pos_x"),
    "y": ("soma_y", "y", "pos_y"),
    "z": ("soma_z", "z", "pos_z"),
    "hex1": ("assignedOlHex1", "hex1"),
    "hex2": ("assignedOlHex2", "hex2"),
}  # fmt: skip
EDGE_COLUMNS = {
    "pre": (
        "body_pre", "bodyId_pre", "pre_root_id", "pre_pt_root_id", "pre", "pre_id", "source", "from",
        "Presynaptic_ID",
    ),
    "post": (
        "body_post", "bodyId_post", "post_root_id", "post_pt_root_id", "post", "post_id", "target", "to",
        "Postsynaptic_ID",
    ),
    "weight": ("weight", "syn_count", "synapses", "synapse_count", "count", "Connectivity"),
    "sign": ("Excitatory", "sign"),
}  # fmt: skip
# What pandas calls the column that had no name, once the table has been through it again.
UNNAMED = ("", "Unnamed: 0", "__index_level_0__")

TABLE = re.compile(r"(.+?)(?: ?\(\d+\))?\.(?:(?:csv|tsv|txt)(?:\.gz)?|parquet|feather)", re.IGNORECASE)
EDGES = re.compile(r"connections(_\w+)?|(\w+_)?connectivity(_\w+)?|edges")
SHIU_NEURONS = re.compile(r"(\w+_)?completeness(_\w+)?")
# Where several have a column, the earlier one's is used: older classifications have older types.
CODEX_NEURONS = ("neurons", "consolidated_cell_types", "classification", "coordinates")
WANTED = (
    "From FlyWire Codex (codex.flywire.ai/api/download), get neurons, classification, "
    "consolidated_cell_types and connections; from Shiu et al., Completeness_783 and Connectivity_783. "
    "For BANC or MaleCNS on Codex, get neurons and connections_princeton."
)


def recognise(
    names: Sequence[str], known: Mapping[str, Sequence[str]], chosen: Mapping[str, str]
) -> dict[str, int]:
    """Return the position of each known column among `names`. `chosen` is the profile's own choice."""
    simple = [simplified(name) for name in names]
    found = {}
    for column, spellings in known.items():
        for spelling in map(simplified, [chosen[column]] if column in chosen else spellings):
            if spelling in simple:
                found[column] = simple.index(spelling)
                break
    return found


def unnamed_column(names: Sequence[str]) -> int | None:
    """Return the position of a table's index, which holds the ids where no column is named for them."""
    if not any(name not in UNNAMED for name in names):
        return None
    return next((at for at, name in enumerate(names) if name in UNNAMED and (name or not at)), None)


def find_tables(folder: Path, edges: Path | None) -> tuple[list[Path], Path]:
    """Return the tables of neurons, the one that lists them first, and the table of edges."""
    if not folder.is_dir():
        raise BrainError(f"{folder} is not a folder. Give --from the folder that holds the tables.")
    tables: dict[str, Path] = {}
    for path in sorted(folder.iterdir(), key=lambda path: (len(path.name), path.name)):
        if (match := TABLE.fullmatch(path.name)) and path.is_file():
            tables.setdefault(match[1].casefold(), path)
    edges = edges or _only_edges(folder, tables)
    annotations = [tables[name] for name in CODEX_NEURONS if name in tables]
    lists = [name for name in tables if SHIU_NEURONS.fullmatch(name)]
    if lists and ("connectivity" in edges.name.casefold() or "neurons" not in tables):
        partner = edges.name.casefold().replace("connectivity", "completeness")
        paired = [name for name in lists if partner.startswith(name)] or lists
        return [tables[paired[0]], *annotations], edges
    if "neurons" not in tables:
        raise BrainError(f"{folder} has no table that lists the neurons. {WANTED}")
    return annotations, edges


def _only_edges(folder: Path, tables: dict[str, Path]) -> Path:
    found = [path for name, path in tables.items() if EDGES.fullmatch(name)]
    if not found:
        raise BrainError(f"{folder} has no table of connections. {WANTED}")
    if len(found) > 1:
        names = ", ".join(path.name for path in found)
        raise BrainError(f"{folder} has several tables of connections: {names}. Choose one with --edges.")
    return found[0]
