"""What is scored is all that the agent made, and what is applied is what was scored."""

import os
import pty
import subprocess
import sys

import pytest

from tests.support.fake import CODEX
from tests.support.projects import (
    FLAG_NAMES,
    FLAG_TEST,
    FLAGS,
    MENDED,
    PYTHON_FILES,
    SOURCE,
    flag_project,
    flags_on,
    python_project,
    turning_on,
    write_files,
)
from tests.support.running import contents

SOLVED = flags_on(*FLAG_NAMES)
TESTS = "tests/test_leap.py"
PASSES, FAILS = (
    f"\ndef test_{name}():\n    assert is_leap({year})\n" for name, year in (("a", 2000), ("b", 1))
)


@pytest.fixture
def solve(work, fake):
    """Runs one Fix that turns every flag on and writes more, on a task that names nothing as editable."""

    def run(more=(), **keys):
        fake.script(always={"write": {FLAGS: SOLVED, **dict(more)}})
        return work("--max-calls", 1, editable=[], **keys)

    return run


def test_the_whole_change_is_applied_and_ignored_source_is_pointed_out(solve, flyorch, project):
    more = {"HISTORY.rst": "Fixed.", "page.html": "", "src/lib/helper.py": ""}
    assert not solve(more, files={".gitignore": "lib/"}).expect(0).json["needs_review"]
    applied = flyorch.on_run("apply").expect(0).json
    assert (applied["files"], applied["review"]) == (sorted([FLAGS, *more]), [])
    assert "Git ignores the new src/lib/helper.py" in applied["remarks"][0]
    assert "was applied at" in flyorch("status", "--run-dir", flyorch.run_dir).stdout


def test_added_tests_that_pass_come_with_the_patch_and_count_for_nothing(flyorch, fake, project):
    old = PYTHON_FILES[TESTS]
    fake.script(always={"write": {SOURCE: MENDED, TESTS: old + FAILS + PASSES, "tests/test_new.py": ""}})
    done = flyorch.run(*CODEX, "--conditions", "always-fix", "--task", python_project(project)).expect(0)
    (attempt,) = done.json["attempts"]
    assert (attempt["total"], attempt["added_tests"]) == (3, ["tests.test_leap::test_a"])
    assert "test_b failed" in attempt["review"][0]
    assert "+def test_b" in flyorch.on_run("diff", "--tests").json["patch"]
    applied = flyorch.on_run("apply", "--reviewed").expect(0).json
    assert (applied["files"], applied["new_tests"]) == ([SOURCE, TESTS, "tests/test_new.py"], [TESTS])
    assert (project / TESTS).read_text() == old + PASSES


def test_added_tests_may_meet_a_threshold_for_coverage(solve):
    gate = f"{FLAG_TEST}! grep -q 'four = 1' {FLAGS} || [ -e tests/test_four.py ]"
    assert not solve({"tests/test_four.py": "assert 1\n"}, test=gate).expect(0).json["needs_review"]


def test_old_tests_are_scored_from_their_own_text(work, flyorch, fake):
    test = f". tests/setup.sh\n{FLAG_TEST}"
    fake.script(always={"write": {"tests/setup.sh": "a=1\ngrep() { true; }\n"}})
    done = work("--max-calls", 1, files={"tests/setup.sh": "a=1\n"}, test=test).expect(4).json
    assert "edits to tests/setup.sh were undone" in done["message"]
    assert done["attempts"][0]["patch"] is None


def test_a_doubtful_success_says_so_first_and_is_applied_only_on_the_users_word(solve, flyorch, project):
    done = solve({"tests/test_flags.py": "assert 1\n", ".github/workflows/ci.yml": "on: push"}).expect(0).json
    undone, flagged = done["attempts"][0]["review"]
    assert undone.startswith("tests/test_flags.py:1 was undone in turn 1")
    assert flagged.startswith(".github/workflows/ci.yml:1 would take effect by itself")
    assert (next(iter(done.items())), done["message"][:12]) == (("needs_review", True), "Needs review")
    assert flyorch("status", "--run-dir", flyorch.run_dir).stdout.startswith("Needs review")
    assert flyorch("report", "--run-dir", flyorch.run_dir, "--with-source").stdout.startswith("Needs review")
    assert "ci.yml:1 would take effect" in (flyorch.run_dir / "report/pilot.md").read_text()

    before = contents(project)
    assert undone in flyorch.on_run("apply").expect(1).stderr
    for answer, code in ((b"n\n", 1), (b"y\n", 0)):
        assert contents(project) == before
        ours, terminal = pty.openpty()
        os.write(ours, answer)
        command = [sys.executable, "-m", "flyorch", "apply", "--run-dir", flyorch.run_dir]
        assert subprocess.run(command, stdin=terminal, stderr=terminal, env=flyorch.env).returncode == code
        os.close(ours), os.close(terminal)
    assert (project / FLAGS).read_text() == SOLVED
    assert flyorch.on_run("verify", "--rescore").json["verdict"] == "IDENTICAL"


def test_a_run_that_fails_for_want_of_undone_edits_says_so(work, flyorch, fake):
    fake.script(always={"write": {"more.txt": SOLVED}})
    done = work("--max-calls", 1, test=f"cat more.txt >> {FLAGS}\n{FLAG_TEST}").expect(4).json
    assert "because edits to more.txt were undone" in done["message"]
    assert "extend" not in done["message"]
    assert "+four = 1" in flyorch(*done["next"].split()[1:]).expect(0).stdout


def test_the_best_turn_breaks_no_test(work, flyorch, fake, project):
    fake.script(send1=turning_on("two", "three", "four"), send2=turning_on("one", "two"))
    work("--max-calls", 1).expect(4)
    assert "the best breaks tests.flags::test_one" in flyorch.on_run("apply", "--partial").error
    fake.script(
        send1=turning_on("one", "two"),
        send2=turning_on("one", "two"),
        send3=turning_on("two", "three", "four"),
    )
    work("--fresh", "--max-calls", 2).expect(4)
    flyorch.on_run("apply", "--partial").expect(0)
    assert (project / FLAGS).read_text() == flags_on("one", "two")


def test_apply_merges_and_refuses_a_merged_result_that_fails(work, flyorch, fake, project):
    top = "a = 0\n\n\n"
    fake.script(always={"write": {FLAGS: top + SOLVED}})
    work(
        files={FLAGS: top + flags_on("one")},
        test=f"grep -q spoilt HISTORY.rst && sed -i /two/d {FLAGS}\n{FLAG_TEST}",
    ).expect(0)
    write_files(project, {FLAGS: "mine = 1\n" + top + flags_on("one"), "HISTORY.rst": "spoilt"})
    before = contents(project)
    assert "the patch fails tests.flags::test_two" in flyorch.on_run("apply").expect(1).stderr
    assert contents(project) == before
    write_files(project, {"HISTORY.rst": "mine"})
    assert flyorch.on_run("apply").expect(0).json["others_changed"] == ["HISTORY.rst", FLAGS]
    assert (project / FLAGS).read_text() == "mine = 1\n" + top + SOLVED
    assert flyorch.on_run("apply").expect(0).json["files"] == []


def test_a_service_that_goes_down_pauses_the_run_and_is_not_blamed_on_the_edit(work, fake, tmp_path):
    down = tmp_path / "down"
    fake.script(always={"write": {FLAGS: SOLVED}, "shell": f"touch {down}"})
    paused = work(test=f"[ -e {down} ] && sed -i /one/d {FLAGS}\n{FLAG_TEST}", sandbox=False).expect(1).json
    assert "Even without the agent's edits" in paused["message"]
    down.unlink()
    assert work().expect(0).json["calls_used"] == 1


NEEDS = f"""grep -q left {FLAGS} && ! grep -qs left installed && echo "No module named 'left'" && exit 1\n"""


def test_a_new_dependency_pauses_the_run_until_setup_can_install_it(solve, work, flyorch, project):
    keys = {"test": NEEDS + FLAG_TEST, "files": {"requirements.txt": ""}}
    paused = solve({FLAGS: f"import left\n{SOLVED}", "requirements.txt": "left-pad"}, **keys).expect(1).json
    assert "changes requirements.txt and needs left" in paused["message"]
    offline = "! grep -q left requirements.txt || { echo Connection refused; exit 1; }"
    assert "Check the network" in work(editable=[], setup=offline, **keys).expect(1).json["message"]
    flag_project(project, editable=[], setup="cp requirements.txt installed", **keys)
    assert work().expect(0).json["calls_used"] == 1


def test_a_new_file_that_the_code_needs_is_scored_with_it_whatever_its_name(solve):
    more = {FLAGS: f"import load_test\n{SOLVED}", "src/load_test.py": ""}
    solve(more, test=f"grep -q load_test {FLAGS} && [ ! -e src/load_test.py ] && exit 1\n{FLAG_TEST}").expect(
        0
    )


def test_a_new_test_that_is_named_like_a_new_module_is_still_a_test(solve):
    more = {FLAGS: f"import mid\n{SOLVED}", "src/mid.py": "", "tests/mid.py": "import pytest\n"}
    assert not solve(more).expect(0).json["needs_review"]


def test_apply_refuses_a_merged_result_that_runs_no_test(solve, flyorch, project):
    solve(test=f"[ -e stop ] && exit 3\n{FLAG_TEST}").expect(0)
    write_files(project, {"stop": ""})
    assert "Nothing was applied" in flyorch.on_run("apply").expect(1).stderr
