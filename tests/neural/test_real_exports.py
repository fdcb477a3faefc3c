"""What people really download: folders from FlyWire Codex and Shiu et al., and neuPrint's tables."""

import gzip

import numpy as np
import pytest

from flyneural import BrainError, Simulation, load_brain, read_out
from flyneural.brain import FORMAT
from flyneural.connectome.profile import BUILT_IN, read_profile
from flyneural.prepare import import_connectome, import_folder, prepare_standin
from flyorch.errors import FlyorchError
from flyorch.selectors.registry import require_parts
from tests.neural.flywire import CELLS, edges, write, write_codex, write_shiu


@pytest.fixture
def said(recwarn):
    return lambda: [str(one.message) for one in recwarn]


@pytest.fixture
def codex(tmp_path):
    return write_codex(tmp_path / "codex")


@pytest.fixture
def imported(tmp_path):
    return lambda folder, **options: import_folder(folder, tmp_path / "brain", **options)


def signs_from(brain, **conditions):
    return set(brain.edge_table(brain.select(**conditions))["sign"].to_pylist())


def test_a_codex_folder_needs_no_profile(imported, codex, said):
    brain = imported(codex)
    assert (brain.info.neurons, brain.info.edges) == (len(CELLS), len(edges()))
    assert brain.info.synapses == sum(synapses for *_, synapses in edges())
    assert brain.lacks == [] and [reflex.works for reflex in brain.reflexes.pathways] == [True] * 3
    assert signs_from(brain, type="R1-6") == {-1} and signs_from(brain, type="PAM11") == {0}
    assert [message.split()[:3] for message in said()] == [
        ["6", "cells", "(R1-6,"],
        ["Light", "does", "not"],
    ]


def test_cells_are_found_by_alias_and_by_any_annotation(imported, codex):
    brain = imported(codex)
    for name, same in (("MDN", "DNp50"), ("GF", "DNp01"), ("MN9", "CB0701"), ("LC10", "LC10a")):
        assert brain.select(name).tolist() == brain.select(same).tolist()
    assert len(brain.select("L1")) == 2  # and not the photoreceptors that have it as an alias
    assert (
        brain.select(where={"Sub class": "sugar*"}, side="left").tolist() == brain.select("LB3", "L").tolist()
    )
    with pytest.raises(BrainError, match="Near matches: MDN"):
        brain.select("MDM")
    with pytest.raises(BrainError, match=r"no column 'grop'.*group"):
        brain.select(where={"grop": "GNG"})


def test_weak_pairs_go_after_their_neuropils_are_summed(imported, codex):
    brain = imported(codex, min_synapses=9)
    assert sorted(brain.edge_table()["synapses"].to_pylist()) == sorted(n for *_, n in edges() if n >= 9)
    assert "-min9" in brain.info.name and "9 or more" in brain.info.label
    with pytest.raises(BrainError, match="Lower --min-synapses"):
        imported(codex, min_synapses=500)


def test_unpacked_and_renumbered_downloads_give_the_same_brain(imported, codex):
    expected = imported(codex).info
    packed = codex / "connections.csv.gz"
    (codex / "Connections_princeton (1).csv").write_bytes(gzip.decompress(packed.read_bytes()))
    with pytest.raises(BrainError, match=r"several tables of connections.*--edges"):
        imported(codex)
    assert imported(codex, edges=packed).info == expected
    packed.unlink()
    assert imported(codex).info == expected


def test_shius_tables_serve_experiments_with_the_signs_on_their_edges(imported, tmp_path):
    brain = imported(write_shiu(tmp_path / "shiu"))
    assert brain.cells.ids.tolist() == [cell["id"] for cell in CELLS]
    assert brain.lacks == ["eye", "readout", "reflexes"]
    table = brain.edge_table().to_pydict()
    assert {
        CELLS[pre]["kind"][0] for pre, sign in zip(table["pre"], table["sign"], strict=True) if sign != 1
    } == {"MBON11"}
    simulation = Simulation(brain)
    simulation.poisson([n for n, cell in enumerate(CELLS) if cell["kind"][0] == "LC9"], 100, seed=1)
    window = simulation.run(200)
    assert {CELLS[cell]["kind"][0] for cell in np.flatnonzero(window.counts)} == {"LC9", "DNp09"}
    with pytest.raises(BrainError, match="no readout"):
        read_out(brain, window)


def test_probe_fails_a_brain_that_no_selector_can_use(flyorch, tmp_path):
    flyorch("prepare", "--from", write_shiu(tmp_path / "shiu"), "--data-dir", "brain").expect(0)
    assert "serves experiments only" in flyorch("probe", "--data-dir", "brain").error


def test_codex_annotations_beside_shius_tables_give_reflexes_and_leave_their_signs(imported, codex):
    write_shiu(write_shiu(codex, "630"))
    (codex / "Completeness_630.csv").write_text(",Completed\n5,True\n")
    brain = imported(codex, edges=codex / "Connectivity_783.parquet")
    assert brain.lacks == []
    assert signs_from(brain, type=["R1-6", "PAM11"]) == {1} and signs_from(brain, type="MBON11") == {-1}


def other_ids(path, every):
    """As between two releases, where some ids change."""
    text = gzip.decompress(path.read_bytes()).decode()
    for cell in CELLS[::every]:
        text = text.replace(str(cell["id"]), str(cell["id"] + 1))
    path.write_bytes(gzip.compress(text.encode()))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: other_ids(folder / "connections.csv.gz", 5), "rows of edges name an id.*one release"),
        (lambda folder: other_ids(folder / "connections.csv.gz", 1), "same ids"),
        (lambda folder: other_ids(folder / "classification.csv.gz", 5), "are not in.*one release"),
        (
            lambda folder: (folder / "connections.csv.gz").unlink(),
            "no table of connections.*codex.flywire.ai",
        ),
        (lambda folder: (folder / "neurons.csv.gz").unlink(), "lists the neurons"),
        (lambda folder: (folder / "connections.csv.gz").write_text("<html>Sign in</html>"), "no pre column"),
        (lambda folder: (folder / "neurons.csv.gz").write_bytes(b"\x1f\x8b\x08\0"), "cut off"),
    ],
)
def test_bad_or_mismatched_tables_leave_the_earlier_brain(imported, codex, tmp_path, spoil, cause):
    imported(codex)
    before = (tmp_path / "brain/brain.fly").read_bytes()
    spoil(codex)
    with pytest.raises(BrainError, match=cause):
        imported(codex, replace=True)
    assert (tmp_path / "brain/brain.fly").read_bytes() == before


@pytest.fixture
def pair(tmp_path):
    def run(header, neurons, rows=((1, 2, 5),), edge_header="pre,post,weight", profile=None):
        if profile:
            (tmp_path / "profile.toml").write_text(profile)
        tables = write(tmp_path / "n.csv", header, neurons), write(tmp_path / "e.csv", edge_header, rows)
        profile = profile and tmp_path / "profile.toml"
        return import_connectome(*tables, profile, tmp_path / "brain", replace=True)

    return run


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("somaSide", ["LHS", "RHS", "Midline", ""]),
        ("instance", ["DNp01(GF)_L", "MBON11(y1pedc>a/B)_R", "", "PFNa_L4_C2"]),
    ],
)
def test_neuprints_sides(pair, column, values):
    brain = pair(f"bodyId,{column}", list(enumerate(values, 1)))
    middle = "M" if column == "somaSide" else ""
    assert [brain.cells.describe(cell)["side"] for cell in range(4)] == ["L", "R", middle, ""]


def test_an_unnamed_column_is_the_ids_only_where_no_other_is(pair):
    assert pair("Unnamed: 0,type", [(1, "a"), (2, "b")]).cells.ids.tolist() == [1, 2]
    assert pair(",bodyId", [(0, 1), (1, 2)]).cells.ids.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([(1, 2, 5, 1), (1, 2, 5, -1)], "both signs"),
        ([(1, 2, 5, 0)], "line 2.*not a sign"),
        ([(1, 2, 5, "")], "sign"),
    ],
)
def test_a_sign_is_plus_or_minus_one(pair, rows, cause):
    with pytest.raises(BrainError, match=cause):
        pair("id", [(1,), (2,)], rows, "pre,post,weight,sign")


def test_a_population_may_be_a_union_or_empty(pair):
    neurons = [(1, "a", "DA", "x"), (2, "b", "ACH", "y"), (3, "c", "ACH", "z")]
    rows = [(1, 2, 5), (2, 3, 5), (3, 1, 5)]
    profile = 'signs = { modulatory = [], inhibitory = ["b", { region = "z", type = "c" }] }'
    brain = pair("id,type,nt,region", neurons, rows, profile=profile)
    assert brain.edge_table()["sign"].to_pylist() == [1, -1, -1]


def test_a_dead_or_missing_pathway_is_a_warning(imported, tmp_path, said):
    brain = imported(write_codex(tmp_path / "cut", without=["DNp01"]))
    assert [reflex.works for reflex in brain.reflexes.pathways] == [True, False, True]
    assert any("escape reflex is dead" in message for message in said())
    (tmp_path / "typo.toml").write_text((BUILT_IN / "flywire.toml").read_text().replace('"LC9"', '"LC99"'))
    assert imported(tmp_path / "cut", profile=tmp_path / "typo.toml").lacks == ["reflexes"]
    assert "reflexes.walk.sense" in said()[-2] and "Near matches: LC9" in said()[-2]


def test_malecns_has_the_reflexes_of_flywire():
    assert read_profile("malecns").reflexes == read_profile("flywire").reflexes


def test_a_brain_of_the_first_release_gains_reflexes_and_keeps_its_hash(small_brain, tmp_path, monkeypatch):
    (tmp_path / "brain.fly").write_bytes(FORMAT.pack(small_brain.fields, small_brain.arrays))
    old = load_brain(tmp_path)
    assert (old.lacks, old.compartments) == (["reflexes"], small_brain.compartments)
    with pytest.raises(FlyorchError, match=r"`flyorch prepare --standin`.* keeps its hash"):
        require_parts(["reflex"], old)
    monkeypatch.delattr("flyneural.prepare.generate")
    brain = prepare_standin(tmp_path, scale=0.03)
    assert (brain.info, brain.reflexes) == (small_brain.info, small_brain.reflexes)


def write_one_table(folder):
    """As Codex gives BANC and MaleCNS. The predictions for MBON11 and LB3 are wrong, and were corrected."""
    header = (
        "Root ID,Predicted NT type,Predicted NT confidence,Verified NT type,Super Class,Class,Sub Class,"
        "Soma side,Primary Cell Type,Alternative Cell Type(s)"
    )
    corrected = {"MBON11": ("ACH", "NITRIC_OXIDE,GABA"), "LB3": ("GLUT", "acetylcholine")}
    corrected |= {"PAM11": ("DA", "nitric_oxide"), "R1-6": ("ACH", "HISTAMINE,ACETYLCHOLINE")}
    rows = [(5, "", "", "", "glia", "", "", "", "", "")]
    for cell in CELLS:
        name, aliases, superclass, subclass, transmitter, _ = cell["kind"]
        predicted, verified = corrected.get(name, (transmitter, ""))
        name = {"R1-6": "R1-R6", "R8": "R8y"}.get(name, name)
        rows.append(
            (cell["id"], predicted, 0.9, verified, superclass, "", subclass, cell["side"], name, aliases)
        )
    write(folder / "neurons.csv.gz", header, rows)
    rows = [(pre["id"], post["id"], "GNG", synapses, "") for pre, post, synapses in edges()]
    write(
        folder / "connections_princeton.csv.gz", "pre_root_id,post_root_id,neuropil,syn_count,nt_type", rows
    )
    return folder


def test_codexs_single_table_needs_no_profile(imported, codex, tmp_path):
    expected = imported(codex)
    brain = imported(write_one_table(tmp_path / "one"))
    assert brain.lacks == [] and brain.reflexes == expected.reflexes
    assert sorted(map(str, brain.edge_table().to_pylist())) == sorted(
        map(str, expected.edge_table().to_pylist())
    )
    assert brain.select("GF", "L").tolist() == expected.select("DNp01", "L").tolist()
    assert len(brain.select(where={"Predicted NT type": "GLUT", "sub_class": "sugar*"})) == 4


def test_bancs_own_tables_are_read_and_a_profile_may_prefer_the_predictions(pair):
    header = "root_id,banc_888_id,neurotransmitter_predicted,neurotransmitter_verified"
    tables = (
        header,
        [(8, 1, "gaba", ""), (9, 2, "gaba", "dopamine")],
        [(1, 2, 5), (2, 1, 5)],
        "pre,post,count",
    )
    assert pair(*tables).edge_table()["sign"].to_pylist() == [-1, 0]
    predicted = pair(*tables, profile='columns.transmitter = "neurotransmitter_predicted"')
    assert predicted.edge_table()["sign"].to_pylist() == [-1, -1]


def test_the_usual_spellings_of_transmitters_are_read(pair):
    spellings = {
        "GABAergic": "gaba", "GABA-ergic": "gaba", "Cholinergic": "acetylcholine", "ACh": "acetylcholine",
        "Glutamatergic": "glutamate", "vGlut": "glutamate", "5-HT": "serotonin", "TYR": "tyramine",
        "dopamine; gaba": "gaba", "Histaminergic": "histamine", "unclear": "unclear", "NA": "",
    }  # fmt: skip
    brain = pair("id,nt", list(enumerate(spellings, 1)))
    assert [brain.cells.describe(n)["transmitter"] for n in range(len(spellings))] == [*spellings.values()]


def test_other_transmitters_are_listed_until_a_profile_explains_them(pair):
    neurons = [(1, "inh"), (2, "GABBA"), (3, "GABBA"), (4, "ACH")]
    with pytest.raises(BrainError, match=r"'gabba' \(2\), 'inh' \(1\)\..*transmitters.gaba = "):
        pair("id,nt", neurons)
    for profile in (
        'transmitters.gaba = { transmitter = ["inh", "GABBA"] }',
        'signs.inhibitory = { nt = "inh" }',
    ):
        assert pair("id,nt", neurons, profile=profile).edge_table()["sign"].to_pylist() == [-1]


@pytest.mark.parametrize("header", ["id,note,known_nt", "id,consensusNt,predictedNt"])
def test_transmitters_are_found_by_their_values_under_any_name(pair, header, said):
    brain = pair(header, [(1, "", "GABA"), (2, "", "ACh"), (3, "", "")], [(1, 2, 5), (2, 3, 5)])
    assert brain.edge_table()["sign"].to_pylist() == [-1, 1]
    assert "taken from the column" in said()[0]


def test_signs_that_would_go_unread_are_refused_with_a_cure_that_works(pair):
    among_neurons = "id,sign", [(1, -1), (2, 1)]
    among_edges = "id,type", [(1, "R7"), (2, "b")], [(2, 1, 5, "GABA")], "pre,post,weight,nt_type"
    for tables, sign in ((among_neurons, -1), (among_edges, 1)):
        with pytest.raises(BrainError, match="all would excite") as refused:
            pair(*tables)
        cure = str(refused.value).partition("give a profile ")[2].removesuffix(".")
        assert pair(*tables, profile=cure).edge_table()["sign"].to_pylist() == [sign]


def test_a_no_break_space_in_a_name_is_a_space(pair):
    assert len(pair("id,type", [(1, "DLMn\u00a0a"), (2, "DLMn a")]).select("DLMn a")) == 2


def test_photoreceptors_do_not_hide_that_nothing_else_inhibits(pair, said):
    pair("id,type", [(1, "R7"), (2, "b")])
    assert any("No neuron without histamine is inhibitory" in message for message in said())


def test_nobody_is_told_to_correct_a_profile_that_they_did_not_give(imported, tmp_path, said):
    write(tmp_path / "neurons.csv", "id,type,nt", [(1, "a", "GABA"), (2, "b", "ACH")])
    write(tmp_path / "edges.csv", "pre,post,weight", [(1, 2, 5)])
    assert "reflexes" in imported(tmp_path).lacks
    assert "has no reflexes" in said()[0] and not any("profile" in message for message in said())


def test_other_wiring_of_the_same_neurons_overwrites_a_brain_only_if_asked(imported, tmp_path):
    write(tmp_path / "neurons.csv", "id,type,nt", [(1, "a", "GABA"), (2, "b", "ACH")])
    write(tmp_path / "edges.csv", "pre,post,weight", [(1, 2, 5)])
    assert imported(tmp_path).info == imported(tmp_path).info
    write(tmp_path / "edges.csv", "pre,post,weight", [(1, 2, 9)])
    with pytest.raises(BrainError, match="--replace"):
        imported(tmp_path)
    assert load_brain(tmp_path / "brain").info.synapses == 5
    assert imported(tmp_path, replace=True).info.synapses == 9
