"""`go test -json`, read from its output."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Literal

from flyorch.journal.results import Result
from flyorch.tasks.runners.runner import Call, Draft, Runner, Survey, blocked, cut_short, gist

Key = tuple[str, str]  # a package and a test, whose name is empty for the package itself
Ending = Literal["passed", "failed", "skipped", ""]
OUTCOMES: dict[str, Ending] = {"pass": "passed", "fail": "failed", "skip": "skipped"}
DOWNLOAD_CURE = "Run `go mod download` in the project first. With `sandbox`, the tests have no network."


class Go(Runner):
    sources = (".go",)
    lacks: Mapping[str, str] = {
        r"\bgo: (command )?not found": "Install Go, and put it on PATH.",
        r"missing go\.sum entry|dial tcp|module lookup disabled|requires go >=": DOWNLOAD_CURE,
    }
    unseen_cure = "Check that `test` names their packages, as `./...` does, and that no build tag hides them."

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        members = re.findall(r"(?m)^\s*(?:use\s+)?(\.[\w./-]*)\s*$", survey.text("go.work"))
        if members or "go.mod" in survey.paths:
            packages = " ".join(f"{member.rstrip('/')}/..." for member in members or ["."])
            yield Draft(f"go test -json -count=1 {packages}", len(survey.named(r"_test\.go$")))

    def prepare(self, call: Call) -> None:
        if call.cache:
            call.env["GOCACHE"] = str(call.cache / "go")

    def read_output(self, output: str, call: Call) -> list[Result]:
        endings: dict[Key, Ending] = {}
        printed: defaultdict[Key, list[str]] = defaultdict(list)
        compiler = []
        for line in output.split("\n"):
            event = _event(line)
            if package := event.get("Package"):
                key = (package, event.get("Test", ""))
                endings[key] = OUTCOMES.get(event["Action"], endings.get(key, ""))
                printed[key].append(event.get("Output", ""))
            elif unbuilt := re.match(r"FAIL\t(\S+) \[(build|setup) failed\]", line):  # before Go 1.20
                endings[unbuilt[1], ""] = "failed"
            else:
                compiler.append(event.get("Output", "") if event else line + "\n")

        return list(_results(endings, printed, "".join(compiler)))


def _results(endings: dict[Key, Ending], printed: Mapping[Key, list[str]], compiler: str) -> Iterator[Result]:
    explained = {package for (package, test), ending in endings.items() if test and ending == "failed"}
    for (package, test), ending in endings.items():
        text = "".join(printed[package, test])
        if test and (ending or endings.get((package, "")) != "passed"):
            outcome = ending or "failed"  # a crash or a timeout leaves a test without an end
            message = "" if outcome == "passed" else gist(text)
            yield Result(name=f"{package}::{test}", outcome=outcome, message=message)
        elif not test and ending == "failed" and package not in explained:
            is_unbuilt = not text or re.search(r"\[(build|setup) failed\]", text)
            yield blocked(package, compiler if is_unbuilt else text)
        elif not test and ending == "passed" and not re.search(r"(?m)PASS$|coverage: |no test files", text):
            yield cut_short(package, "the program exited before they ended.")


def _event(line: str) -> dict[str, str]:
    if line.startswith('{"') and '"Action":' in line:
        with suppress(ValueError):
            return {key: str(value) for key, value in json.loads(line).items()}
    return {}
