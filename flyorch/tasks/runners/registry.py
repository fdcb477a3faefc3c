"""The test runners that flyorch knows, and the reading of results by whichever of them wrote those."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import ParseError

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.build_tools import BUILD_TOOLS
from flyorch.tasks.runners.javascript import HOOKED, JAVASCRIPT, read_jest_json
from flyorch.tasks.runners.npm import Packages
from flyorch.tasks.runners.python import PYTHON
from flyorch.tasks.runners.runner import BUILD_CURE, Call
from flyorch.text import one_line

MOST_REPORT_BYTES = 50_000_000
RUNNERS = (*PYTHON, *JAVASCRIPT, Packages(), *BUILD_TOOLS)


class NoReport(Exception):
    pass


def read_run(call: Call, reports: Iterable[Path], output: str) -> list[Result]:
    try:
        tests = [test for report in reports for test in _read_report(report, call)]
        tests += HOOKED.read_notes(output, call)
    except (ParseError, RecursionError, LookupError, ValueError, TypeError, FileNotFoundError) as error:
        raise NoReport(f"wrote a report that cannot be read ({one_line(str(error), 100)})") from None
    for runner in RUNNERS:
        tests += [] if call.names_report else runner.read_output(output, call)
        tests += runner.read_ending(output)
    return _with_unique_names(tests)


def unseen_cure(path: str) -> str:
    return next((runner.unseen_cure for runner in RUNNERS[:-1] if path.endswith(runner.sources)), BUILD_CURE)


def cure_for_lack(output: str, declarations: str) -> str:
    """Return the cure if the output shows a lack that no edit can supply, and otherwise nothing."""
    for sign, cure in (pair for runner in RUNNERS for pair in runner.lacks.items()):
        for found in re.finditer(sign, output):
            name = found.groupdict().get("name")
            if not name or re.search(rf"(?i)(?<![\w/.-]){re.escape(name)}(?![\w/.-])", declarations):
                return cure
    return ""


def _read_report(path: Path, call: Call) -> list[Result]:
    if path.stat().st_size > MOST_REPORT_BYTES:
        raise NoReport(f"wrote a report of over {MOST_REPORT_BYTES // 1_000_000} MB")
    content = path.read_bytes()
    if content.lstrip().startswith(b"{"):
        return list(read_jest_json(json.loads(content), call))
    report = junit.parse(content)
    if writer := next((runner for runner in RUNNERS if runner.wrote(report)), None):
        return list(writer.read_junit(report, call))
    return [] if HOOKED.has_noted(report, call) else list(junit.read_any(report, call))


def _with_unique_names(tests: list[Result]) -> list[Result]:
    """Number namesakes, in an order that does not depend on which of them happened to run first."""
    ranks = {"failed": 0, "passed": 1, "skipped": 2}
    seen: Counter[str] = Counter()
    named = {}
    for place, test in sorted(enumerate(tests), key=lambda pair: (pair[1].file, ranks[pair[1].outcome])):
        name = one_line(test.name, 500)
        seen[name] += 1
        if seen[name] == 1:
            named[place] = test if name == test.name else test.model_copy(update={"name": name})
        elif not (test.placeholder or test.cut_short):
            named[place] = test.model_copy(update={"name": f"{name} ({seen[name]})"})
    return [named[place] for place in sorted(named)]
