import pytest

from flyorch.errors import FlyorchError
from flyorch.journal.records import BackendInfo
from flyorch.studies.design import Design, make_plan
from flyorch.studies.upgrade import hash_of_plan
from flyorch.tasks.exam.paper import program_of

WITH_LEARNERS = ["readout", "random", "always-fix", "pixels"]
BACKEND = BackendInfo(name="local", label="local", model=None, cli_version="1", permissions={})


def plan(**fields):
    return make_plan(
        Design.model_validate({"first_seed": 5001, "arms": WITH_LEARNERS, **fields}), None, BACKEND, {}
    )


def given(*names):
    return [
        {"task": {"name": name, "workspace": name[0], "editable": "a", "test": "b"}, "built_in": None}
        for name in names
    ]


def test_a_seed_draws_tasks_for_all_arms_and_holds_programs_out():
    made = plan(seeds=3, tasks=7, train_tasks=20)
    for draw in made.draws:
        trained, scored = ({program_of(t.name).name for t in side} for side in (draw.training, draw.scored))
        assert (len(draw.training), len(draw.scored), len(trained), len(scored)) == (20, 7, 6, 6)
        assert trained.isdisjoint(scored)
    assert len({frozenset(task.program for task in draw.scored) for draw in made.draws}) == 3
    assert len({task.name for draw in made.draws for task in draw.scored + draw.training}) == 81

    lanes = [lane for lane in made.lanes() if lane.draw.seed == 5002]
    assert (
        len({tuple((u.task, seed) for u, seed in lane.units() if u.phase == "scored") for lane in lanes}) == 1
    )
    assert {lane.arm for lane in lanes if len(list(lane.units())) == 27} == {"readout", "pixels"}
    # The same seed gives the same scored tasks in another study.
    assert plan(arms=["rule"], first_seed=5002, seeds=1, tasks=7).draws[0].scored == made.draws[1].scored


def test_given_tasks_are_split_only_for_learners():
    for draw in plan(task=given("a", "b", "c", "d", "e"), seeds=4).draws:
        trained, scored = ({task.name for task in side} for side in (draw.training, draw.scored))
        assert (len(trained), len(draw.training), len(scored), trained & scored) == (2, 9, 3, set())
    for draw in plan(task=given("a1", "a2", "b1", "b2"), seeds=4).draws:
        assert {task.name[0] for task in draw.training}.isdisjoint(task.name[0] for task in draw.scored)
    draws = plan(task=given("a", "b", "c"), arms=["rule", "random"], seeds=6).draws
    assert {"".join(sorted(task.name for task in draw.scored)) for draw in draws} == {"abc"}
    assert len({draw.scored[0].name for draw in draws}) > 1


def test_the_hash_covers_the_comparison_the_seeds_and_the_budget():
    changes = [
        {},
        {"primary": ["readout", "pixels"]},
        {"first_seed": 5002},
        {"max_calls": 100},
        {"effect": 10},
        {"deadline": 5},
    ]
    hashes = [
        hash_of_plan(plan(seeds=2, tasks=2, **one).model_dump(mode="json"), 2) for one in (*changes, {})
    ]
    assert len(set(hashes)) == len(changes) and hashes[-1] == hashes[0]


def test_the_shares_never_add_up_to_more_than_the_budget():
    made = plan(
        arms=["rule", "random", "frozen"], seeds=7, tasks=1, max_calls=83, max_tokens=1000, max_cost=2
    )
    assert (made.attempts(), made.share.calls, made.share.tokens) == (21, 3, 47)
    assert 1.999999 < 21 * made.share.cost <= 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"max_calls": 100}, "--max-calls leaves nothing for each of the 1,200 attempts"),
        ({"max_calls": 0}, "--max-calls leaves nothing"),
        ({"max_tokens": 5}, "--max-tokens leaves nothing"),
        ({"backend": "codex"}, "could make 6,000 calls"),
        ({"seeds": 1000, "tasks": 1000}, "the limit is 100,000"),
        ({"primary": ["readout", "rule"]}, "--primary must name two of the selectors"),
        ({"task": given("a")}, "there is only one"),
        ({"task": given("a1", "a2")}, "there is only one"),
        ({"task": given("a", "a")}, "Two tasks are called a"),
    ],
)
def test_a_design_that_cannot_run_is_refused(fields, cause):
    with pytest.raises(FlyorchError, match=cause):
        plan(**fields)


def test_by_default_reflex_stands_beside_its_controls():
    made = make_plan(Design(seeds=1, tasks=1), None, BACKEND, {})
    assert made.arms == ["reflex", "always-fix", "random", "reflex-shuffled", "reflex-blind"]
    assert (made.comparisons[0], made.learners) == (("reflex", "always-fix"), [])
