"""The synthetic agent, and the best policy against it."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

from flyorch.agents.backend import Hints, Request
from flyorch.agents.registry import create_backend
from flyorch.agents.temperaments import DEFAULT, TEMPERAMENTS, expected_calls
from flyorch.instructions import Instruction, Situation
from flyorch.journal.results import Results
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.registry import create_selector
from flyorch.selectors.selector import observation_in
from flyorch.tasks.exam.paper import task_names
from flyorch.tasks.exam.task import ExamTask, exam_snapshot
from flyorch.tasks.files import File
from tests.support.learning import ignore

FIRST = Situation("start", "start", 5)


def calls(selector, temperament, allowed=5):
    chooser = create_selector(selector, SelectorOptions(best_policy=TEMPERAMENTS[temperament].best_move))

    def policy(at):
        if selector == "random":
            return list(Instruction)
        return [chooser.decide(observation_in(at, 3, 9), ignore).instruction]

    return expected_calls(TEMPERAMENTS[temperament], policy, allowed)


def test_there_is_something_to_learn():
    assert calls("optimal", DEFAULT) == Fraction(35, 100) + Fraction(65, 100) * (3 + Fraction(195, 1000))
    assert calls("optimal", DEFAULT) < 0.75 * min(calls("always-fix", DEFAULT), calls("random", DEFAULT))
    assert all(calls("optimal", name) < calls("rule", name) for name in TEMPERAMENTS)
    assert calls("optimal", "steady") == calls("always-fix", "steady")


@pytest.mark.parametrize("name", TEMPERAMENTS)
def test_no_policy_of_three_calls_beats_optimal(name):
    """The last call costs the same whatever it is, so five situations make a policy."""
    first = FIRST._replace(calls_left=3)
    situations = [first, *map(first.after, ("investigated", "tested", "stalled", "broke"))]
    policies = (dict(zip(situations, each, strict=True)) for each in itertools.product(Instruction, repeat=5))
    every = [
        expected_calls(TEMPERAMENTS[name], lambda at, one=one: [one.get(at, Instruction.FIX)], 3)
        for one in policies
    ]
    assert calls("optimal", name, 3) == min(every)


def test_the_agent_keeps_to_its_temperaments_chances(tmp_path):
    agent = create_backend("simulated")

    def outcome(seed, at):
        hints = Hints(str(seed), at, 0, lambda mends: ("program.py", "mended" if mends else "broken"))
        return agent.command(Request("", Instruction.FIX, tmp_path, tmp_path, 5, hints=hints)).stdin

    for at in (FIRST, FIRST.after("stalled"), FIRST.after("broke").after("tested")):
        seen = Counter(outcome(seed, at) for seed in range(1000))
        assert (seen[b"mended"] / 10, seen[b"broken"] / 10) == pytest.approx(
            TEMPERAMENTS[DEFAULT].chances_of_fix(at), abs=4
        )


@pytest.mark.parametrize("name", task_names("edits", 12))
def test_its_edits_do_what_they_say_in_every_program(name, request):
    snapshot = exam_snapshot(name)
    request.addfinalizer(snapshot.close)
    task = ExamTask(name, snapshot)

    def edited(changes, mends):
        path, source = task.known_edit(changes, mends)
        changes = {path: File(source.encode())}
        return changes, task.score(changes, Results(tests=[]))

    broken, score = edited({}, False)
    assert score.passed < task.baseline().passed
    assert edited(broken, True)[1].passed == score.total


def test_optimal_follows_what_the_fixes_really_did(flyorch):
    result = flyorch.run("--backend", "simulated", "--conditions", "optimal", "--repeats", 8).expect(0).json
    assert "synthetic" in flyorch.reader.state.backend.label
    assert (result["tokens"], result["cost"]) == (0, 0)
    after = {
        (turn.fed_back.reward, following.decided.instruction)
        for attempt in flyorch.reader.state.attempts
        for turn, following in itertools.pairwise(attempt.turns[:2])
    }
    assert after == {(0, Instruction.INVESTIGATE), (-1, Instruction.TEST)}
    flyorch.on_run("verify", "--rescore").expect(0)


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (("run", "--backend", "simulated", "--model", "kind"), "one of stubborn, careful"),
        (("run", "--backend", "simulated", "--task", "discount"), "only on the exam's tasks"),
        (
            ("study", "--backend", "simulated", "--arms", "rule", "--task", "discount"),
            "only on the exam's tasks",
        ),
        (("run", "--conditions", "optimal"), "Add --backend simulated"),
        (("study", "--arms", "optimal,rule"), "Add --backend simulated"),
        (("run", "--backend", "simulated", "--base-url", "http://127.0.0.1:9"), "has no model"),
    ],
)
def test_what_it_cannot_do_is_refused(flyorch, arguments, cure):
    assert cure in flyorch(*arguments).error
    assert not (flyorch.folder / "runs").exists()
