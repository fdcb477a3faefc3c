"""Naming cells, and what the wiring says about them."""

import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from flyneural import BrainError, Indices, Simulation, cell_types, find_cells, partners, paths
from flyneural.prepare import import_connectome
from tests.neural.flywire import CELLS, FIRST_ID
from tests.neural.networks import Network


def ids_of(*types, side=None):
    return [cell["id"] for cell in CELLS if cell["kind"][0] in types and side in (None, cell["side"])]


ONE, TWO = ids_of("DNa02")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("LPLC2, LC4,", ids_of("LPLC2", "LC4")),
        (["LC4", "LC4:L"], ids_of("LC4")),
        ("LC4 left,Left LC4,LC4_L,LC4 (l)", ids_of("LC4", side="left")),
        ("GF", ids_of("DNp01")),
        ("MN9:right", ids_of("CB0701", side="right")),
        ("LC*", ids_of("LC10a", "LC4", "LC9")),
        ("sub_class=sugar/water:L", ids_of("LB3", side="left")),
        ("superclass=central:transmitter=gaba", ids_of("MBON07", "MBON11")),
        (f"{TWO},{ONE}", [ONE, TWO]),
        (f"{ONE} {TWO}", [ONE, TWO]),
        (f"{ONE},LC9", [*ids_of("LC9"), ONE]),
        ([TWO, ONE], [ONE, TWO]),
        (["LC9", ONE], [*ids_of("LC9"), ONE]),
        (np.array([1, 0, 1]), [FIRST_ID, FIRST_ID + 7]),
    ],
)
def test_ways_to_name_cells(codex_brain, cells, expected):
    assert codex_brain.cells.ids[find_cells(codex_brain, cells)].tolist() == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("LPCL2", "no type or alias 'LPCL2' in .*\nNear matches: LPLC2"),
        ("sugar", "try: subclass=sugar/water"),
        (str(ONE + 1), f"is not in .* no known release.*\nIds change between releases.*{ONE} \\(DNa02\\)"),
        (f"{ONE}{TWO}", "Is a comma missing"),
        ("7.20576E+17", "7.20576E"),
        ("LC4:up", "L, R or M"),
        ("LC4:superclass=motor", "No cell meets all"),
        ("colour=red", "no column 'colour'"),
        (" , ", "names no cell"),
        ([], "names no cell"),
        ([ONE + 1], "Plain numbers are ids, and this brain lacks 1 of the 1"),
        (np.array([ONE, TWO], float), "rounded as floating-point"),
        (pa.array([ONE, None]), "are missing"),
        (pa.table({"id": [ONE]}), "Give its column of ids"),
        (np.array([True, False]), "list of ids"),
    ],
)
def test_a_wrong_name_says_what_is_near(codex_brain, cells, message):
    with pytest.raises(BrainError, match=message):
        find_cells(codex_brain, cells)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("ids.txt", f"{ONE}\n{TWO}", "utf-8"),
        ("ids.txt", f"# steering\r\n{ONE}, {TWO}  # both\r\n", "utf-8-sig"),
        ("ids.txt", f"root_id\r\n{ONE}\r\n{TWO}\r\n", "utf-16"),
        ("ids.json", f'["{ONE}", {TWO}]', "utf-8"),
        ("ids.csv", f"rank,Root ID,name\n1,{ONE},a\n2,{TWO},b\n", "utf-8"),
        ("ids.csv", f"name;flywire_id\r\nä;{ONE}\r\nb;{TWO}\r\n", "cp1252"),
    ],
)
def test_files_of_ids(codex_brain, tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert codex_brain.cells.ids[find_cells(codex_brain, tmp_path / name)].tolist() == [ONE, TWO]


def test_a_parquet_file_of_ids_and_text_that_is_never_a_file(codex_brain, tmp_path):
    pyarrow.parquet.write_table(pa.table({"flywire_id": [TWO, ONE, TWO]}), path := tmp_path / "ids.parquet")
    assert codex_brain.cells.ids[find_cells(codex_brain, path)].tolist() == [ONE, TWO]
    with pytest.raises(BrainError, match="no type or alias"):
        find_cells(codex_brain, str(path))


@pytest.mark.parametrize(
    ("text", "message"),
    [("title\n", "holds no id"), (f"{ONE}\nDNa02\n", "line 2: 'DNa02' is not an id"), ("7.2E+17\n", "7.2E")],
)
def test_bad_files_of_ids(codex_brain, tmp_path, text, message):
    (tmp_path / "ids.txt").write_text(text)
    with pytest.raises(BrainError, match=message):
        find_cells(codex_brain, tmp_path / "ids.txt")


def test_a_type_may_have_a_comma_in_its_name(tmp_path):
    network = Network()
    joined, alone, other = (network.add(name) for name in ("DLMn a, b", "DLMn a", "DVMn"))
    brain = network.compile(tmp_path)
    assert find_cells(brain, "DLMn a, b,DVMn").tolist() == [joined, other]
    assert find_cells(brain, "DLMn a,DVMn").tolist() == [alone, other]


@pytest.fixture(scope="module")
def cord(tmp_path_factory):
    """As in MANC, the ids 3 to 22 overlap the indices 0 to 19."""
    folder = tmp_path_factory.mktemp("cord")
    muscles = ["DLM a, b", "DLM a", "TTM:1", "TTM"]
    cells = {"id": range(3, 23), "type": [f"T{n // 4}" for n in range(20)], "muscle": muscles * 5}
    pd.DataFrame(cells).to_csv(folder / "cells.csv", index=False)
    pd.DataFrame({"pre": range(3, 22), "post": 22, "weight": 1}).to_csv(folder / "edges.csv", index=False)
    return import_connectome(folder / "cells.csv", folder / "edges.csv", data_dir=folder)


def ids_reached(brain, cells):
    """Return the ids that each public way of giving cells takes them for, once they agree."""
    simulation = Simulation(brain)
    simulation.poisson(cells, 500, seed=0)
    driven = np.flatnonzero(simulation.run(20).counts).tolist()
    assert driven == find_cells(brain, cells).tolist() == sorted(brain.edge_table(cells)["pre"].to_pylist())
    return brain.cells.ids[driven].tolist()


@pytest.mark.parametrize(
    "column",
    [
        *(list, tuple, set, np.array, np.uint32, np.float64, pd.Series, pd.Index, pa.array),
        lambda ids: pd.Series(ids, dtype="Int64"),
        lambda ids: pd.Series(ids, dtype=object, index=[7, 9]),
        lambda ids: pa.table({"id": ids})["id"],
    ],
)
def test_an_id_is_never_taken_for_an_index(cord, column):
    assert ids_reached(cord, column([7, 12])) == [7, 12]
    with pytest.raises(BrainError, match="Plain numbers are ids, and this brain lacks 1 of the 2"):
        find_cells(cord, column([1, 12]))


@pytest.mark.parametrize(
    "use",
    [
        lambda first, second: first.tolist() + list(second),
        lambda first, second: [first, second],
        lambda first, second: [first[0], first[1], *second],
        lambda first, second: np.concatenate([second, first]),
        lambda first, second: np.union1d(first, second),
        lambda first, second: np.random.default_rng(0).choice(np.append(first, second), 4, replace=False),
        lambda first, second: np.asarray(np.r_[first, second]),
        lambda first, second: Indices([4, 5, 8, 9]),
    ],
)
def test_what_select_gives_stays_indices(cord, use):
    assert ids_reached(cord, use(cord.select("T1")[:2], cord.select("T2")[:2])) == [7, 8, 11, 12]
    assert ids_reached(cord, cord.cells.ids[cord.select("T1")]) == [7, 8, 9, 10]


def test_indices_and_ids_do_not_mix(cord):
    with pytest.raises(BrainError, match="mix indices with plain numbers"):
        find_cells(cord, [*cord.select("T1"), 12])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("muscle=DLM a, b", [3, 7, 11, 15, 19]),
        ("T1:muscle=DLM a, b,T0:muscle=DLM a", [4, 7]),
        ("muscle=DLM a, b:type=T2, 4", [4, 11]),
        ("muscle=TTM:1", [5, 9, 13, 17, 21]),
    ],
)
def test_a_value_may_hold_a_comma_or_a_colon(cord, cells, expected):
    assert cord.cells.ids[find_cells(cord, cells)].tolist() == expected


def test_types_and_partners(codex_brain):
    many, few = cell_types(codex_brain, "GF:L,LC4")
    assert (many.type, many.left, many.right, many.transmitter) == ("LC4", 4, 4, "acetylcholine")
    assert (few.type, few.superclass, few.aliases) == ("DNp01", "descending", ["GF", "Giant_Fiber"])
    inputs, outputs = partners(codex_brain, "GF")
    assert [(one.type, one.cells, one.synapses, one.share, one.sign) for one in inputs] == [
        ("LPLC2", 12, 360, 0.6, 1),
        ("LC4", 8, 240, 0.4, 1),
    ]
    assert outputs == []
    signs = [partners(codex_brain, "PAM11", neuron_model=name)[1][0].sign for name in ("shiu", "flyorch")]
    assert signs == [1, 0]


def test_a_path_counts_the_synapses_on_it(codex_brain):
    (path,) = paths(codex_brain, "LC10a", "DNa02:L")
    assert (path.types, path.synapses, path.signs) == (["LC10a", "AOTU025", "DNa02"], [800, 240], [1, 1])
    assert path.strength == pytest.approx(1)
    assert paths(codex_brain, "LC10a", "DNa02", hops=1) == paths(codex_brain, "LC10a:R", "DNa02:L") == []


def test_paths_are_ranked_as_by_trying_every_chain(tangled):
    pre, post, synapses, _ = (column.to_numpy() for column in tangled.edge_table().columns)
    shares = np.zeros((tangled.info.neurons,) * 2)
    shares[pre, post] = synapses / np.bincount(post, synapses)[post]
    expected = Counter()
    for length in range(3):
        for between in itertools.product(("KCg", "middle", "other"), repeat=length):
            chain = ("input", *between, "output")
            hops = [shares[np.ix_(*map(tangled.select, pair))] for pair in itertools.pairwise(chain)]
            expected[chain] = np.linalg.multi_dot([np.ones(len(hops[0])), *hops]).mean()
    found = paths(tangled, "input", "output", top=8)
    assert [(tuple(one.types), pytest.approx(one.strength)) for one in found] == expected.most_common(8)
