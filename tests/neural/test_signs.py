"""The sign that is shown is the sign that is simulated, and it is the one that the user gave."""

import pytest

from flyneural import BrainError, BrainWarning, partners, stimulate
from flyneural.prepare import import_connectome
from tests.neural.flywire import write

SENDERS = ("acetylcholine", "gaba", "glutamate", "histamine", "dopamine", "unknown")


@pytest.fixture
def imported(tmp_path):
    """Each sender is named for its transmitter, and has one target, which `driver` makes spike."""

    def run(signs=""):
        cells = [(1 + n, name, name) for n, name in enumerate(SENDERS)]
        cells += [(11 + n, f"after_{name}", "ACH") for n, name in enumerate(SENDERS)]
        edges = [(1 + n, 11 + n, 200) for n in range(len(SENDERS))]
        edges += [(20, 11 + n, 100) for n in range(len(SENDERS))]
        (tmp_path / "profile.toml").write_text(f"[signs]\n{signs}")
        neurons = write(tmp_path / "n.csv", "id,type,nt", [*cells, (20, "driver", "ACH")])
        tables = neurons, write(tmp_path / "e.csv", "pre,post,weight", edges), tmp_path / "profile.toml"
        return import_connectome(*tables, tmp_path / "brain", replace=True)

    return run


@pytest.mark.parametrize(
    ("signs", "shiu", "flyorch"),
    [
        ("", "+--+++", "+---0+"),
        ('inhibitory = ["acetylcholine", "histamine", "dopamine", "unknown"]', "-++---", "-++---"),
        ('modulatory = ["acetylcholine", "gaba", "dopamine", "unknown"]', "00-+00", "00--00"),
        ("inhibitory = []\nmodulatory = []", "++++++", "++++++"),
        ('excitatory_edges = [{ pre = "glutamate", post = "after_*" }]', "+-++++", "+-+-0+"),
    ],
)
def test_what_is_shown_is_simulated_and_a_profile_holds(imported, signs, shiu, flyorch):
    brain = imported(signs)
    for model, expected in (("shiu", shiu), ("flyorch", flyorch)):
        alone, both = (
            stimulate(brain, cells, trials=1, neuron_model=model).last
            for cells in ("driver", ["driver", *SENDERS])
        )
        for name, symbol in zip(SENDERS, expected, strict=True):
            before, after = (one.hz_of(brain.select(f"after_{name}")) for one in (alone, both))
            shown = brain.edge_table(brain.select(name), model)["sign"][0].as_py()
            listed = partners(brain, name, neuron_model=model)[1][0].sign
            assert (after > before) - (after < before) == shown == listed == "-0+".index(symbol) - 1


def test_a_profile_that_overrules_transmitters_or_itself_is_told_so(imported):
    with pytest.warns(BrainWarning, match=r'2 cells .* transmitter = \["glutamate", "histamine"\]'):
        imported('inhibitory = "gaba"')
    with pytest.raises(BrainError, match="both inhibitory and modulatory"):
        imported('inhibitory = "g*"\nmodulatory = "gaba"')
