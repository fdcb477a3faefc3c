"""The main path through each page, in Firefox."""

from pathlib import Path

import pytest

from tests.support.fake import OPENCODE
from tests.support.plans import adding, word_project
from tests.web.firefox import firefox_in
from tests.web.theatre import WITH_PUPPET
from tests.web.usable import faults_of

pytestmark = pytest.mark.slow
PHONE = (320,)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox_in(tmp_path_factory.mktemp("firefox")) as opened:
        yield opened


def test_work_is_watched_live_and_its_patch_is_read_and_applied(tab, theatre, tmp_path):
    agent = theatre.fake_agent()
    agent.script(always=adding("ant", f"until [ -e '{agent.folder}/gate' ]; do sleep 0.02; done"))
    theatre.folder = word_project(tmp_path / "shop")
    server = theatre.serve("--run-dir", "runs/ant")
    running = theatre.start("run", "--goal", "Add an ant.", "--run-dir", "runs/ant", *OPENCODE)
    tab.goto(server.printed("/observatory?run=ant"))
    tab.shows("Live", ".status")
    (agent.folder / "gate").touch()
    theatre.finish(running).expect(0)
    tab.shows("Completed: solved", ".status")
    tab.click("Result")
    tab.click("src/ant.sh")
    tab.shows("ant=1", "td")
    assert faults_of(tab, PHONE) == []
    tab.click("Apply to my files")
    tab.shows("It is in your files.")
    assert (theatre.folder / "src/ant.sh").exists()
    theatre.kill(server.process)
    tab.shows("flyorch serve --run-dir runs/ant --port", ".gone")


def test_a_run_is_played_and_searched_and_streamed(tab, served):
    tab.goto(served.printed("/recording#at=0"))
    tab.shows("adaptive-1 · turn 1", ".turn")
    tab.press("ArrowRight")
    tab.shows("adaptive-1 · turn 2", ".turn")
    tab.shows("Finished.", ".terminal")
    tab.shows("simulated spikes", ".panel-choice")
    tab.type("Find a neuron by type or id", "DNp01 left")
    tab.shows("1 found", ".finder")
    tab.press("Escape")
    assert faults_of(tab, PHONE) == []
    tab.click("Play")
    tab.shows("random-1", ".turn")
    tab.goto(served.address + "/overlay")
    tab.shows("passed every test", ".ending")


def test_the_lab_decides_a_claim(tab, holdable_lab):
    tab.goto(holdable_lab.printed("/lab"))
    tab.click("Activate LPLC2, read DNp01")
    tab.click("Design it")
    tab.click("Approve and run 36 simulations")
    tab.shows("Supported", ".panel-trial")
    tab.shows("First spikes", ".panel-spikes")
    assert faults_of(tab, (930,)) == []


def test_a_prompt_is_typed_and_sent_and_a_study_is_shown(tab, theatre, tmp_path):
    (tmp_path / "shop").mkdir()
    theatre.put_on_path()
    server = theatre.serve(*WITH_PUPPET, "--study-dir", Path(__file__).parents[2] / "docs/results/mushroom")
    tab.goto(server.printed("/"))
    tab.type("Prompt", "Go")
    tab.click("Play")
    tab.shows("Done · 1 of 20 calls used", ".stage")
    tab.click("Study")
    tab.shows("mushroom needed", ".finding")
    assert faults_of(tab, PHONE) == []
