import shutil

import pytest

from flyneural import decode_bins
from tests.support.running import as_printed, wait_until


def finished(server):
    def last():
        moments, _, status = server.backlog("~lab")
        return status["status"] == "idle" and (moments[-1]["turn"], status["message"])

    return wait_until(last)


@pytest.mark.parametrize("name", ["failing", "broke", "stalled", "solved", "tests", "light"])
def test_a_decision_is_fresh_and_its_command_makes_the_same(served, flyorch, name):
    served.change("/api/lab/decide", input=name, passed=2)
    if name == "light":
        assert "being made" in served.change("/api/lab/decide", input="dark").json()["error"]
    observed = flyorch(*as_printed(served.backlog("~lab")[0][-1]["turn"]["command"]), "--json").expect(0).json
    turn, _ = finished(served)
    decision = turn["decision"]
    assert (decision["instruction"], decision["reason"]) == (observed["action"], observed["reason"])
    stimuli = [[one["stimulus_hz"] for one in made["reflexes"] or []] for made in (decision, observed)]
    assert stimuli[0] == stimuli[1]
    bins = decode_bins(served.get(f"/api/runs/~lab/{turn['bins']}").content)
    assert sum(spikes.total_spikes for spikes in bins) == observed["total_spikes"]
    assert decision["window"]["changed_edges"] == 0


def test_cancel_stops_at_a_bin_boundary_and_chooses_nothing(served):
    headers = served.credentials
    served.post("/api/lab/decide", json={"input": "light"}, headers=headers)
    served.post("/api/lab/cancel", headers=headers)
    turn, message = finished(served)
    bins = decode_bins(served.get(f"/api/runs/~lab/{turn['bins']}").content)
    assert turn["decision"] is None
    assert len(bins) < 50 and f"Cancelled after {10 * len(bins)} ms" in message


@pytest.mark.parametrize(
    "body", [{}, {"input": "grey"}, {"input": "tests", "passed": 6}, {"input": "tests", "passed": "1"}]
)
def test_a_bad_stimulus_is_refused(served, body):
    assert served.change("/api/lab/decide", **body).status_code == 400


def test_a_missing_brain_is_said_with_its_cure_and_found_once_prepared(serve, small_brain_dir, tmp_path):
    server = serve("--lab", "--data-dir", "brain")
    assert "`flyorch prepare --data-dir brain`" in server.backlog("~lab")[2]["message"]
    assert server.change("/api/lab/decide", input="dark").status_code == 409
    shutil.copytree(small_brain_dir, tmp_path / "brain")
    server.get("/api/server")
    assert server.backlog("~lab")[2]["status"] == "idle"
