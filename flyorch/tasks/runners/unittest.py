"""Python's unittest. It writes no report, so a hook that does is run in its place."""

import re
import shlex
from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from flyorch.journal.results import Result
from flyorch.tasks.runners.python import PythonRunner
from flyorch.tasks.runners.runner import Call, Draft, Survey, gist


class Unittest(PythonRunner):
    name = "unittest"

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        files = [
            path for path in self.test_files(survey) if re.search(r"unittest|TestCase", survey.text(path))
        ]
        if not files:
            return
        folder = next(
            (name for name in ("tests", "test") if any(p.startswith(name + "/") for p in files)), ""
        )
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
