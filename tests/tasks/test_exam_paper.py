import hashlib
from contextlib import closing

import pytest

from flyorch.tasks.exam.checker import answers
from flyorch.tasks.exam.paper import programs, question, task_names, with_bugs
from flyorch.tasks.exam.task import ExamTask, exam_snapshot
from flyorch.tasks.files import File


@pytest.mark.parametrize("program", programs(), ids=lambda program: program.name)
def test_each_program_is_correct(program):
    assert answers(program.source, [case.call for case in program.cases]) == [
        case.expected for case in program.cases
    ]
    assert min(len(program.visible), len(program.hidden)) >= 5


def test_a_paper_uses_twelve_programs_and_one_to_three_bugs():
    papers = [[question(name) for name in task_names(seed, 12)] for seed in ("1", "2", "any text")]
    for paper in papers:
        assert len({asked.program.name for asked in paper}) == 12
        assert {len(asked.bugs) for asked in paper} == {1, 2, 3}
    assert len({asked.source for paper in papers for asked in paper}) > 30


def test_a_name_means_the_same_task_for_ever():
    sources = "".join(question(name).source for name in task_names("0", 48))
    assert hashlib.sha256(sources.encode()).hexdigest()[:16] == "5eb8c71630812028"


def test_each_bug_mended_raises_the_score_and_bad_programs_score_nothing():
    name = task_names("1", 3)[-1]
    asked = question(name)
    with closing(exam_snapshot(name)) as snapshot:
        task = ExamTask(name, snapshot)

        def passed(source):
            return task.score({f"{asked.program.name}.py": File(source.encode())}, task.baseline()).passed

        scores = [passed(with_bugs(asked.program.source, asked.bugs[mended:])) for mended in range(4)]
        assert (
            task.baseline().passed
            == scores[0]
            < scores[1]
            < scores[2]
            < scores[3]
            == len(asked.program.cases)
        )
        assert [
            passed(source) for source in ("while True:\n    x = 1", "def (", "import os; os._exit(0)")
        ] == [
            0,
            0,
            0,
        ]
