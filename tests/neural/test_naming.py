"""A name claims no more than was checked. The release here is made up, and is known as the real ones are."""

import numpy as np
import pytest

from flyneural import BrainError, BrainWarning
from flyneural.connectome import naming
from flyneural.connectome.naming import KnownEdges, Release, Tally, digest_of
from flyneural.prepare import import_connectome
from tests.neural.flywire import write

NEURONS = [(1, "a", "ACH"), (2, "b", "GABA"), (3, "c", "HIST")]
EDGES = [(1, 2, 1), (1, 3, 6), (2, 3, 5), (3, 1, 9)]


@pytest.fixture
def imported(tmp_path, monkeypatch):
    def run(neurons=NEURONS, edges=EDGES, profile="", checksum=None, **options):
        signs = digest_of(np.array([1, -1, 2]))  # 2 inhibits in our model, and excites in Shiu et al.'s
        known = KnownEdges(4, 21, checksum=checksum)
        release = Release("fly-1", "Fly v1", digest_of(np.arange(1, 4)), (signs,), (known,))
        monkeypatch.setattr(naming, "RELEASES", [release])
        (tmp_path / "profile.toml").write_text(profile)
        header = "pre,post,weight" + ",sign" * (len(edges[0]) == 4)
        tables = write(tmp_path / "n.csv", "id,type,nt", neurons), write(tmp_path / "e.csv", header, edges)
        return import_connectome(*tables, tmp_path / "profile.toml", tmp_path / "brain", **options).info

    return run


def test_a_release_is_named_in_any_order_of_rows_and_says_what_was_left_out(imported):
    assert imported().label == "Fly v1 (4 connections)"
    assert imported(edges=[(3, 1, 4), *EDGES[:3], (3, 1, 5)]).name == "fly-1"
    assert imported(min_synapses=2, replace=True).name == "fly-1-min5"
    assert imported(profile='name = "fly-1-mine"', replace=True).name == "fly-1-mine"


@pytest.mark.parametrize(
    ("change", "other"),
    [
        ({"edges": EDGES[:3]}, "connections"),
        ({"edges": [(*pair, 2 * synapses) for *pair, synapses in EDGES]}, "connections"),
        ({"edges": [*EDGES[:2], (3, 1, 14)]}, "connections"),
        ({"edges": [(*edge, -1) for edge in EDGES]}, "connections and signs"),
        ({"neurons": [*NEURONS[:2], (3, "c", "GLUT")]}, "signs"),
        ({"neurons": [(*cell[:2], "") for cell in NEURONS]}, "signs"),
        ({"profile": 'signs.inhibitory = ["b", "c"]'}, "signs"),
        ({"profile": 'transmitters.gaba = "a"'}, "signs"),
        ({"profile": 'signs.excitatory_edges = [{ pre = "b", post = "c" }]'}, "signs"),
    ],
)
def test_changed_tables_lose_the_name_and_cannot_overwrite_the_release(imported, change, other):
    imported()
    with pytest.raises(BrainError, match="--replace"):
        imported(**change)
    with pytest.warns(BrainWarning, match=f"but not the {other},"):
        info = imported(**change, replace=True)
    assert info.name.startswith("imported-") and f"but other {other} (" in info.label
    claiming = {**change, "profile": f'name = "Fly-1"\n{change.get("profile", "")}'}
    assert imported(**claiming, replace=True).name == imported(**claiming).name == "Fly-1-unverified"


def test_a_checksum_tells_rewired_tables_with_the_same_totals(imported):
    imported()
    tally = Tally.of(np.arange(1, 4))
    list(tally.counting([tuple(np.array(EDGES).T.copy())]))
    assert imported(edges=EDGES[::-1], checksum=tally.checksum).name == "fly-1"
    assert "fly" not in imported(edges=[(2, 1, 1), *EDGES[1:]], checksum=tally.checksum, replace=True).name


def test_other_neurons_get_no_releases_name(imported):
    assert imported([*NEURONS, (4, "d", "")], profile='name = "fly-1"').name == "fly-1-unverified"
    with pytest.raises(BrainError, match="reserved"):
        imported(profile='name = "malecns-v1.0-min5"')


def test_any_table_that_fills_a_spreadsheet_is_suspect(imported, monkeypatch):
    monkeypatch.setattr(naming, "SPREADSHEET_ROWS", 1 + len(EDGES))
    with pytest.warns(BrainWarning, match="where a spreadsheet cuts"):
        assert "perhaps cut off" in imported(profile='name = "mine"').label
