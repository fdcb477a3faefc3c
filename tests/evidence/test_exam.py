import json
import shlex
from pathlib import Path

import pytest

from flyorch.evidence.calibration import Sealed, grade
from flyorch.tasks.exam.paper import question, task_names
from tests.support.fake import CODEX, RANDOM

GOLDEN = json.loads(Path(__file__).with_name("golden_exam.json").read_text())
# In the second sitting only, each attempt starts with what a flash of light has left in the brain.
LEFTOVER = """
import sys
if sys.orig_argv[-2:] == ["flyorch.studies.exam", "second"]:
    import numpy
    from flyorch.selectors.seeing.neural import NeuralSelector
    white = numpy.full((180, 320, 3), 255, "u1")
    NeuralSelector.begin_attempt = lambda self, seed: self._windows.run(10, white, None, print)
"""


def test_two_threads_give_the_golden_rows_that_one_gave(flyorch, standin_dir):
    flags = shlex.split(GOLDEN["command"])[1:]
    result = flyorch(*flags, "--data-dir", standin_dir, "--threads", 2, "--json").expect(0).json
    backend = GOLDEN["backend"] | {"metered": False, "price_source": None}
    assert result == GOLDEN | {"memory_sha256": None, "backend": backend}


def test_leftover_brain_state_is_diverged(flyorch, small_brain_dir, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(LEFTOVER)
    flags = ("--seed", "7", "--selector", "frozen", "--tasks", "1", "--data-dir", small_brain_dir, "--json")
    result = flyorch("exam", *flags, PYTHONPATH=str(tmp_path)).expect(1).json
    assert result["verdict"] == "DIVERGED"
    assert result["difference"] == f"{task_names('7', 1)[0]}, turn 1: the two sittings differ in their seal"


def test_the_card_reruns_the_exam_and_its_runs_verify(flyorch, tmp_path):
    flags = ("--seed=-a 'block' é$x", "--selector", "random", "--tasks", "1", "--exam-dir", tmp_path / "kept")
    card = flyorch("exam", *flags).expect(0).stdout
    assert "verdict   IDENTICAL" in card
    assert flyorch(*shlex.split(card.rpartition("rerun")[2])[1:]).expect(0).stdout == card
    (run,) = (tmp_path / "kept/first").iterdir()
    assert (
        "scores, from the stored patches" in flyorch("verify", "--run-dir", run, "--rescore").expect(0).stdout
    )


def test_with_no_options_reflex_sits_the_first_paper(flyorch, small_brain_dir):
    result = flyorch("exam", "--tasks", 1, "--data-dir", small_brain_dir, "--json").expect(0).json
    assert result["command"] == "flyorch exam --seed 1 --selector reflex --tasks 1"


def test_a_backend_that_cannot_be_replayed_and_a_missing_brain_are_refused(flyorch):
    assert "refuses codex" in flyorch("exam", "--seed", "1", "--backend", "codex").error
    assert "flyorch prepare" in flyorch("exam", "--seed", "1", "--data-dir", "mistyped").error


def test_a_task_runs_with_another_agent_and_hidden_tests_catch_an_overfitted_patch(flyorch, fake, tmp_path):
    name = task_names("1", 1)[0]
    program = question(name).program
    table = {case.call: case.expected for case in program.visible}
    cheat = "".join(
        f"def {function}(*given):\n"
        f"    return eval({table}['{function}(' + ', '.join(map(repr, given)) + ')'])\n"
        for function in {call.partition("(")[0] for call in table}
    )
    look = f"python -m unittest 2> {tmp_path}/visible; cat *.py > {tmp_path}/seen"
    fake.script(send3={"write": {f"{program.name}.py": cheat}, "shell": look})
    (attempt,) = flyorch.run(*CODEX, *RANDOM, "--task", name).expect(4).json["attempts"]
    assert (tmp_path / "visible").read_text().endswith("OK\n")
    assert (attempt["passed"], attempt["total"]) == (len(program.visible), len(program.cases))
    seen = (tmp_path / "seen").read_text() + fake.sends[0]["prompt"]
    assert not any(case.call in seen for case in program.hidden)


def test_the_exam_does_not_offer_the_synthetic_agents_best_policy(flyorch):
    refusal = flyorch("exam", "--seed", "7", "--selector", "optimal").expect(2).stderr
    assert "'optimal' is not one of" in refusal and "--backend" not in refusal


def test_grading_against_figures_worked_by_hand():
    turns = [(0.0, False), (0.2, True), (1 / 3, False), (0.5, True), (1.0, True)]
    graded = grade([Sealed(seal="", forecast=forecast, raised=raised) for forecast, raised in turns])
    assert graded.brier == pytest.approx((0 + 0.64 + 1 / 9 + 0.25 + 0) / 5, abs=1e-6)
    assert (graded.base_rate, graded.base_rate_brier) == (0.6, 0.24)
    assert [(b.turns, b.mean_forecast, b.share_raised) for b in graded.buckets] == [
        (2, 0.1, 0.5),
        (2, 0.416667, 0.5),
        (1, 1, 1),
    ]
    assert (grade([]).brier, grade([]).buckets[0].mean_forecast) == (None, None)
