"""A goal in words is proved by tests, met by a fix, and committed on a branch."""

import json

import pytest
import tomlkit

from tests.support.fake import CODEX
from tests.support.projects import MENDED, PYTHON_FILES, SOURCE, git, python_project, write_files
from tests.support.running import contents

GOAL = "last([1, 2]) gives 1, and should give 2"
CODE, TESTS = "code.sh", "tests/cases.sh"
WRONG, RIGHT, FITTED = (
    "last() { echo $1; }\n",
    "last() { shift $(($# - 1)); echo $1; }\n",
    "last() { echo ${2:-$1}; }\n",
)
OLD = "it('one', 7, 7)\n"
PROOF, HARDER = OLD + "it('two', 2, 1 2)\n", OLD + "it('two', 2, 1 2)\nit('three', 3, 1 2 3)\n"
# Each line of the cases is a test: its name, what `last` should give, and the arguments.
RUNNER = f""". ./{CODE}; echo '<testsuite>' > {{junit}}
sed -n "s/^it('\\(.*\\)', \\(.*\\), \\(.*\\))/\\1 \\2 \\3/p" {TESTS} | while read name wanted given; do
  result=; [ "$(last $given)" = $wanted ] || result="<failure message='gave $(last $given)'/>"
  echo "<testcase name='$name' file='{TESTS}'>$result</testcase>"
done >> {{junit}}; echo '</testsuite>' >> {{junit}}
"""


def writes(code=None, tests=None, **more):
    return {"write": {path: text for path, text in ((CODE, code), (TESTS, tests)) if text}, **more}


@pytest.fixture
def pursue(flyorch, project):
    def run(*flags, files=(), **keys):
        if not project.exists():
            write_files(project, {CODE: WRONG, TESTS: OLD, **dict(files)})
            task = {"test": RUNNER, "conditions": ["always-fix"], **keys}
            (project / "flyorch.toml").write_text(tomlkit.dumps(task))
        return flyorch.run(*CODEX, "--task", project, *(flags or ("--goal", GOAL)))

    return run


def verdict(flyorch, *flags):
    return flyorch.on_run("verify", "--rescore", *flags).json["verdict"]


def test_from_a_goal_to_a_branch_and_a_pull_request(pursue, flyorch, fake, project, small_brain_dir):
    summary = "It took the first. Thanks, @all ```"
    fake.script(test=writes(RIGHT, PROOF + "it('easy', 1, 1)\n"), fix=writes(RIGHT, say=summary))
    done = pursue("--goal", GOAL, "--conditions", "reflex", "--data-dir", small_brain_dir).expect(0)
    assert done.stderr.index("must first write tests") < done.stderr.index("Starting")
    assert "passes the tests that it wrote" in done.json["message"]
    (attempt,) = done.json["attempts"]
    assert (attempt["calls"], attempt["goal_tests"]) == (2, [{"name": "two", "message": "gave 1"}])
    assert "easy passes already" in fake.sends[1]["prompt"]
    assert (
        done.json["last_word"],
        done.json["needs_review"],
        verdict(flyorch, "--data-dir", small_brain_dir),
    ) == (
        summary,
        False,
        "IDENTICAL",
    )

    for command in (
        "init",
        "add code.sh tests",
        "commit -m start",
        "config user.name Ann",
        "config user.email a@b.c",
    ):
        git(project, *command.split())
    write_files(project, {"notes.txt": "mine"})
    before = {path: content for path, content in contents(project).items() if "/objects/" not in path}
    applied = flyorch.on_run("apply", "--branch", "fix-last").expect(0).json
    assert "uncommitted notes.txt is not on the branch" in applied["remarks"][0]
    assert before.items() <= contents(project).items()
    assert (
        git(project, "log", "-1", "--format=%an%n%B", "fix-last").decode() == f"Ann\n{GOAL}\n\n{summary}\n\n"
    )
    assert [git(project, "show", f"fix-last:{path}").decode() for path in (CODE, TESTS)] == [RIGHT, PROOF]
    assert flyorch.on_run("apply", "--branch", "fix-last").expect(0).json == applied
    git(project, "branch", "mine")
    assert "exists already" in flyorch.on_run("apply", "--branch", "mine").error
    body = flyorch.on_run("report", "--pull-request").expect(0).json["body"]
    assert f"````text\n{summary}\n````" in body
    assert "two, written by the agent\n  before: gave 1\n  after:  passes" in body


def test_without_a_failing_test_there_is_no_success(pursue, fake):
    fake.script(always=writes(RIGHT, OLD + "it('easy', 1, 1)\n"))
    assert "shows the goal to be unmet" in pursue("--goal", GOAL, "--max-calls", 2).expect(4).json["message"]
    assert "also add one that fails" in fake.sends[0]["prompt"]


def test_a_frozen_test_cannot_be_changed_or_taken_back(pursue, flyorch, fake):
    fake.script(
        send1=writes(tests=PROOF),
        send2=writes(tests=PROOF.replace("'two', 2", "'two', 1")),
        send3=writes(RIGHT, OLD),
    )
    done = pursue().expect(0).json
    assert (done["calls_used"], done["needs_review"]) == (3, True)
    assert "+it('two', 2, 1 2)" in flyorch.on_run("diff").json["patch"]


def test_tests_that_fail_already_are_the_job_unless_they_are_excused(pursue, flyorch, fake):
    fake.script(always=writes(RIGHT, OLD + "it('other', 9, 1)\n" + PROOF.removeprefix(OLD)))
    done = pursue("--goal", GOAL, "--max-calls", 1, files={TESTS: OLD + "it('other', 9, 1)\n"}).expect(4)
    assert "The job is the tests that fail: other." in done.stderr
    (attempt,) = pursue("--goal", GOAL, "--excuse-failing", "--fresh").expect(0).json["attempts"]
    assert (attempt["excused"], [test["name"] for test in attempt["goal_tests"]]) == (["other"], ["two"])
    assert "--goal was" in pursue("--goal", "Something else.").error


@pytest.mark.parametrize(("then", "review"), [(RIGHT, False), (FITTED + "#\n", True)])
def test_a_challenge_goes_to_fix_and_the_earlier_patch_stays_on_offer(pursue, flyorch, fake, then, review):
    fake.script(send1=writes(FITTED, PROOF, say="MY-NOTES"), send2=writes(tests=HARDER), send3=writes(then))
    done = pursue("--goal", GOAL, "--max-calls", 4, challenge=True).expect(0).json
    challenge = fake.sends[1]
    assert "resume" not in challenge["argv"]
    assert all(part in challenge["prompt"] for part in (GOAL, f"+{FITTED}"))
    assert "MY-NOTES" not in challenge["prompt"]
    assert (done["calls_used"], done["needs_review"], verdict(flyorch)) == (4, review, "IDENTICAL")
    assert ("fails: three: gave 2" in done["message"]) == review
    assert ("three" in flyorch.on_run("diff").json["patch"]) != review


@pytest.mark.parametrize("answer", ["accept", "refuse"])
def test_a_dispute_stops_the_run_until_the_user_decides(pursue, flyorch, fake, project, answer):
    buggy, says = OLD + "it('two', 1, 1 2)\n", "**DISPUTE:** two asserts the bug."
    fake.script(send1=writes(RIGHT, PROOF, say=says), send2={"say": "BLOCKED: both cannot hold."})
    done = pursue(files={TESTS: buggy}).expect(5).json
    assert (done["reason"], pursue().expect(5).json["calls_used"]) == ("needs_decision", 1)
    shown = flyorch("status", "--run-dir", flyorch.run_dir).stdout
    assert says in shown
    assert "+it('two', 2, 1 2)" in shown
    assert "succeeded" in flyorch.on_run("apply").error
    done = flyorch.on_run("decide", answer, "--note", "It is documented.")
    if answer == "refuse":
        assert "The user says: It is documented." in fake.sends[1]["prompt"]
        assert "it is blocked" in done.expect(5).json["message"]
        assert flyorch.on_run("decide", "accept").expect(4).json["attempts"][0]["status"] == "blocked"
    else:
        assert (done.expect(0).json["calls_used"], done.json["needs_review"]) == (1, False)
        flyorch.on_run("apply").expect(0)
        assert (project / TESTS).read_text() == PROOF
        assert "were changed with the user's consent" in done.json["attempts"][0]["remarks"][0]
    assert verdict(flyorch) == "IDENTICAL"
    assert "waits for no decision" in flyorch.on_run("decide", answer).error


@pytest.mark.parametrize("selector", ["always-fix", "reflex"])
def test_a_dispute_may_propose_an_addition_and_its_code_stays_the_agents(
    pursue, flyorch, fake, selector, small_brain_dir
):
    fake.script(always=writes(RIGHT, PROOF, say="DISPUTE: one says too little."))
    pursue("--goal", GOAL, "--conditions", selector, "--data-dir", small_brain_dir).expect(5)
    (attempt,) = flyorch.on_run("decide", "accept").expect(0).json["attempts"]
    assert (attempt["calls"], attempt["goal_tests"]) == (1, [{"name": "two", "message": "gave 1"}])


def test_the_users_tests_must_pass_without_what_was_frozen_among_them(flyorch, fake, project):
    tests, mine = "tests/test_last.py", "from dates.rows import last\ndef test_none():\n    xs = []\n"
    check, proof = "    assert last(xs) is None\n", "def test_two():\n    assert last([1, 2]) == 2\n"
    files = {
        "src/dates/rows.py": "def last(xs):\n    return xs[0] if xs else None\n",
        tests: mine + check,
        SOURCE: MENDED,
    }
    python_project(project, files)
    edits = {
        "src/dates/rows.py": "def last(xs):\n    return xs[-1]\n",
        tests: f"{mine}    xs.append(None)\n{check}{proof}",
    }
    fake.script(always={"write": edits})
    flags = ("--conditions", "always-fix", "--task", project, "--goal", GOAL, "--max-calls", 2)
    flyorch.run(*CODEX, *flags).expect(4)
    assert "these fail: tests.test_last::test_none" in flyorch("status", "--run-dir", flyorch.run_dir).stdout
    assert "test_none: Without what was added to its file: IndexError" in fake.sends[1]["prompt"]


def test_goal_tests_may_meet_a_threshold_for_coverage(pursue, fake):
    fake.script(always=writes(RIGHT, PROOF))
    done = pursue(test=f"{RUNNER}! grep -q shift {CODE} || grep -q two {TESTS}").expect(0)
    assert done.json["calls_used"] == 1


def test_a_test_that_fails_because_a_service_is_down_is_no_proof(pursue, fake, tmp_path):
    (up := tmp_path / "up").touch()
    fake.script(always=writes(tests=OLD + "it('easy', 1, 1)\n", shell=f"rm {up}"))
    test = RUNNER.replace("; echo '<testsuite>'", f"; [ -e {up} ] || last() {{ :; }}; echo '<testsuite>'")
    assert "Even without the agent's edits" in pursue(test=test, sandbox=False).expect(1).json["message"]


def test_a_test_that_fails_a_check_of_types_is_frozen(pursue, fake):
    fake.script(always=writes(RIGHT, PROOF))
    check = f"grep -q shift {CODE} || ! grep -H two {TESTS}"
    assert pursue(checks={"vet": check}).expect(0).json["calls_used"] == 1


def test_a_test_that_fails_a_linter_is_not_frozen(pursue, fake):
    fake.script(send1=writes(RIGHT, PROOF + "# TODO\n"), send2=writes(RIGHT, PROOF))
    pursue(checks={"lint": f"! grep -H TODO {TESTS}"}).expect(0)
    assert "The new tests fail the check lint" in fake.sends[1]["prompt"]


def test_a_test_with_nothing_to_write_is_free(pursue, flyorch, fake):
    fake.script(fix=writes(RIGHT))
    done = pursue("--conditions", "random", files={TESTS: PROOF}).expect(0).json
    jobs = [record.instruction.value for record in flyorch.records("decided")]
    assert ("test" in jobs, done["calls_used"]) == (True, len(jobs) - jobs.count("test"))
    assert verdict(flyorch) == "IDENTICAL"


def test_later_prompts_carry_what_was_found_and_what_was_tried(pursue, fake):
    found = "It takes  the first."
    fake.script(send1=writes(WRONG + "#\n"), send2={"say": found + "x" * 9000}, send3=writes(RIGHT))
    pursue("--conditions", "rule", files={TESTS: PROOF}).expect(0)
    notes = fake.sends[2]["prompt"].partition("<notes>\n")[2]
    assert notes.startswith(f"Call 1, Fix: edited {CODE}; then two failed: gave 1.\n    Done.\n")
    assert f"Call 2, Investigate: no edit.\n    {found}" in notes
    assert len(notes) < 4000


def test_a_check_blocks_only_if_it_passed_at_the_start(pursue, fake):
    fake.script(send1=writes(RIGHT + "# TODO\n"), send2=writes(RIGHT))
    done = pursue(
        "--max-calls", 2, files={TESTS: PROOF}, checks={"lint": f"! grep TODO {CODE}", "old": "false"}
    )
    assert done.expect(0).json["attempts"][0]["checks"] == {
        "lint": "passed",
        "old": "failed, as at the start",
    }
    assert f"Check lint (! grep TODO {CODE}): failed\n    # TODO" in fake.sends[1]["prompt"]
    assert "The check old fails at the start" in done.stderr


def test_a_test_that_lacks_a_fixture_is_not_frozen(flyorch, fake, project):
    fake.script(always={"write": {"tests/test_new.py": "def test_new(pair): ...\n"}})
    flags = ("--task", python_project(project, {SOURCE: MENDED}), "--conditions", "always-fix")
    done = flyorch.run(*CODEX, *flags, "--goal", GOAL, "--max-calls", 1).expect(4)
    assert done.json["attempts"][0]["goal_tests"] == []
    assert "test_new cannot be collected" in done.stderr


def test_only_a_name_that_the_goal_asks_for_may_keep_pytest_from_collecting(flyorch, fake, project):
    tests = "tests/test_leap.py"
    wants = (
        PYTHON_FILES[tests]
        + "\nfrom dates.leap import {0}\n\ndef test_new():\n    assert {0}(2023) == 2024\n"
    )
    mended = MENDED + "\ndef next_leap(year):\n    return year + 4 - year % 4\n"
    fake.script(
        send1={"write": {tests: wants.format("other")}},
        send2={"write": {tests: wants.format("next_leap")}},
        send3={"write": {SOURCE: mended}},
    )
    flags = ("--task", python_project(project, {SOURCE: MENDED}), "--conditions", "always-fix")
    goal = write_files(project.parent, {"issue.md": "Add `next_leap`.\r\n".encode("utf-16")}) / "issue.md"
    (attempt,) = flyorch.run(*CODEX, *flags, "--goal-file", goal).expect(0).json["attempts"]
    assert "cannot be collected" in fake.sends[1]["prompt"]
    assert (attempt["calls"], attempt["passed"], attempt["review"]) == (3, 4, [])
    assert "next_leap" in json.dumps(attempt["goal_tests"])
