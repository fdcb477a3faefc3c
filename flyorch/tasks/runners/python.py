"""pytest, unittest and Django's runner, which a hook makes report test by test under any wrapper."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from pydantic import TypeAdapter

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.python_drafts import python_drafts
from flyorch.tasks.runners.runner import (
    Call,
    Draft,
    Runner,
    Survey,
    blocked,
    cut_short,
    detailed,
    gist,
    places,
    read_text,
)

PYTEST_EXITED = cut_short("pytest", "something called pytest.exit.")
NO_TESTS = Result(name="(no tests)", outcome="skipped", placeholder=True)
IMPORT_CURE = (
    "If the project is installed in a virtual environment, add that to `link`. "
    'Or set env = { PYTHONPATH = "{workspace}/src" }.'
)
INSTALL_CURE = "`uv sync`, `poetry install`, `tox --notest` or pip can make an environment for the tests."
_ISOLATED = re.compile(r"(\s-[A-Za-z]*[SIE][A-Za-z]*\s+(?:-\S+\s+)*)-m\s*(unittest|pytest)(?![\w.])")
_PLUGIN_FIXTURES = (
    r"(transactional_|async_)?db|(admin_|async_)?client|admin_user|rf|settings|live_server|django_\w+|mailoutbox"
    r"|(class_|module_|session_)?mocker|benchmark|subtests|snapshot|freezer|time_machine|faker|fs|qtbot"
    r"|event_loop|anyio_backend|aiohttp_\w+|httpx_mock|requests_mock|respx_mock|httpbin|httpserver"
)


class Python(Runner):
    sources = (".py",)
    unseen_cure = IMPORT_CURE
    lacks: Mapping[str, str] = {
        r"No module named '?pytest\b(?!_)|pytest: (command )?not found|Failed to spawn: `pytest`": (
            f"Install pytest, or `link` an environment with it. {INSTALL_CURE}"
        ),
        r"\b(uv|poetry|pipenv|tox|coverage|django-admin): (command not found|not found|No such file)": (
            "Install that program, and put it on PATH."
        ),
        r"unrecognized arguments: -.*\s+inifile:|ERROR: (Unknown config option|Missing required plugins)"
        r"|Error importing plugin .*No module named '?pytest_"
        rf"|fixture '({_PLUGIN_FIXTURES})' not found|async def functions are not natively supported": (
            "Install the pytest plug-in that provides this."
        ),
        r"Couldn't import Django|No module named '?django(?![\w.])": f"Install Django. {INSTALL_CURE}",
        r"Error loading \w+( or \w+)? module|isn't an available database backend": (
            "Install the database's driver, or choose settings for another database."
        ),
        r"settings are not configured|pytest-django could not find a Django project": (
            'Name the settings, as in env = { DJANGO_SETTINGS_MODULE = "tests.settings" }. '
            "Under pytest, install pytest-django."
        ),
        # While Django is loading the apps, it is a bug in one of them.
        r"(?s)\A(?!.*\bin populate\b).*Apps aren't loaded yet": (
            "Start the tests through Django: with `python manage.py test`, `python -m django test` or "
            "pytest-django."
        ),
        r"Set the \w+ environment variable|not found\. Declare it as envvar|SECRET_KEY setting must not": (
            "Give the settings that variable, under `env` or `secrets`."
        ),
        r"OperationalError.*(?i:connection (to server|failed|refused)|could not connect|can't connect)": (
            "Start the tests' database, and name its port or socket under `services`."
        ),
        r"No module named '?(?P<name>\w+)(?![\w.])": (
            f"Either that is not installed, or the tests do not see the copy's code. {IMPORT_CURE}"
        ),
    }

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        return python_drafts(survey)

    def prepare(self, call: Call) -> None:
        # One broken file or one failure must not hide the other tests, even where the hook is lost.
        call.add_option("PYTEST_ADDOPTS", "--continue-on-collection-errors --maxfail=0")
        if call.cache:  # in a sandbox, a wrapper that wants to install should fail at once
            call.env.setdefault("PIP_RETRIES", "0")
        hook = str(call.notes)
        call.env["PYTHONPATH"] = os.pathsep.join(filter(None, [hook, call.env.get("PYTHONPATH")]))
        if shlex.quote(hook) == hook:  # or it could not stand in a line whose quoting is unknown
            call.line = re.sub(r"\bPYTHONPATH=", lambda found: f"{found[0]}{hook}:", call.line)
            # With these options Python would not look for the hook, which is then run in the runner's place.
            call.line = _ISOLATED.sub(
                lambda found: f"{found[1]}{hook}/sitecustomize.py {found[2]}", call.line
            )
            if "PYTHONPATH" in read_text(call.root / "Makefile"):
                call.add_option("MAKEFLAGS", f"--eval=.SHELLFLAGS={hook}/keep_hook.sh")

    def wrote(self, report: Element) -> bool:
        suites = (suite.get("name") for suite in report.iter("testsuite"))
        return report.get("name") == "pytest tests" or "pytest" in suites

    def read_junit(self, report: Element, call: Call) -> list[Result]:
        results: dict[str, Result] = {}
        subtests = []
        for case in junit.cases(report, call):
            text = "" if case.problem is None else call.relative(case.problem.text or "")
            result = _traced(_result(case), text, _node_id(case), call)
            # A test is listed twice when both it and its teardown fail.
            if result.name not in results or results[result.name].outcome != "failed":
                results[result.name] = result
            # Each is a result of its own, so that an edit which makes one more skip is noticed.
            for skip in case.element.iterfind("properties/property[@name='skipped subtest']"):
                name, why = f"{result.name}[skipped subtest]", call.relative(skip.get("value", ""))
                subtests.append(Result(name=name, outcome="skipped", message=why, file=result.file))
        return [*results.values(), *subtests]

    def read_output(self, output: str, call: Call) -> list[Result]:
        reports = sorted(call.notes.glob("python-*"))
        last = call.relative(output.rpartition("Traceback (most recent call last):")[2])
        unfinished = [_traced(blocked("(running the tests)", last), last, "", call)]
        try:
            results = [test for report in reports for test in self._read_notes(report, call)]
        except (ParseError, ValueError):  # killed while it wrote
            return unfinished
        if any(call.notes.glob("unfinished-*")):
            return results + unfinished
        return results or ([NO_TESTS] if reports else [])

    def _read_notes(self, report: Path, call: Call) -> list[Result]:
        if report.suffix == ".xml":
            return self.read_junit(junit.parse(report.read_bytes()), call)
        written = TypeAdapter(list[Result]).validate_json(call.relative(report.read_text("ascii")))
        summed_up = (test.model_copy(update={"message": gist(test.message)}) for test in written)
        return [_traced(test, test.detail, test.id, call) for test in summed_up]

    def read_ending(self, output: str) -> list[Result]:
        return [PYTEST_EXITED] if "_pytest.outcomes.Exit" in output[-5000:] else []


def _traced(result: Result, traceback: str, id: str, call: Call) -> Result:
    return detailed(result, traceback, id, "".join(places(traceback, call)[-1:]))


def _node_id(case: junit.Case) -> str:
    """Undo the way in which pytest's report joins a test's file and its classes."""
    group = case.get("classname")
    parts = (group or case.title).split(".")
    for count in range(len(parts), 0, -1) if case.problem is not None else ():
        if (case.call.root / (file := "/".join(parts[:count]) + ".py")).is_file():
            return "::".join([file, *parts[count:], case.title]) if group else file
    return ""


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


PYTHON = (Python(),)
