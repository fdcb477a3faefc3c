"""pytest and unittest, with the interpreter, the environment and the import path that they share."""

import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from xml.etree.ElementTree import Element

from pydantic import TypeAdapter, ValidationError

from flyorch.journal.results import Result
from flyorch.tasks.rules import decides_tests
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.runner import Call, Draft, Runner, Survey, cut_short, gist

PYTEST_CONFIGURATION = r"^(\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$"
PYTEST_EXITED = cut_short("pytest", "something called pytest.exit.")
IMPORT_CURE = (
    "If the project is installed in a virtual environment, add that to `link`. "
    'Or set env = { PYTHONPATH = "{workspace}/src" }.'
)


class PythonRunner(Runner):
    sources = (".py",)
    unseen_cure = IMPORT_CURE
    lacks: Mapping[str, str] = {
        r"No module named '?(?P<name>\w+)(?![\w.])": (
            f"Either that is not installed, or the tests do not see the copy's code. {IMPORT_CURE}"
        ),
    }

    def test_files(self, survey: Survey) -> list[str]:
        """List the tests by their usual names, or by the looser ones that a configuration can choose."""
        sources = survey.named(r"\.py$")
        if usual := [path for path in sources if decides_tests(path)]:
            return usual
        likely = (path for path in sources if re.search(r"(?i)test|check|spec", path))
        return [path for path in likely if re.search(r"(?m)^(def|class) (?i:test|check)", survey.text(path))]

    def draft(self, survey: Survey, arguments: str) -> Draft:
        environments = sorted(path.parent.name for path in survey.root.glob("*/pyvenv.cfg"))
        link = sorted(environments, key=lambda name: name != ".venv")[:1]
        python = "python" if link or shutil.which("python") else "python3"
        folders = ":".join(f"{{workspace}}/{folder}" for folder in _import_folders(survey))
        env = {"PYTHONPATH": folders} if folders else {}
        return Draft(f"{python} {arguments}", len(self.test_files(survey)), link, env)


def _import_folders(survey: Survey) -> list[str]:
    """List the import folders of the project and its members, but for the root, which `python -m` adds."""
    manifests = [path for path in survey.named(r"(^|/)(pyproject\.toml|setup\.py)$") if "/" in path]
    is_workspace = "[tool.uv.workspace]" in survey.text("pyproject.toml")
    members = {PurePath(path).parent for path in manifests if is_workspace or path.startswith("packages/")}
    holders = {folder for path in survey.named(r"\.py$") for folder in PurePath(path).parents}
    folders: list[str] = []
    for member in (PurePath(), *sorted(one for one in members if not decides_tests(f"{one}/"))):
        inner = [member / name for name in ("src", "lib") if member / name in holders]
        inner = [folder for folder in inner if not (survey.root / folder / "__init__.py").exists()]
        folders += map(str, inner[:1] or ([member] if member.parts else []))
    return folders


class Pytest(PythonRunner):
    lacks: Mapping[str, str] = {
        r"No module named pytest\b|pytest: not found": "Install pytest, or `link` an environment with it.",
        r"unrecognized arguments: --": "Install the pytest plug-in that has this option.",
        **PythonRunner.lacks,
    }

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        configuration = map(survey.text, survey.named(PYTEST_CONFIGURATION))
        if self.test_files(survey) or any("--doctest" in text for text in configuration):
            yield self.draft(survey, "-m pytest --junitxml={junit}")

    def prepare(self, call: Call) -> None:
        # One broken file or one failure must not hide the other tests.
        call.add_option("PYTEST_ADDOPTS", "--continue-on-collection-errors --maxfail=0")

    def wrote(self, report: Element) -> bool:
        suites = (suite.get("name") for suite in report.iter("testsuite"))
        return report.get("name") == "pytest tests" or "pytest" in suites

    def read_junit(self, report: Element, call: Call) -> list[Result]:
        results: dict[str, Result] = {}
        for case in junit.cases(report, call):
            result = _result(case)
            # A test is listed twice when both it and its teardown fail.
            if result.name not in results or results[result.name].outcome != "failed":
                results[result.name] = result
        return list(results.values())

    def read_ending(self, output: str) -> list[Result]:
        return [PYTEST_EXITED] if "_pytest.outcomes.Exit" in output[-5000:] else []


def _result(case: junit.Case) -> Result:
    if not case.title:  # the test that the run was cut short in
        return PYTEST_EXITED
    if not case.get("classname"):  # a whole module, which failed or was skipped while it was collected
        return case.result(placeholder=True, file=case.title.replace(".", "/") + ".py")
    return case.result(file=_file(case))


def _file(case: junit.Case) -> str:
    """Return the end of a test's path. A doctest in a module has none, as the rest of that file is source."""
    group, function = case.get("classname"), case.title.partition("[")[0]
    if group.endswith(case.title) and case.title.endswith((".rst", ".txt", ".md")):
        return case.title
    parts = group.split(".")
    if "." in function or function in parts:
        return ""
    while len(parts) > 1 and parts[-1][:1].isupper():
        parts.pop()
    return "/".join(parts) + ".py"


class Unittest(PythonRunner):
    """It writes no report, so a hook that does is run in its place."""

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        files = [one for one in self.test_files(survey) if re.search("unittest|TestCase", survey.text(one))]
        if not files:
            return
        tops = {path.partition("/")[0] for path in files}
        folder = next((name for name in ("tests", "test") if name in tops), "")
        options = f" -s {folder}" if folder and f"{folder}/__init__.py" not in survey.paths else ""
        if not any(path.rpartition("/")[2].startswith("test") for path in files):
            options += " -p '*test*.py'"
        yield self.draft(survey, "-m unittest" + (f" discover{options}" if options else ""))

    def prepare(self, call: Call) -> None:
        if not call.names_report:
            hook = shlex.quote(str(call.notes / "report_unittest.py"))
            call.line = re.sub(r"(?<!\S)-m\s*unittest(?![\w.])", lambda found: hook, call.line)

    def read_output(self, output: str, call: Call) -> list[Result]:
        results = []
        for notes in sorted(call.notes.glob("unittest-*.json")):
            try:
                written = TypeAdapter(list[Result]).validate_json(call.relative(notes.read_text("ascii")))
            except (ValidationError, UnicodeError):
                continue  # killed while it wrote
            results += [test.model_copy(update={"message": gist(test.message)}) for test in written]
        return results


PYTHON = (Pytest(), Unittest())
