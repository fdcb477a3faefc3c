from contextlib import ExitStack, closing

import pytest

from flyorch.tasks.project import Project, project_snapshot
from flyorch.tasks.taskfile import read_task_file


@pytest.fixture
def root(tmp_path):
    return tmp_path / "project"


@pytest.fixture
def open_project(tmp_path):
    with ExitStack() as stack:

        def opened(task_file):
            task = read_task_file(task_file)
            snapshot = stack.enter_context(closing(project_snapshot(task)))
            return Project(task, snapshot, tmp_path / "the scoring copy")

        yield opened
