"""The names that columns go by in neuPrint, FlyWire Codex and plain tables."""

import re
from collections.abc import Mapping, Sequence

# When a table has several of these names, the earlier one wins.
NEURON_COLUMNS = {
    "id": ("bodyId", "root_id", "pt_root_id", "id", "neuron_id", "cell_id", "body", "skeleton_id", "skid"),
    "type": ("type", "primary_type", "cell_type"),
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
    "pre": ("body_pre", "bodyId_pre", "pre_root_id", "pre_pt_root_id", "pre", "pre_id", "source", "from"),
    "post": (
        "body_post",
        "bodyId_post",
        "post_root_id",
        "post_pt_root_id",
        "post",
        "post_id",
        "target",
        "to",
    ),
    "weight": ("weight", "syn_count", "synapses", "synapse_count", "count"),
}


def simplified(name: str) -> str:
    """Without case, punctuation, or the type that neuPrint's bulk files append after a colon."""
    name = {":START_ID": "pre", ":END_ID": "post"}.get(name.partition("(")[0], name)
    return re.sub(r"[\W_]", "", name.partition(":")[0].casefold())


def canonical(name: str) -> str:
    """What a column that a profile names is called in the table of cells."""
    return "root_side" if simplified(name) == "rootside" else simplified(name)


def recognise(
    names: Sequence[str], known: Mapping[str, Sequence[str]], chosen: Mapping[str, str]
) -> dict[str, int]:
    """The position of each known column among `names`. `chosen` is the profile's own choice."""
    simple = [simplified(name) for name in names]
    found = {}
    for column, spellings in known.items():
        for spelling in map(simplified, [chosen[column]] if column in chosen else spellings):
            if spelling in simple:
                found[column] = simple.index(spelling)
                break
    return found
