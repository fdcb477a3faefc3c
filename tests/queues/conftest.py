import pytest

from tests.support.fake import OPENCODE
from tests.support.forked import ForkedFlyorch
from tests.support.plans import word_project


@pytest.fixture
def project(tmp_path):
    return word_project(tmp_path / "mön projet")


@pytest.fixture
def flyorch(project):
    with ForkedFlyorch(project) as program:
        yield program


@pytest.fixture
def queue(flyorch, fake, project):
    """Writes a plan of these goals, if any are given, and returns the arguments that work through it."""

    def arguments(goals, *flags):
        if goals:
            (project / "plan.md").write_text("".join(f"- [ ] {goal}\n" for goal in goals.split()))
        return "queue", "plan.md", "--branch", "night", "--json", *OPENCODE, *flags

    return arguments
