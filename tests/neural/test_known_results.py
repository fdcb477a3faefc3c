"""`reproduce`, on made-up brains in which each verdict is known beforehand."""

import pytest

from flyneural import BrainError, reproduce, stimulate
from flyneural.experiments.known_results import SHIU_MN9, SHIU_SUGAR
from flyneural.prepare import import_connectome
from tests.neural.flywire import write

SUGAR, BITTER, RELAY = SHIU_SUGAR.split(","), range(1, 11), 11


def taste_brain(folder, synapses):
    """Shiu et al.'s sugar cells on the left, with so many synapses each onto their MN9 on the right."""
    neurons = [(cell, "LB3", "sugar/water", "left", "ACH") for cell in SUGAR]
    neurons += [(cell, "LB1", "bitter", "left", "GABA") for cell in BITTER]
    neurons += [(SHIU_MN9, "MN9", "", "right", "ACH"), (RELAY, "relay", "", "left", "ACH")]
    neurons += [(cell, "idle", "", "left", "ACH") for cell in range(100, 400)]
    edges = [(cell, SHIU_MN9, synapses) for cell in SUGAR if synapses]
    edges += [(cell, SHIU_MN9, 3 * synapses) for cell in BITTER if synapses]
    edges += [(cell, RELAY, 3) for cell in SUGAR] + [(cell, cell + 1, 1) for cell in range(100, 399)]
    return import_connectome(
        write(folder / "neurons.csv", "root_id,type,sub_class,side,nt_type", neurons),
        write(folder / "edges.csv", "pre,post,synapses", edges),
        data_dir=folder,
    )


def findings(brain, **options):
    return {(one.name, one.hertz): one for one in reproduce(brain, trials=3, shuffled=2, **options).findings}


def test_reflexes_hold_or_fail_and_absent_cells_are_said_to_be_missing(codex_brain):
    found = list(findings(codex_brain).values())
    assert [one.verdict for one in found] == ["holds"] * 4 + ["missing"] * 3 + ["fails"] + ["missing"] * 3
    assert found[1].compared_hz == 0 and len(found[0].shuffled_hz) == 2


@pytest.mark.parametrize(("synapses", "verdict"), [(7, "holds"), (15, "fails")])
def test_with_the_crossing_edges_sugar_is_held_to_the_published_rate(tmp_path, synapses, verdict):
    found = findings(taste_brain(tmp_path, synapses))
    sugar = found["Shiu's sugar cells drive MN9", 100]
    assert (sugar.verdict, sugar.connected) == (verdict, True) and sugar.hz > 50
    assert found["Bitter suppresses MN9's answer to those", 100].verdict == "holds"


def test_without_them_it_fails_and_says_why(tmp_path):
    found = findings(taste_brain(tmp_path, 0))
    sugar = found["Shiu's sugar cells drive MN9", 100]
    assert (sugar.verdict, sugar.connected) == ("fails", False) and "cross the midline" in sugar.note
    assert found["Bitter suppresses MN9's answer to those", 100].verdict == "undecided"


def test_a_file_of_spikes_is_compared_cell_by_cell(tmp_path):
    brain, file = taste_brain(tmp_path, 7), tmp_path / "sugarR.parquet"
    stimulate(brain, SHIU_SUGAR, hertz=200, seed=9, output=file)
    (one,) = reproduce(brain, published=[file], trials=3, shuffled=0).comparisons
    assert (one.hertz, one.published_cells, one.published_across_midline, one.shared_cells) == (200, 2, 1, 2)
    assert one.correlation == pytest.approx(1)
    stimulate(brain, "LB1", output=file)
    with pytest.raises(BrainError, match="not driven at one rate"):
        reproduce(brain, published=[file])


def test_a_brain_with_none_of_the_cells_is_refused(tangled):
    with pytest.raises(BrainError, match="no known result"):
        reproduce(tangled)
