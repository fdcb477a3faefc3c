"""Drives any program: it gets the prompt, and the meter through the usual variables."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from flyorch.agents.backend import Backend, BackendKind, Request
from flyorch.agents.destination import Access, Destination, Server, without_version
from flyorch.agents.events import Event, entry
from flyorch.agents.provider import KEY_VARIABLE, Provider
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command
from flyorch.text import one_line

# For each API: the variables that name its address, and those that hold its key.
OPENAI = ("OPENAI_BASE_URL", "OPENAI_API_BASE"), ("OPENAI_API_KEY",)
ANTHROPIC = ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"), ("ANTHROPIC_API_KEY",)
GEMINI = ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"), ("GEMINI_API_KEY", "GOOGLE_API_KEY")
OVERSHOOT = "so only --deadline holds it back within a call, and its usage is unknown. --base-url cures that"
_ASSIGNMENTS = re.compile(r"""\s*(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)*""")
_PLAIN_WORD = re.compile(r"""(?:'[^']*'|"[^"$`]*"|[^\s'"$`;&|<>(){}\\])+(?=\s|$)""")
SHELL_WORDS = (
    "!",
    ".",
    ":",
    "case",
    "cd",
    "eval",
    "exec",
    "exit",
    "export",
    "for",
    "if",
    "read",
    "set",
    "trap",
)


def program_in(line: str) -> tuple[str, slice] | None:
    """The first program of a shell command and its place there, unless only the shell can tell."""
    assignments = _ASSIGNMENTS.match(line)
    word = _PLAIN_WORD.match(line, assignments.end() if assignments else 0)
    return (shlex.split(word[0])[0], slice(*word.span())) if word else None


def anchored(line: str) -> str:
    """The command will run in another folder and home, so a program that is here gets its whole path."""
    if (found := program_in(line)) is None:
        return line
    program, place = Path(os.path.expanduser(found[0])), found[1]  # noqa: PTH111 (never raises)
    if "/" not in found[0] or Path(found[0]).is_absolute() or not program.is_file():
        return line
    return line[: place.start] + shlex.quote(str(program.absolute())) + line[place.stop :]


class UsersProgram(Backend):
    """What the backends that take --agent-command have in common."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self.secret = provider.key
        found = program_in(provider.command)
        self.program = found[0] if found else "sh"

    def describe(self, name: str, title: str, permissions: dict[Instruction, str]) -> BackendInfo:
        """Only the program's name is published, since its arguments may be private."""
        line, model = self.provider.command, self.provider.model
        if "\0" in line or not line.strip():
            raise FlyorchError("--agent-command is empty or not text. Give a command, as you would type it.")
        is_elsewhere = "PATH=" in line or (("/" in self.program) and not Path(self.program).is_absolute())
        if not (is_elsewhere or self.program in SHELL_WORDS or shutil.which(self.program)):
            raise FlyorchError(
                f"{one_line(self.program)} is not a program on PATH. Install it, or correct --agent-command."
            )
        if "{model}" in line and not model:
            raise FlyorchError("--agent-command has {model} in it. Name one with --model.")
        self.provider.check_key()
        label = f"{title} {one_line(Path(self.program).name, 60)}" + (f", model {model}" if model else "")
        return BackendInfo(
            name=name, label=label, model=model or None, cli_version="unknown", permissions=permissions
        )

    def destination(self) -> Destination:
        return self._destination

    @cached_property
    def _destination(self) -> Destination:
        """A key alone does not say where the program would send it."""
        if named := self.provider.destination:
            return named
        servers = {
            os.environ[address]: Destination(
                self.provider.model, os.environ[address], f"from {address}", Server(os.environ[address], key)
            )
            for addresses, keys in (OPENAI, ANTHROPIC, GEMINI)
            for address in filter(os.environ.get, reversed(addresses))
            if (key := os.environ.get(keys[0], "").strip())
        }
        if len(servers) == 1:
            return servers.popitem()[1]
        address = f"the server that {Path(self.program).name} chooses"
        return Destination(
            self.provider.model, address, "its own settings", None, OVERSHOOT, reports_usage=False
        )

    def environment(self, request: Request) -> dict[str, str]:
        env = self.provider.environment_with_login(request.home, request.environment)
        return env | (_meter_variables(request.meter) if request.meter else {})

    def shell_line(self, request: Request) -> str:
        request.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        prompt_file = request.home / "prompt.txt"
        prompt_file.write_bytes(request.prompt.encode())
        values = {
            "prompt_file": [str(prompt_file)],
            "model": [self.provider.model],
            "instruction": [request.instruction.value],
            "files": [f"./{path}" if path.startswith("-") else path for path in request.editable],
            "home": [str(request.home)],
        }
        return _filled(self.provider.command, values)


def _filled(line: str, values: dict[str, list[str]]) -> str:
    """Each value stays text, in whatever quotes its placeholder stands."""
    quotes = [""]  # the one that is open, at each depth of $( )

    def fill(found: re.Match[str]) -> str:
        quote, token = quotes[-1], found[0]
        if found[1]:
            words = values[found[1]]
            return quote + (shlex.quote(" ".join(words)) if quote else shlex.join(words)) + quote
        if token in ("'", '"') and quote in ("", token):
            quotes[-1] = "" if quote else token
        elif token == "$(" and quote != "'":
            quotes.append("")
        elif token == ")" and not quote and len(quotes) > 1:
            quotes.pop()
        return token

    return re.sub(rf"""(?<!\$)\{{({"|".join(values)})\}}|\\.|\$\(|['")]""", fill, line)


def _meter_variables(meter: Access) -> dict[str, str]:
    root = without_version(meter.url)
    env = dict.fromkeys(OPENAI[0], meter.url) | dict.fromkeys([*ANTHROPIC[0], GEMINI[0][0]], root)
    env[GEMINI[0][1]] = f"{root}/v1beta"
    return env | dict.fromkeys([KEY_VARIABLE, *OPENAI[1], *ANTHROPIC[1], *GEMINI[1]], meter.token)


class AnyProgram(UsersProgram):
    prints_prose = True

    def check(self) -> BackendInfo:
        return self.describe(
            "command", "The program", dict.fromkeys(Instruction, "whatever the program does")
        )

    def command(self, request: Request) -> Command:
        return request.command(["/bin/sh", "-c", self.shell_line(request)], self.environment(request))

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        if text := str(line).strip("\r\n").rstrip():
            yield entry("message", text)


KIND = BackendKind("any program", AnyProgram, model="optional", needs_command=True)
