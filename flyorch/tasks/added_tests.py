"""Runs the tests that an agent has added, and keeps those that pass."""

from flyorch.journal.results import Result, Results
from flyorch.tasks.files import Changes, File
from flyorch.tasks.hunks import without_test
from flyorch.tasks.scoring import against_baseline, has_run
from flyorch.tasks.suite import EXIT_CHECK, Suite
from flyorch.text import one_line, some_of

MOST_TRIES = 3


def keep_passing(suite: Suite, code: Changes, tests: Changes, scored: Results) -> tuple[Results, Changes]:
    """Return the score with what became of the added tests, and those of them that go with the patch."""
    if not tests:
        return scored, tests
    whole, kept = _run(suite, code | tests, scored), tests
    if scored.failing and {test.name for test in whole.failing} <= {test.name for test in scored.excused}:
        note = (
            f"The old tests pass only with what was added to {some_of(sorted(tests))}, which does not count."
        )
        found = {
            "needs_undone": [*scored.needs_undone, *sorted(tests)],
            "note": f"{scored.note} {note}".strip(),
        }
        return scored.model_copy(update=found), {}
    unsteady = {test.name for test in scored.tests if test.outcome == "failed" or test.flaky}
    causes: list[Result] = []
    # A patch that is no success is not worth the runs that would sort its tests.
    for tries_left in reversed(range(1 if scored.failing else MOST_TRIES)):
        if not (failing := [test for test in whole.failing if test.name not in unsteady]):
            break
        causes += failing
        kept = _without(suite, kept, failing) if tries_left else {}
        whole = _run(suite, code | kept, scored) if kept else scored
    known = {test.name for test in scored.tests}
    added = [test.name for test in whole.tests if has_run(test) and test.name not in known]
    results = scored.model_copy(update={"added": added})
    if causes:
        left_out = some_of([path for path in tests if kept.get(path) != tests[path]])
        failed = f"{some_of([test.name for test in causes])} failed: {one_line(causes[0].message)}"
        said = f"Tests that were added to {left_out} are left out, because with them {failed}"
        results = results.model_copy(
            update={"review": [*scored.review, said], "note": f"{scored.note} {said}".strip()}
        )
    return results, kept


def _run(suite: Suite, changes: Changes, scored: Results) -> Results:
    run, before = suite.run(changes), [test for test in scored.tests if test.name != EXIT_CHECK]
    return run.with_exit_check(against_baseline(run.tests, Results(tests=before), lambda test: False))


def _without(suite: Suite, tests: Changes, failing: list[Result]) -> Changes:
    """Take out the failing tests, or else their files, or else all that was added."""
    left: Changes = {}
    for path, file in tests.items():
        old, text = (
            one.content.decode(errors="surrogateescape") if one else ""
            for one in (suite.snapshot.get(path), file)
        )
        for test in (test for test in failing if path.endswith(test.file)):
            text = without_test(old, text, test.name)
        if file and (text != old or path not in suite.snapshot.paths):
            left[path] = File(text.encode(errors="surrogateescape"), file.kind)
    if left == tests:
        files = tuple(test.file for test in failing if test.file)
        left = {path: file for path, file in tests.items() if not path.endswith(files)}
    return left if left != tests else {}
