"""Any connectome, in the forms that people have it in."""

import gzip
import io
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
from pyarrow import feather

from flyneural import BrainError, Simulation
from flyneural.connectome import graph, importer, tables
from flyneural.connectome.profile import read_profile
from flyneural.prepare import import_connectome
from flyneural.progress import ignore_stage
from flyneural.text import encoding_of
from tests.neural.networks import BLACK

IDS = [720575940611111113, 720575940621039145, 720575940621039277, 720575940622222229, 720575940633333337]
NEURONS = f"""root_id,cell_type,side,nt_type,x,y,z
{IDS[1]},eye,left,ACH,10.5,20,30
{IDS[2]},eye,right,ACH,-10.5,20,30
{IDS[0]},out,left,GABA,1200,2.25,3
{IDS[3]},out,right,DA,4,5,6
{IDS[4]},"Mü a, b",center,,,,
"""
EDGES = f"""pre_root_id,post_root_id,neuropil,syn_count
{IDS[1]},{IDS[0]},AL_L,120
{IDS[2]},{IDS[3]},AL_R,1500
{IDS[1]},{IDS[0]},AL_R,30
{IDS[0]},{IDS[4]},GNG,200
{IDS[3]},{IDS[3]},GNG,7
"""
PROFILE = """name = "tiny"
eye.receptors = [{ cells = "eye" }]
readout = { cells = "out", gate = "Mü a, b" }
"""


@pytest.fixture
def imported(tmp_path):
    def run(neurons=NEURONS, edges=EDGES, profile=PROFILE, more=()):
        paths = []
        for number, content in enumerate((profile, edges, neurons, *more)):
            paths.append(tmp_path / f"file{number}")
            paths[-1].write_bytes(content.encode() if isinstance(content, str) else content)
        return import_connectome(paths[2:], paths[1], paths[0], tmp_path / "brain")

    return run


def binary(write):
    def convert(text):
        output = io.BytesIO()
        write(pyarrow.csv.read_csv(io.BytesIO(text.encode())), output)
        return output.getvalue()

    return convert


def delimited(delimiter):
    return lambda text: text.replace(",", delimiter).replace(f"a{delimiter} b", "a, b")


def each_line(change):
    return lambda text: "".join(f"{change(line)}\n" for line in text.splitlines())


def header(change):
    return lambda text: change(text.partition("\n")[0]) + text[text.index("\n") :]


FORMS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "parquet": binary(pyarrow.parquet.write_table),
    "feather": binary(feather.write_feather),
    "tabs": delimited("\t"),
    "semicolons and decimal commas": lambda text: delimited(";")(text).replace(".", ","),
    "excel's hint": lambda text: "sep=;\n" + delimited(";")(text),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: delimited("\t")(text).encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "decomposed accents": lambda text: text.replace("ü", "u\u0308"),
    "title": lambda text: f"Cells by id, from the lab\n\n{text}",
    "other case": header(lambda line: line.title().replace("_", " ")),
    "blank rows": lambda text: text.replace("\n", "\n\n,,,\n   \n"),
    "spaces": lambda text: text.replace(",", ", ").replace("a,  b", "a, b"),
    "short rows": each_line(lambda line: line.rstrip(",")),
    "trailing commas": each_line(lambda line: f"{line},,"),
    "ids kept as text": lambda text: text.replace("72057", "'72057"),
    "counts as decimals": lambda text: text.replace(",120\n", ",120.0\n").replace("1500", "1.5E+03"),
    "other order": lambda text: "\n".join([text.splitlines()[0], *text.splitlines()[:0:-1]]),
    "neuprint": header(
        lambda line: (
            line.replace("pre_root_id,post_root_id,neuropil,syn_count", "bodyId_pre,bodyId_post,roi,weight")
        ).replace("root_id,cell_type,side,nt_type", "bodyId,type,somaSide,consensusNt")
    ),
}


def test_ids_stay_exact_and_repeated_pairs_are_summed(imported):
    brain = imported()
    assert brain.cells.ids.tolist() == IDS
    assert brain.edge_table().to_pydict() == {
        "pre": [0, 1, 2, 3],
        "post": [4, 0, 3, 3],
        "synapses": [200, 150, 1500, 7],
        "sign": [-1, 1, 1, 0],
    }
    assert brain.cells.describe(4)["side"] == "M"
    assert brain.cells.positions[0].tolist() == [1200, 2.25, 3]
    assert (brain.info.name, brain.info.positioned, brain.info.synthetic) == ("tiny", 4, False)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_brain(imported, form):
    assert imported(FORMS[form](NEURONS), FORMS[form](EDGES)).info == imported().info


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("βb", "utf-8"), ("5 \u00d7", "utf-8"), ("βb", "utf-8-sig"), ("βb", "utf-16"), ("„Fuß“ ü", "cp1252")],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_profile_is_read_in_the_encoding_that_it_has(tmp_path, word, encoding, line_end):
    text = PROFILE.replace("Mü a, b", word).replace("\n", line_end)
    (tmp_path / "profile.toml").write_bytes(text.encode(encoding))
    assert read_profile(tmp_path / "profile.toml").readout.gate == [{"type": [word]}]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_table_may_show_its_encoding_far_from_its_start(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(tables, "BLOCK", 10_000)
    path = tmp_path / "joined.csv"
    path.write_bytes(b"id,type\n" + b"1,KC\n" * 50_000 + "2,Mü\n".encode(encoding))
    table = tables.TextTable(path, 10**9, lambda names: "id" in names)
    *_, (last,) = table.read([1], ignore_stage)
    assert last.to_pylist()[-2:] == ["KC", "Mü"]


def test_plain_ascii_counts_as_utf_8():
    sources = Path(tables.__file__).parent.glob("*.py")
    assert {encoding_of(content) for path in sources if (content := path.read_bytes()).isascii()} == {"utf-8"}


def test_block_and_slice_boundaries_change_nothing(imported, monkeypatch):
    expected = imported().info
    monkeypatch.setattr(tables, "BLOCK", 50)
    monkeypatch.setattr(graph, "SLICE", 2)
    assert imported(edges=EDGES.replace("AL_L", '"two\n' + "long " * 20 + '\nlines"')).info == expected


def test_further_neuron_tables_add_columns(imported):
    types = "\n".join(line.rsplit(",", 4)[0] for line in NEURONS.splitlines())
    transmitters = f"root_id,nt_type\n{IDS[3]},DA\n5,SER\n{IDS[0]},GABA\n{IDS[1]},ACH\n{IDS[2]},ACH\n"
    points = ["[1200 2.25 3]", "[10.5 20 30]", '"{x:-10.5, y:20, z:30}"', "[4 5 6]"]
    positions = "root_id,position\n" + "".join(f"{i},{p}\n" for i, p in zip(IDS, points, strict=False))
    assert imported(types, more=[transmitters, positions]).info == imported().info


def test_a_profile_names_columns_and_picks_cells_by_any_of_them(imported):
    profile = f"""name = "tiny"
        columns = {{ type = "Kind", weight = "n" }}
        signs = {{ inhibitory = {{ Region = "AL" }}, modulatory = "eye" }}
        eye.receptors = [{{ cells = {{ type = "e*", side = "left" }}, sees = "red" }}]
        readout = {{ cells = "out", gate = {{ id = {IDS[4]} }} }}
    """
    neurons = header(lambda line: line.replace("cell_type", "kind") + ",region")(NEURONS).replace(
        ",6\n", ",6,AL\n"
    )
    brain = imported(neurons, EDGES.replace("syn_count", "n"), profile)
    assert brain.cells.roles["gate"].tolist() == [4]
    assert brain.edge_table()["sign"].to_pylist() == [1, 0, 0, -1]
    red = BLACK.copy()
    red[:, :160, 0] = 255
    assert np.flatnonzero(Simulation(brain).run(50, red).counts).tolist() == [1]
    assert Simulation(brain).run(50, red[..., ::-1]).total_spikes == 0


def test_what_is_left_out_is_said(imported, recwarn):
    brain = imported(NEURONS.replace("GABA", "").replace("center", "up"), f"{EDGES}5,{IDS[0]},,9\n")
    assert brain.info.edges == 4
    for message, cause in zip(
        (str(one.message) for one in recwarn), ("'up'", "No neuron is inhibitory", "1 rows"), strict=True
    ):
        assert cause in message


def rounded(text, change):
    for exact in IDS:
        text = text.replace(str(exact), change(exact))
    return text


def with_float_ids(table, output):
    feather.write_feather(table.set_column(0, "id", table[0].cast(pa.float64(), safe=False)), output)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"neurons": rounded(NEURONS, lambda i: f"{i:.5E}")}, r"line 2, column 'root_id'.*rounded"),
        ({"neurons": rounded(NEURONS, lambda i: str(round(i, -3)))}, "rounded"),
        ({"edges": rounded(EDGES, lambda i: str(int(float(i))))}, "rounded"),
        ({"neurons": binary(with_float_ids)(NEURONS)}, "floating-point"),
        ({"neurons": NEURONS + NEURONS.splitlines()[1]}, "twice"),
        ({"neurons": NEURONS.replace("root_id", "who")}, "no id column"),
        ({"neurons": NEURONS.replace("out,right", "out,left")}, "no cell on the right"),
        (
            {"neurons": NEURONS.replace('"Mü a, b"', "Mü a, b").replace(",,,,", ",,1,2,3")},
            "line 6.*more values",
        ),
        ({"neurons": NEURONS.replace('b"', "b")}, "quote is left open"),
        ({"neurons": FORMS["semicolons and decimal commas"](NEURONS).replace("1200", "1.200")}, "'1.200'"),
        ({"neurons": b"PK\x03\x04"}, "save it as CSV"),
        ({"neurons": ""}, "empty"),
        ({"edges": EDGES.replace("1500", "0.5")}, "line 3, column 'syn_count': '0.5'"),
        ({"edges": EDGES.replace("1500", '"1,500"')}, "plain digits"),
        ({"edges": EDGES.replace("1500", "-3")}, "'-3'"),
        ({"edges": EDGES.replace("1500", "NaN")}, "line 3"),
        ({"edges": EDGES.replace("120", "32767")}, "32,797 synapses"),
        ({"edges": EDGES.replace("72057594", "")}, "same ids"),
        ({"edges": FORMS["gzip"](EDGES)[:-12]}, "cut off"),
        ({"edges": FORMS["parquet"](EDGES)[:-12]}, "cut off"),
        ({"edges": FORMS["feather"](EDGES)[:-12]}, "cut off"),
        ({"profile": PROFILE.replace('"out"', '"Outs"')}, "readout.cells is missing.*Near matches: out"),
        ({"profile": PROFILE.replace("gate", "gates")}, "readout.gate: Field required"),
        ({"profile": PROFILE.replace("tiny", "MaleCNS-v1.0")}, "reserved for"),
        ({"profile": PROFILE + "columns.type = 'cell_typo'"}, "Near matches: cell_type"),
        ({"profile": PROFILE + "version = 2"}, "version"),
        ({"profile": "name ="}, "not valid TOML"),
    ],
)
def test_bad_input_is_named_and_leaves_no_brain(imported, tmp_path, changes, cause):
    with pytest.raises(BrainError, match=cause):
        imported(**changes)
    assert not list(tmp_path.glob("brain/brain*"))


def test_size_limits_come_first_and_count_unpacked_bytes(imported, monkeypatch):
    monkeypatch.setattr(importer, "MOST_EDGE_BYTES", 5000)
    with pytest.raises(BrainError, match="the limit"):
        imported(NEURONS.replace("eye", "other"), EDGES + "\n" * 5000)
    with pytest.raises(BrainError, match="the limit"):
        imported(edges=FORMS["gzip"](EDGES + "\n" * 5000))
