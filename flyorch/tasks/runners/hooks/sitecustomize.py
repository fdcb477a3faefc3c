"""Makes pytest, unittest and Django write each test's outcome into this file's folder, whatever starts them.

Every Python of the test command finds this on PYTHONPATH. That Python may be old, and has nothing of ours.
"""

import os
import sys
from importlib.machinery import SourceFileLoader

TRACES = os.environ.get("FLYORCH_TRACES", "")
read_file = SourceFileLoader.get_data


def read_usual_bytecode(loader: SourceFileLoader, path: str) -> bytes:
    """A watched run has an empty folder for bytecode. Leave an empty trace there, and read the usual file.

    Python would otherwise compile all that the tests import. It still does so where that file is stale.
    """
    folder, _, name = str(path).rpartition("/")
    if not (folder.startswith(TRACES + "/") and name.endswith(".pyc")):
        return read_file(loader, path)
    os.makedirs(folder, exist_ok=True)  # noqa: PTH103
    open(path, "ab").close()  # noqa: PTH123
    return read_file(loader, path) or read_file(loader, f"{folder[len(TRACES) :]}/__pycache__/{name}")


# This comes first, so that it serves our own imports too.
if getattr(sys, "pycache_prefix", None) == TRACES:
    SourceFileLoader.get_data = read_usual_bytecode  # type: ignore[method-assign,assignment]

# ruff: noqa: E402
import importlib.util
import itertools
import json
import traceback
from collections.abc import Callable
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any

NOTES = Path(__file__).parent
HANDED_ON = ("PYTEST_ADDOPTS", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX", "FLYORCH_TRACES")
IN_SUBTEST = "In a subtest: "
numbers = itertools.count()
is_testing = False


def unfinished() -> Path:
    """Return the file that shows that this process set out to run tests, and has not reported them."""
    return NOTES / f"unfinished-{os.getpid()}"


def new_report(suffix: str) -> Path:
    return NOTES / f"python-{os.getpid():09}-{next(numbers):06}{suffix}"


def finish() -> None:
    if unfinished().exists():
        unfinished().unlink()


@contextmanager
def testing() -> Any:
    """Keep the hook from whatever the tests start, as those of a pytest plug-in run tests of their own."""
    global is_testing
    unfinished().touch()
    path = os.environ.pop("PYTHONPATH", "")
    others = os.pathsep.join(folder for folder in path.split(os.pathsep) if folder != str(NOTES))
    os.environ.update({"PYTHONPATH": others} if others else {})
    is_testing = True
    try:
        yield
    finally:
        is_testing = False
        os.environ["PYTHONPATH"] = path


def around(owner: Any, name: str) -> "Callable[[Any], None]":
    """Replace a function by the decorated one, which is given the original before its arguments."""
    original = getattr(owner, name)

    def replace(wrapper: Any) -> None:
        setattr(owner, name, wraps(original)(lambda *given, **named: wrapper(original, *given, **named)))

    return replace


@contextmanager
def marking_skips(*given: Any, **named: Any) -> Any:
    """Mark the skip of a subtest, which before pytest 9 ends its whole test."""
    try:
        with given[0](*given[1:], **named):  # a subtest may name its parameters anything
            yield
    except sys.modules["unittest"].SkipTest as skip:
        raise type(skip)(f"{IN_SUBTEST}{skip}") from None


class PytestPlugin:
    def pytest_configure(self, config: Any) -> None:
        from _pytest.junitxml import LogXML

        config.option.maxfail, config.option.continue_on_collection_errors = 0, True
        log = LogXML(str(new_report(".xml")), None)
        log.pytest_terminal_summary = lambda: None  # type: ignore[method-assign,assignment,misc]
        config.pluginmanager.register(log)
        started = config.invocation_params if getattr(config.option, "numprocesses", 0) else None
        if started and "--" not in started.args:  # the workers of xdist read the arguments anew
            object.__setattr__(started, "args", (*started.args, "--maxfail=0"))

    def pytest_sessionstart(self) -> None:
        from unittest import TestCase

        from _pytest.unittest import TestCaseFunction

        if not hasattr(TestCaseFunction, "addSubTest"):
            around(TestCase, "subTest")(marking_skips)

    def pytest_cmdline_main(self, config: Any) -> None:
        config.option.stepwise = config.option.stepwise_skip = False
        if config.option.version or config.option.help:
            finish()

    def pytest_sessionfinish(self) -> None:
        finish()


def watch_pytest(module: Any) -> None:
    @around(module, "get_config")
    def get_config(original: Any, *given: Any, **named: Any) -> Any:
        config = original(*given, **named)
        if not is_testing:
            stack = ExitStack()
            stack.enter_context(testing())
            config.add_cleanup(stack.close)
            config.pluginmanager.register(PytestPlugin())
        return config


def watch_junit(module: Any) -> None:
    @around(module._NodeReporter, "append_skipped")
    def append_skipped(original: Any, reporter: Any, report: Any) -> None:
        """Tell a skipped subtest from a skipped test, which pytest's report does not."""
        why = "{}:{}: {}".format(*report.longrepr) if isinstance(report.longrepr, tuple) else ""
        if type(report).__name__.lower() == "subtestreport" or IN_SUBTEST in why:
            reporter.add_property("skipped subtest", why)
        else:
            original(reporter, report)


def describe(test: Any) -> Any:
    # A module that did not load, or a setUpClass that failed, comes in the guise of a test.
    if type(test).__module__ in ("unittest.loader", "unittest.suite"):
        name = getattr(test, "_testMethodName", test.id())
        return {"name": name, "placeholder": True, "file": name.replace(".", "/") + ".py"}
    group, _, title = test.id().rpartition(".")
    module = None if type(test).__module__ == "doctest" else sys.modules.get(type(test).__module__)
    return {"name": f"{group}::{title}", "file": getattr(module, "__file__", None) or ""}


class Recorder:
    """This listens to any runner's result. Each method bears the name of the event that it hears."""

    def __init__(self, result: Any, stack: ExitStack) -> None:
        self.rows: Any = []
        self.running: Any = None
        for event in (name for name in dir(self) if name.startswith(("start", "stop", "add"))):
            if hasattr(result, event):
                stack.callback(setattr, result, event, getattr(result, event))
                around(result, event)(partial(self.hear, event))

    def hear(self, event: str, original: Any, *given: Any, **named: Any) -> Any:
        getattr(self, event)(*given, *named.values())
        return original(*given, **named)

    def note(self, test: Any, outcome: str, message: str, **more: str) -> None:
        if self.running is None:  # as in setUpClass
            self.rows.append(dict(describe(test), outcome=outcome, message=message, **more))
        elif self.running["outcome"] != "failed":
            self.running.update(outcome=outcome, message=message, **more)

    def startTest(self, test: Any) -> None:
        self.running = dict(describe(test), outcome="passed")
        self.rows.append(self.running)

    def stopTest(self, test: Any) -> None:
        self.running = None

    def addError(self, test: Any, error: Any) -> None:
        trace = traceback.TracebackException(*error)
        trace.stack[:] = [frame for frame in trace.stack if Path(frame.filename).parent.name != "unittest"]
        alone = "" if describe(test).get("placeholder") else test.id()
        self.note(
            test, "failed", "".join(trace.format_exception_only()), id=alone, detail="".join(trace.format())
        )

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
        if error:
            self.addError(test, error)

    def addSkip(self, test: Any, reason: str) -> None:
        if self.running and type(test).__name__ == "_SubTest":
            name = self.running["name"] + "[skipped subtest]"
            self.rows.append(dict(self.running, name=name, outcome="skipped", message=str(reason)))
        else:
            self.note(test, "skipped", str(reason))

    def addExpectedFailure(self, test: Any, error: Any) -> None:
        self.note(test, "skipped", "It is expected to fail.")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.note(test, "failed", "It was expected to fail.")


def watch_unittest(module: Any) -> None:
    @around(module.BaseTestSuite, "__call__")
    def run(original: Any, suite: Any, result: Any, *given: Any, **named: Any) -> Any:
        if is_testing:
            return original(suite, result, *given, **named)
        result.failfast = suite.failfast = False  # Django's parallel suite has its own
        with testing(), ExitStack() as stack:
            rows = Recorder(result, stack).rows
            returned = original(suite, result, *given, **named)
        if getattr(result, "shouldStop", False):
            rows.append({"name": "unittest (cut short)", "outcome": "skipped", "cut_short": True})
        new_report(".json").write_text(json.dumps(rows))
        finish()
        return returned


def watch_django(module: Any) -> None:
    @around(module.ManagementUtility, "execute")
    def execute(original: Any, utility: Any) -> None:
        """Show a failure before the first test, as in the settings, a model or a migration."""
        if is_testing or utility.argv[1:2] != ["test"]:
            original(utility)
        else:
            unfinished().touch()
            original(utility)
            finish()


def watch_wrapper(module: Any) -> None:
    @around(importlib.import_module("subprocess").Popen, "__init__")
    def start(original: Any, *given: Any, **named: Any) -> None:
        """Carry the hook through the environment that tox or nox has cleaned."""
        if named.get("env") and not is_testing:
            env = {name: os.environ[name] for name in HANDED_ON if name in os.environ}
            env.update(named["env"])
            paths = (str(NOTES), env.get("PYTHONPATH"), os.environ.get("PYTHONPATH"))
            named["env"] = dict(env, PYTHONPATH=os.pathsep.join(filter(None, paths)))
        original(*given, **named)


WATCHERS = {
    "_pytest.config": watch_pytest,
    "_pytest.junitxml": watch_junit,
    "unittest.suite": watch_unittest,
    "django.core.management": watch_django,
    "tox": watch_wrapper,
    "nox": watch_wrapper,
}


class AfterImport:
    """This finder calls a module's watcher once the project has imported that module."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in WATCHERS:
            return None
        watch = WATCHERS.pop(name)  # so that the search below goes to the other finders
        try:
            spec = importlib.util.find_spec(name)
        finally:
            WATCHERS[name] = watch

        def execute(original: Any, module: Any) -> None:
            original(module)
            if module.__name__ == name:
                watch(module)

        if spec and spec.loader:
            around(spec.loader, "exec_module")(execute)
        return spec


def install() -> None:
    for loaded in set(WATCHERS).intersection(sys.modules):
        WATCHERS[loaded](sys.modules[loaded])
    sys.meta_path.insert(0, AfterImport())
    sys.path[:] = [folder for folder in sys.path if folder != str(NOTES)]


if __name__ == "sitecustomize":
    install()
    # The project's or the system's own module of this name takes over. Python allows for there being none.
    del sys.modules[__name__]
    importlib.import_module(__name__)
elif __name__ == "__main__":  # in place of `-m`
    install()
    sys.path.insert(0, str(Path.cwd()))
    importlib.import_module("runpy").run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
