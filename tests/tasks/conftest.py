from contextlib import ExitStack, closing
from itertools import count

import pytest

from flyorch.tasks.project import Project, project_snapshot
from flyorch.tasks.suite import Suite
from flyorch.tasks.taskfile import TaskFile, read_task_file


@pytest.fixture
def root(tmp_path):
    return tmp_path / "project"


@pytest.fixture
def open_project(tmp_path):
    with ExitStack() as stack:
        numbers = count()

        def opened(task):
            task = task if isinstance(task, TaskFile) else read_task_file(task)
            snapshot = stack.enter_context(closing(project_snapshot(task)))
            return Project(Suite(task, snapshot, tmp_path / f"the scratch {next(numbers)}"))

        yield opened
