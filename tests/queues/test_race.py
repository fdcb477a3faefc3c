"""A race makes several attempts at once, and stops paying at the first that needs no review."""

import signal

import flyorch as api
from flyorch.journal.run import RunReader
from tests.support.fake import OPENCODE
from tests.support.plans import SHARED, adding
from tests.support.projects import git
from tests.support.running import wait_until

RACE = ("run", "--goal", "Add an ant.", "--json", *OPENCODE)


def began(fake, count):
    return f"until [ $(ls {fake.folder}/began.* | wc -l) -ge {count} ]; do sleep 0.02; done"


def statuses(done):
    return [item["status"] for item in done.json["items"]]


def test_the_first_clean_success_stops_the_others_and_keeps_their_edits(flyorch, fake, project):
    here = f"touch {fake.folder}/began.$RUN"
    settled = f"until grep -qs needs_review '{project}'/runs/*/queue.jsonl; do sleep 0.02; done"
    turns = {
        "1": {"shell": f"echo half=1 >> {SHARED}; {here}", "sleep": 300},
        "2": adding("ant", f"mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml; {here}"),
        "3": adding("ant", f"{here}; {began(fake, 3)}; {settled}"),
    }
    fake.script(**turns)
    done = flyorch(*RACE, "--race", 3).expect(0)
    assert (statuses(done), done.json["calls_used"]) == (["stopped", "needs_review", "won"], 3)
    assert (done.json["needs_review"], done.json["attempts"][0]["status"]) == (False, "success")
    assert "in 3 calls" in flyorch("report", "--pull-request").stdout
    flyorch("sound", "--run-dir", done.json["run_dir"], "--output", fake.folder / "keys.wav").expect(0)
    assert "+half=1" in flyorch("diff", "--item", 1).stdout
    assert flyorch(*RACE, "--race", 3).expect(0).json["calls_used"] == len(fake.sends) == 3
    assert flyorch("verify", "--json").json["verdict"] == "IDENTICAL"
    flyorch(*done.json["next"].split()[1:]).expect(0)
    assert git(project, "status", "--porcelain").decode().split()[1::2] == ["tests/cases.sh", "src/ant.sh"]


def test_the_attempts_share_one_cap_and_can_be_extended(flyorch, fake):
    fake.script(always={"shell": f"echo try=$CALL >> {SHARED}"})
    done = flyorch(*RACE, "--race", 3, "--max-calls", 4).expect(4)
    assert (len(fake.sends), {send["run"] for send in fake.sends}) == (4, {"1", "2", "3"})
    assert "--race was 3, now 2" in flyorch(*RACE, "--race", 2).error
    fake.script(always=adding("ant"))
    flyorch("extend", "--calls", 1).expect(0)
    assert flyorch("run", "--run-dir", done.json["run_dir"], "--json").expect(0).json["calls_used"] == 5


def test_after_a_kill_a_race_that_was_won_makes_no_call(flyorch, fake):
    here = f"touch {fake.folder}/began.$RUN"
    fake.script(**{"1": {"shell": here, "sleep": 300}, "2": adding("ant", f"{here}; {began(fake, 2)}")})
    assert flyorch(*RACE, "--race", 2, FLYORCH_FAULT="journal.settled.before").code == -signal.SIGKILL
    assert (statuses(flyorch(*RACE, "--race", 2).expect(0)), len(fake.sends)) == (["stopped", "won"], 2)


def test_of_two_that_finish_together_one_wins(flyorch, fake, project, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", flyorch.env["PATH"])
    fake.script(always=adding("ant", f"touch {fake.folder}/began.$RUN; {began(fake, 2)}"))
    agent = {"backend": "opencode", "model": "fake-1", "base_url": "http://127.0.0.1:9/v1", "sandbox": False}
    race = api.Race(2, goal="Add an ant.", **agent)

    def hold_until_both_pass(told):
        if told.type == "item" and told.event.type == "answered":
            wait_until(lambda: all(RunReader(race.run_dir / one).catch_up().state.ended for one in "12"))

    result = race.execute(hold_until_both_pass)
    outcomes = [item["status"] for item in flyorch("status", "--json").json["items"]]
    assert sorted(outcomes) == ["stopped", "won"]
    assert result.message.startswith(f"Item {outcomes.index('won') + 1} has won")


def test_tests_that_share_the_machine_take_turns(flyorch, fake, project, tmp_path):
    task, room = project / "flyorch.toml", tmp_path / "port"
    alone = f"mkdir {room} || touch {tmp_path}/collided; sleep 0.05; rmdir {room}; echo '<testsuite>'"
    task.write_text(task.read_text().replace("echo '<testsuite>'", alone))
    fake.script(always=adding("ant", f"touch {fake.folder}/began.$RUN; {began(fake, 3)}"))
    flyorch(*RACE, "--race", 3).expect(0)
    assert not (tmp_path / "collided").exists()
