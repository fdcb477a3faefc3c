"""The names that columns go by in neuPrint, FlyWire Codex, the tables of Shiu et al. and plain ones."""

from collections.abc import Mapping, Sequence

from flyneural.labels import ALIASES, simplified

# When a table has several of these names, the earlier one wins.
NEURON_COLUMNS = {
    "id": ("bodyId", "root_id", "pt_root_id", "id", "neuron_id", "cell_id", "body", "skeleton_id", "skid"),
    "type": ("type", "primary_type", "cell_type"),
    ALIASES: ("additional_type(s)", "aliases", "alias", "hemibrain_type"),
    "superclass": ("superclass",),
    "side": ("somaSide", "side", "hemisphere"),
    "root_side": ("rootSide",),
    "transmitter": (
        "consensusNt",
        "transmitter",
        "neurotransmitter",
        "nt_type",
        "nt",
        "top_nt",
        "predictedNt",
    ),
    "position": ("somaLocation", "soma_position", "position"),
    "x": ("soma_x", "x", "pos_x"),
    "y": ("soma_y", "y", "pos_y"),
    "z": ("soma_z", "z", "pos_z"),
    "hex1": ("assignedOlHex1", "hex1"),
    "hex2": ("assignedOlHex2", "hex2"),
}
EDGE_COLUMNS = {
    "pre": (
        "body_pre",
        "bodyId_pre",
        "pre_root_id",
        "pre_pt_root_id",
        "pre",
        "pre_id",
        "source",
        "from",
        "Presynaptic_ID",
    ),
    "post": (
        "body_post",
        "bodyId_post",
        "post_root_id",
        "post_pt_root_id",
        "post",
        "post_id",
        "target",
        "to",
        "Postsynaptic_ID",
    ),
    "weight": ("weight", "syn_count", "synapses", "synapse_count", "count", "Connectivity"),
    "sign": ("Excitatory", "sign"),
}
# What pandas calls the column that had no name, once the table has been through it again.
UNNAMED = ("", "Unnamed: 0", "__index_level_0__")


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
