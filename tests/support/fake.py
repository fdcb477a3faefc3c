"""Scripts a fake CLI, for what a scripted model cannot make a real one do, and counts its sends."""

import json
import shlex
import sys
from pathlib import Path

SOLUTION = """def discounted_total(subtotal_cents, discount_percent):
    return subtotal_cents * (100 - discount_percent) // 100
"""
SOLVES = {"write": {"discount.py": SOLUTION}}

# `random` picks Test, Test, Fix, Fix, Test in its first attempt, and
# Investigate, Investigate, Test, Fix, Fix in its second.
RANDOM = ("--conditions", "random")
ONCE = (*RANDOM, "--repeats", "1")
CODEX = ("--backend", "codex", "--model", "fake-1", "--base-url", "http://127.0.0.1:9/v1", "--no-sandbox")
OPENCODE = (
    "--backend",
    "opencode",
    "--model",
    "fake-1",
    "--base-url",
    "http://127.0.0.1:9/v1",
    "--no-sandbox",
)

START = "import sys; sys.path.append(sys.argv.pop(1)); import fake_cli"  # a module is compiled only once
WRAPPER = """#!/bin/sh
read version sandbox_error <"${{0%/*}}/checks"
[ "$1" != --version ] || {{ echo $version; exit; }}
[ "$1" != sandbox ] || exit $sandbox_error
exec {program} "$@"
"""


class FakeAgent:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        for name in ("codex", "opencode"):
            program = [sys.executable, "-I", "-S", "-c", START, str(Path(__file__).parent), str(folder), name]
            (folder / name).write_text(WRAPPER.format(program=shlex.join(program)))
            (folder / name).chmod(0o755)
        self.script(fix=SOLVES)

    def script(self, version="9.9.9", sandbox_error=0, **turns):
        """Keys: `send1` and so on, `RUN:CALL`, `RUN`, `investigate`, `fix` or `test`, and then `always`."""
        (self.folder / "checks").write_text(f"{version} {sandbox_error}\n")
        (self.folder / "script.json").write_text(json.dumps(turns))

    @property
    def sends(self):
        log = self.folder / "sends.jsonl"
        return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []


def returning(expression):
    return {"write": {"discount.py": SOLUTION.split("return")[0] + f"return {expression}\n"}}


def failing(message, **more):
    """A turn of the fake Codex that ends in this error."""
    return {"lines": [json.dumps({"type": "turn.failed", "error": {"message": message}})], "exit": 1, **more}
