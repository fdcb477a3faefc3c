"""The agents that the shared suite drives, and what the scripted model must say to each.

CI has the first four. `scripts/test-other-agents` installs the others, and names them in FLYORCH_TEST_AGENTS.
"""

import os
import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.model import MODEL, PRICED_MODEL, RIGHT, Edit, Shell, Tool
from tests.support.projects import write_files

SHELL_AGENT = (
    shlex.join([sys.executable, "-I", "-S", str(Path(__file__).with_name("shell_agent.py"))]) + " {model}"
)
MANUAL = (Path(__file__).parents[2] / "docs" / "agents.md").read_text()
(PLUG_IN,) = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
WHOLE_FILE = (
    f"discount.py\n```\ndef discounted_total(subtotal_cents, discount_percent):\n    return {RIGHT}\n```\n"
)


def recipe(program):
    """Return the program's --agent-command as the manual gives it."""
    (found,) = [
        one for one in re.findall(r"--agent-command '(.*?)'", MANUAL, re.S) if f" {program} -" in f" {one}"
    ]
    return found


def install_plug_ins(flyorch, files, names=("acme",)):
    """Install the manual's plug-in through a real entry point, and return the variables that find it."""
    points = "".join(f"{name} = {name}_backend:KIND\n" for name in names)
    package = {
        "acme_backend.py": PLUG_IN,
        "acme-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: acme\nVersion: 1\n",
        "acme-1.dist-info/entry_points.txt": f"[flyorch.backends]\n{points}",
    }
    site = write_files(flyorch.folder / "site", package | files)
    (site / "bin/acme").chmod(0o755)
    variables = {"PYTHONPATH": str(site), "PATH": f"{site / 'bin'}{os.pathsep}{flyorch.env['PATH']}"}
    flyorch.env |= variables
    return variables


@dataclass
class Agent:
    backend: str
    model: str = MODEL
    command: str = ""
    edit: list = field(default_factory=lambda: [Edit()])
    last_step: object = "Done."
    start_seconds: int = 2
    """It takes about this long to make its first request."""
    has_shell: bool = True
    has_sessions: bool = True
    denies: bool = True
    """Whether it keeps Investigate from writing. Otherwise the edit is undone."""

    def flags(self, server):
        command = recipe(self.command) if self.command in ("aider", "mini", "gemini") else self.command
        named = ("--agent-command", command) if command else ()
        return "--backend", self.backend, "--model", self.model, "--base-url", server.url, *named


AGENTS = {
    "opencode": Agent("opencode", start_seconds=4),
    "codex": Agent("codex", PRICED_MODEL),
    "acp": Agent("acp", command="opencode acp --pure", start_seconds=5),
    "command": Agent("command", command=SHELL_AGENT, has_sessions=False, denies=False),
    "claude": Agent("claude", "claude-sonnet-4-5", edit=[Tool("Read", {"file_path": "discount.py"}), Edit()]),
    "gemini": Agent("acp", "gemini-2.5-pro", "gemini", start_seconds=20),
    "aider": Agent(
        "command",
        MODEL,
        "aider",
        [WHOLE_FILE],
        start_seconds=20,
        has_shell=False,
        has_sessions=False,
        denies=False,
    ),
    "mini": Agent(
        "command",
        command="mini",
        start_seconds=20,
        last_step=Shell("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"),
        has_sessions=False,
        denies=False,
    ),
}
CHOSEN = os.environ.get("FLYORCH_TEST_AGENTS", "opencode codex acp command").split()
IS_THOROUGH = "FLYORCH_TEST_AGENTS" in os.environ
"""Whether to run the configurations that would make CI too slow."""
