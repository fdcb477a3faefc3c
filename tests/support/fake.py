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


class FakeAgent:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        for name in ("codex", "opencode"):
            program = [
                sys.executable,
                "-I",
                "-S",
                str(Path(__file__).with_name("fake_cli.py")),
                str(folder),
                name,
            ]
            (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(program)} "$@"\n')
            (folder / name).chmod(0o755)
        self.script(fix=SOLVES)

    def script(self, **turns):
        """Keys: `send1` and so on, `RUN:CALL`, `RUN`, `investigate`, `fix` or `test`, and then `always`."""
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
