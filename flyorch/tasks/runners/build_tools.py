"""Build tools that run tests. Go's and Cargo's output is read, and Maven and Gradle write reports."""

import json
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from flyorch.journal.results import Result
from flyorch.tasks.runners.cmake import CMake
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
from flyorch.text import plain

Key = tuple[str, str]  # a package and a test, whose name is empty for the package itself
Ending = Literal["passed", "failed", "skipped", ""]
OUTCOMES: dict[str, Ending] = {"pass": "passed", "fail": "failed", "skip": "skipped"}
BUILD_FOLDERS = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
_CARGO_TARGET = re.compile(
    r"(?m)^ +(?:Running (?:unittests )?(\S+) \(.*?([\w-]+?)(?:-[0-9a-f]{16})?\)|Doc-tests (\S+))$"
)
_CARGO_TEST = re.compile(r"(?m)^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)$")
JVM_SOURCES = (".java", ".kt", ".scala", ".groovy")
JVM_TESTS = r"(^|/)src/test/"


class Go(Runner):
    sources = (".go",)
    lacks: Mapping[str, str] = {
        r"\bgo: (command )?not found": "Install Go, and put it on PATH.",
        r"missing go\.sum entry|dial tcp|module lookup disabled|requires go >=": (
            "Run `go mod download` in the project first. With `sandbox`, the tests have no network."
        ),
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
            event = _go_event(line)
            if package := event.get("Package"):
                key = (package, event.get("Test", ""))
                endings[key] = OUTCOMES.get(event["Action"], endings.get(key, ""))
                printed[key].append(event.get("Output", ""))
            elif unbuilt := re.match(r"FAIL\t(\S+) \[(build|setup) failed\]", line):  # before Go 1.20
                endings[unbuilt[1], ""] = "failed"
            else:
                compiler.append(event.get("Output", "") if event else line + "\n")

        return list(_go_results(endings, printed, "".join(compiler), call))


def _go_results(
    ends: dict[Key, Ending], printed: Mapping[Key, list[str]], compiler: str, call: Call
) -> Iterator[Result]:
    explained = {package for (package, test), ending in ends.items() if test and ending == "failed"}
    for (package, test), ending in ends.items():
        text = "".join(printed[package, test])
        if test and (ending or ends.get((package, "")) != "passed"):
            outcome = ending or "failed"  # a crash or a timeout leaves a test without an end
            message = "" if outcome == "passed" else gist(text)
            result = Result(name=f"{package}::{test}", outcome=outcome, message=message)
            yield _go_failure(result, package, test, text, call) if outcome == "failed" else result
        elif not test and ending == "failed" and package not in explained:
            is_unbuilt = not text or re.search(r"\[(build|setup) failed\]", text)
            yield blocked(package, compiler if is_unbuilt else text)
        elif not test and ending == "passed" and not re.search(r"(?m)PASS$|coverage: |no test files", text):
            yield cut_short(package, "the program exited before they ended.")


def _go_failure(result: Result, package: str, test: str, text: str, call: Call) -> Result:
    pattern = "/".join(f"^{re.escape(part)}$" for part in test.split("/"))
    module = re.search(r"(?m)^module\s+(\S+)", read_text(call.root / "go.mod"))
    folder = package.removeprefix(module[1] if module else "").lstrip("/")  # Go names a file without it
    text = re.sub(r"(?m)^\s*(===|---) [A-Z]+.*\n", "", text)
    return detailed(
        result, text, f"{package} -run {shlex.quote(pattern)}", "".join(places(text, call, folder)[:1])
    )


def _go_event(line: str) -> dict[str, str]:
    if line.startswith('{"') and '"Action":' in line:
        with suppress(ValueError):
            return {key: str(value) for key, value in json.loads(line).items()}
    return {}


class Cargo(Runner):
    sources = (".rs",)
    builds_in: Mapping[str, str] = {"Cargo.toml": "target"}
    lacks: Mapping[str, str] = {
        r"\bcargo: (command )?not found": "Install Rust, and put Cargo on PATH.",
        r"error: (failed to (get|download|load source)|no matching package)": (
            "Run `cargo fetch` in the project first. With `sandbox`, the tests have no network."
        ),
    }
    unseen_cure = "Check that `test` builds their crates, as `--workspace` does."

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if "Cargo.toml" in survey.paths:
            files = sum("#[test]" in survey.text(path) for path in survey.named(r"\.rs$"))
            link = [path for path in survey.ignored if path == "Cargo.lock"]
            yield Draft("cargo test --workspace --no-fail-fast", files, link)

    def own_folders(self, root: Path) -> dict[str, str]:
        settings = read_text(Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo", "config.toml"))
        is_moved = any(map(os.environ.get, BUILD_FOLDERS)) or re.search("target-dir|build-dir", settings)
        return dict.fromkeys(BUILD_FOLDERS, str(root / "target")) if is_moved else {}

    def read_output(self, output: str, call: Call) -> list[Result]:
        output = re.sub(r"(?m)^stack backtrace:\n( .*\n)*(note: .*\n)?", "", plain(output))
        results: list[Result] = []
        parts = _CARGO_TARGET.split(output)[1:]
        for file, name, documented, text in zip(*(parts[n::4] for n in range(4)), strict=True):
            results += _read_target(f"{documented} (doc)" if documented else f"{name} ({file})", text, call)
        if not results and "error: could not compile" in output:
            return [blocked("(the build)", call.relative(output))]
        return results


def _read_target(target: str, text: str, call: Call) -> Iterator[Result]:
    has_ended, has_failed = "\ntest result: " in text, re.search(r"(?m)^error: (doc)?test failed", text)
    # What a test's own child process prints can break a line in two, so this list decides.
    _, has_list, listed = text.rpartition("\nfailures:\n")
    failures = {line.strip() for line in listed.partition("\n\n")[0].splitlines() if has_list}
    for name, verdict in _CARGO_TEST.findall(text):
        steady = f"{target}::{re.sub(r' [(]line [0-9]+[)]', '', name)}"  # an edit moves a doctest's line
        if name in failures or verdict == "FAILED":
            printed = re.split(r"\n---- |\nfailures:", text.partition(f"---- {name} stdout ----")[2])[0]
            message = gist(re.sub(r"thread '.*?' (\(\d+\) )?", "", printed))
            result = Result(name=steady, outcome="failed", message=message)
            alone = "--doc" if target.endswith("(doc)") else f"-- --exact {name}"
            yield detailed(result, printed, alone, "".join(places(printed, call)[:1]))
        elif verdict.startswith("ignored"):
            yield Result(name=steady, outcome="skipped", message=verdict.partition(", ")[2])
        elif has_ended or verdict == "ok":
            yield Result(name=steady, outcome="passed")
    if has_ended:
        return
    if has_failed:
        yield blocked(target, text)
    elif re.search(r"(?m)^running \d+ tests?$", text):
        yield cut_short(target, "the program exited before they ended.")
    else:
        yield Result(name=target, outcome="passed")  # it has a harness of its own


class Maven(Runner):
    sources = JVM_SOURCES
    lacks: Mapping[str, str] = {
        r"\bmvn: (command )?not found": "Install Maven, and put it on PATH.",
        r"could not be resolved|Could not resolve|Non-resolvable": (
            "Run the tests once in the project, to download what they need. `sandbox` has no network."
        ),
    }

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if "pom.xml" in survey.paths:
            program = "./mvnw" if "mvnw" in survey.paths else "mvn"
            command = f"{program} --batch-mode --fail-at-end test"
            yield Draft(command, len(survey.named(JVM_TESTS)), reports=["**/target/surefire-reports"])


class Gradle(Runner):
    sources = JVM_SOURCES
    lacks: Mapping[str, str] = {r"\bgradle: (command )?not found": "Install Gradle, and put it on PATH."}

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if survey.named(r"^(build|settings)\.gradle(\.kts)?$"):
            program = "./gradlew" if "gradlew" in survey.paths else "gradle"
            # A task that is up to date would write no report.
            command = f"{program} --no-daemon --console=plain --continue cleanTest test"
            yield Draft(command, len(survey.named(JVM_TESTS)), reports=["**/build/test-results"])


class Make(Runner):
    sources = (".c", ".h", ".cc", ".cpp", ".hpp", ".sh", ".rb", ".php", ".pl", ".pm", ".lua", ".py", ".js")

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        if target := re.search(r"(?m)^(test|check)\s*:(?!=)", survey.text("Makefile")):
            yield Draft(f"make {target[1]}", test_files=-1)  # only its exit code is scored, so it comes last


BUILD_TOOLS = (Go(), Cargo(), Maven(), Gradle(), CMake(), Make())
