"""pytest, through its JUnit report."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.python import PythonRunner
from flyorch.tasks.runners.runner import Call, Draft, Survey, cut_short

# One broken file or one failure must not hide the other tests.
OPTIONS = "--continue-on-collection-errors --maxfail=0"
CONFIGURATION = r"^(\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$"


class Pytest(PythonRunner):
    name = "pytest"
    lacks: Mapping[str, str] = {
        r"No module named pytest\b|pytest: not found": "Install pytest, or `link` an environment with it.",
        r"unrecognized arguments: --": "Install the pytest plug-in that has this option.",
        **PythonRunner.lacks,
    }

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if self.test_files(survey) or any("--doctest" in survey.text(p) for p in survey.named(CONFIGURATION)):
            yield self.draft(survey, "-m pytest --junitxml={junit}")

    def prepare(self, call: Call) -> None:
        call.add_option("PYTEST_ADDOPTS", OPTIONS)

    def read_report(self, report: Element | Mapping[str, object], call: Call) -> list[Result] | None:
        if not isinstance(report, Element) or not _is_pytests(report):
            return None
        results: dict[str, Result] = {}
        for case in junit.cases(report, call):
            result = _result(case)
            # A test is listed twice when both it and its teardown fail.
            if result.name not in results or results[result.name].outcome != "failed":
                results[result.name] = result
        return list(results.values())

    def read_ending(self, output: str) -> list[Result]:
        ended = "_pytest.outcomes.Exit" in output[-5000:]
        return [_exited()] if ended else []


def _is_pytests(report: Element) -> bool:
    return report.get("name") == "pytest tests" or any(
        s.get("name") == "pytest" for s in report.iter("testsuite")
    )


def _exited() -> Result:
    return cut_short("pytest", "something called pytest.exit.")


def _result(case: junit.Case) -> Result:
    if not case.title:  # the test that the run was cut short in
        return _exited()
    if not case.get("classname"):  # a whole module, which failed or was skipped while it was collected
        return case.result(placeholder=True, file=case.title.replace(".", "/") + ".py")
    return case.result(file=_file(case))


def _file(case: junit.Case) -> str:
    """The end of its path. A doctest in a module has none, since the rest of that file is source."""
    group, function = case.get("classname"), case.title.partition("[")[0]
    if group.endswith(case.title) and case.title.endswith((".rst", ".txt", ".md")):
        return case.title
    parts = group.split(".")
    if "." in function or function in parts:
        return ""
    while len(parts) > 1 and parts[-1][:1].isupper():
        parts.pop()
    return "/".join(parts) + ".py"
