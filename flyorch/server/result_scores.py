"""The tests and checks before and after a patch, side by side."""

from flyorch.journal.records import Score
from flyorch.journal.results import UNPROVEN, Result, Results
from flyorch.journal.run import RunReader
from flyorch.journal.state import Turn
from flyorch.journal.summary import describe_score
from flyorch.server.result_views import Comparison, ScoresView
from flyorch.text import clip, counted, one_line, plain

MOST_TESTS, MESSAGE_CHARACTERS = 200, 400
NOT_RUN = "not run"


def scores_of(run: RunReader, turn: Turn | None, floor: Score) -> ScoresView:
    """`floor` is the score of the unchanged code, with the tests that the turn was held to."""
    score = turn.evaluated.score if turn and turn.evaluated else None
    counts = {"before": describe_score(floor), "after": describe_score(score) if score else ""}
    if any(run.store.is_withheld(one.results) for one in filter(None, (floor, score))):
        said = "The names of the tests were withheld when this run was published."
        return ScoresView(**counts, tests=[], others=said, checks=[], remarks=[])
    before = run.store.read_model(floor.results, Results)
    after = run.store.read_model(score.results, Results) if score else Results(tests=[])
    added = [Result(name=name, outcome="passed") for name in after.added]
    goal, as_tests = (
        {test.name for test in before.goal_tests},
        {f"(the check {c.name})" for c in after.checks},
    )
    pairs = _compared(before.tests, [*after.tests, *added], goal)
    pairs = [pair for pair in pairs if pair.name != UNPROVEN and pair.name not in as_tests]
    steady = (
        {("passed", "passed"), ("skipped", "skipped")}
        if score
        else {("passed", NOT_RUN), ("skipped", NOT_RUN)}
    )
    telling = [pair for pair in pairs if pair.is_goal or (pair.before, pair.after) not in steady]
    telling.sort(key=lambda pair: (not pair.is_goal, pair.after != "failed", pair.after == "excused"))
    others = (
        [f"{counted(len(telling) - MOST_TESTS, 'more test')} like these."] if telling[MOST_TESTS:] else []
    )
    if telling and score and (rest := len(pairs) - len(telling)):
        others.append(f"{counted(rest, 'other test')} had the same result before and after.")
    remarks = ["The goal has no test that fails without the patch."] * (
        after if score else before
    ).is_unproven
    return ScoresView(
        **counts,
        tests=telling[:MOST_TESTS],
        others=" ".join(others),
        checks=_compared(before.checks, after.checks, set()),
        remarks=remarks + [plain(said) for said in (after.note, *after.remarks) if said],
    )


def _compared(before: list[Result], after: list[Result], goal: set[str]) -> list[Comparison]:
    then, now = ({test.name: test for test in tests} for tests in (before, after))
    return [
        Comparison(
            name=one_line(name),
            before=_outcome(then.get(name)),
            after=_outcome(now.get(name)),
            message=_failure(now.get(name)) or _failure(then.get(name)),
            is_goal=name in goal,
        )
        for name in then | now
    ]


def _outcome(test: Result | None) -> str:
    return NOT_RUN if test is None else "flaky" if test.flaky else "excused" if test.excused else test.outcome


def _failure(test: Result | None) -> str:
    return clip(plain(test.message), MESSAGE_CHARACTERS) if test and test.outcome == "failed" else ""
