"""`cargo test`, read from its output."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from flyorch.journal.results import Result
from flyorch.tasks.runners.runner import Call, Draft, Runner, Survey, blocked, cut_short, gist, read_text
from flyorch.text import plain

BUILD_FOLDERS = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
_TARGET = re.compile(
    r"(?m)^ +(?:Running (?:unittests )?(\S+) \(.*?([\w-]+?)(?:-[0-9a-f]{16})?\)|Doc-tests (\S+))$"
)
_TEST = re.compile(r"(?m)^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)$")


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
        parts = _TARGET.split(output)[1:]
        for file, name, documented, text in zip(*(parts[n::4] for n in range(4)), strict=True):
            results += _read_target(f"{documented} (doc)" if documented else f"{name} ({file})", text)
        if not results and "error: could not compile" in output:
            return [blocked("(the build)", call.relative(output))]
        return results


def _read_target(target: str, text: str) -> Iterator[Result]:
    has_ended, has_failed = "\ntest result: " in text, re.search(r"(?m)^error: (doc)?test failed", text)
    # What a test's own child process prints can break a line in two, so this list decides.
    _, has_list, listed = text.rpartition("\nfailures:\n")
    failures = {line.strip() for line in listed.partition("\n\n")[0].splitlines() if has_list}
    for name, verdict in _TEST.findall(text):
        steady = f"{target}::{re.sub(r' [(]line [0-9]+[)]', '', name)}"  # an edit moves a doctest's line
        if name in failures or verdict == "FAILED":
            printed = re.split(r"\n---- |\nfailures:", text.partition(f"---- {name} stdout ----")[2])[0]
            message = gist(re.sub(r"thread '.*?' (\(\d+\) )?", "", printed))
            yield Result(name=steady, outcome="failed", message=message)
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
