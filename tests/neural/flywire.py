"""A made-up brain in the files that FlyWire Codex and Shiu et al. give out, with their headers and quirks."""

import csv
import gzip

import pyarrow as pa
import pyarrow.parquet

FIRST_ID = 720575940600000001
# Type, additional types, superclass, sub-class, predicted transmitter, and cells on each side.
KINDS = [
    ("R1-6", "L1", "sensory", "photo_receptor", "ACH", 2),
    ("R8", "", "sensory", "photo_receptor", "", 1),
    *((name, "", "optic", "lamina_monopolar", "GLUT", 1) for name in ("L1", "L2", "L3", "L5")),
    ("LC10a", "LC10", "visual_projection", "", "ACH", 8),
    ("LPLC2", "", "visual_projection", "", "ACH", 6),
    ("LC4", "", "visual_projection", "", "ACH", 4),
    ("LC9", "", "visual_projection", "", "ACH", 8),
    ("AOTU025", "", "central", "", "ACH", 2),
    ("LB3", "", "sensory", "sugar/water", "ACH", 2),
    ("CB0701", "", "motor", "", "ACH", 1),
    ("KCg-m", "", "central", "KCg", "ACH", 1),
    *((name, "", "central", "", "DA", 1) for name in ("PAM11", "PPL101")),
    *((name, "", "central", "", "GABA", 1) for name in ("MBON07", "MBON11")),
    ("DNp01", "Giant_Fiber, GF", "descending", "", "ACH", 1),
    ("DNp50", "MDN", "descending", "", "ACH", 1),
    *((name, "", "descending", "", "ACH", 1) for name in ("DNa02", "DNp09", "DNp20", "DNpe017")),
]
# From every cell of one type to every cell of another on its side.
PROJECTIONS = {
    ("R1-6", "L1"): 40,
    ("LC10a", "AOTU025"): 50,
    ("AOTU025", "DNa02"): 120,
    ("LPLC2", "DNp01"): 30,
    ("LC4", "DNp01"): 30,
    ("LC9", "DNp09"): 30,
    ("PAM11", "MBON07"): 9,
    ("MBON11", "DNp20"): 7,
    ("LB3", "CB0701"): 2,
}
CELLS = [
    {"id": FIRST_ID + 7 * number, "side": side, "kind": kind}
    for number, (kind, side) in enumerate(
        (kind, side) for kind in KINDS for side in ("left", "right") for _ in range(kind[-1])
    )
]


def edges(without=()):
    """`without` names the types that get no input."""
    return [
        (pre, post, PROJECTIONS[types])
        for pre in CELLS
        for post in CELLS
        if (types := (pre["kind"][0], post["kind"][0])) in PROJECTIONS
        and pre["side"] == post["side"]
        and types[1] not in without
    ]


def write(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def write_codex(folder, without=()):
    write(folder / "neurons.csv.gz", "root_id,group,nt_type", [(c["id"], "GNG", c["kind"][4]) for c in CELLS])
    write(
        folder / "consolidated_cell_types.csv.gz",
        "root_id,primary_type,additional_type(s)",
        [(cell["id"], *cell["kind"][:2]) for cell in CELLS],
    )
    write(
        folder / "classification.csv.gz",
        "root_id,super_class,sub_class,side",
        [(cell["id"], *cell["kind"][2:4], cell["side"]) for cell in CELLS],
    )
    rows = [
        (pre["id"], post["id"], neuropil, share, pre["kind"][4])
        for pre, post, synapses in edges(without)
        for neuropil, share in (("LO_L", synapses - 1), ("PVLP_L", 1))
    ]
    write(folder / "connections.csv.gz", "pre_root_id,post_root_id,neuropil,syn_count,nt_type", rows)
    return folder


def write_shiu(folder, release="783"):
    """Their rule: only GABA and glutamate inhibit."""
    write(folder / f"Completeness_{release}.csv", ",Completed", [(cell["id"], True) for cell in CELLS])
    rows = [
        {
            "Presynaptic_ID": pre["id"],
            "Postsynaptic_ID": post["id"],
            "Presynaptic_Index": CELLS.index(pre),
            "Postsynaptic_Index": CELLS.index(post),
            "Connectivity": synapses,
            "Excitatory": (sign := -1 if pre["kind"][4] in ("GABA", "GLUT") else 1),
            "Excitatory x Connectivity": sign * synapses,
        }
        for pre, post, synapses in edges()
    ]
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows), folder / f"Connectivity_{release}.parquet")
    return folder
