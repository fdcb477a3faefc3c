"""Drives any program, which gets the prompt, and the meter through the usual variables."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from flyorch.agents.backend import BackendKind, ModelBackend, Request
from flyorch.agents.destination import Access, Destination, Server, without_version
from flyorch.agents.events import Event, entry
from flyorch.agents.home import login_from, matching, private_file
from flyorch.agents.provider import KEY_VARIABLE, Provider
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command
from flyorch.process.toolchains import paths_named
from flyorch.text import one_line

# For each API: the variables that name its address, and those that hold its key.
OPENAI = ("OPENAI_BASE_URL", "OPENAI_API_BASE"), ("OPENAI_API_KEY",)
ANTHROPIC = ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"), ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
GEMINI = ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"), ("GEMINI_API_KEY", "GOOGLE_API_KEY")
APIS = (OPENAI, ANTHROPIC, GEMINI)
ACCOUNT_VARIABLES = ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION", "OPENAI_PROJECT", "OPENAI_PROJECT_ID")
VENDORS_VARIABLES = (
    "(ANTHROPIC|AZURE|AZURE_OPENAI|CEREBRAS|COHERE|DASHSCOPE|DEEPSEEK|FIREWORKS_AI|GEMINI|GOOGLE|GOOGLE_GEMINI"
    "|GROQ|LM_STUDIO|MISTRAL|MOONSHOT|OLLAMA|OPENAI|OPENROUTER|TOGETHER|TOGETHERAI|XAI)"
    "_(API_BASE|API_KEY|API_VERSION|AUTH_TOKEN|BASE_URL|ENDPOINT|HOST)"
)
OVERSHOOT = "so its usage is unknown, and only --deadline limits a call. Give --base-url to have it metered"
_ASSIGNMENTS = re.compile(r"""\s*(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)*""")
_PLAIN_WORD = re.compile(r"""(?:'[^']*'|"[^"$`]*"|[^\s'"$`;&|<>(){}\\])+(?=\s|$)""")


def program_in(line: str) -> tuple[str, slice] | None:
    """Return the first word of a shell command and its place there, or None if only the shell can tell."""
    assignments = _ASSIGNMENTS.match(line)
    word = _PLAIN_WORD.match(line, assignments.end() if assignments else 0)
    return (shlex.split(word[0])[0], slice(*word.span())) if word else None


def anchored(line: str) -> str:
    """Give a program that is here its whole path, as the command will run in another folder and home."""
    if (found := program_in(line)) is None:
        return line
    program, place = Path(os.path.expanduser(found[0])), found[1]  # noqa: PTH111 (never raises)
    if "/" not in found[0] or Path(found[0]).is_absolute() or not program.is_file():
        return line
    return line[: place.start] + shlex.quote(str(program.absolute())) + line[place.stop :]


def _meaning_of(word: str) -> str:
    """Return the path of the program that a word starts, the word if it is the shell's own, or nothing."""
    asking = ["/bin/sh", "-c", 'command -v -- "$0"', word]
    return os.fsdecode(subprocess.run(asking, capture_output=True).stdout).strip()


class UsersProgram(ModelBackend):
    """This is the base of the backends that take --agent-command."""

    def __init__(self, provider: Provider) -> None:
        super().__init__(provider)
        if "\0" in provider.command or not provider.command.strip():
            raise FlyorchError("--agent-command is empty or not text. Give a command, as you would type it.")
        found = program_in(provider.command)
        self.program = found[0] if found and _meaning_of(found[0]) != Path(found[0]).name else "sh"

    def describe_program(self, name: str, title: str, allowed: dict[Instruction, str]) -> BackendInfo:
        """Check the command, and describe it by its program's name alone, as its arguments may be private."""
        line = self.provider.command
        is_elsewhere = "PATH=" in line or (("/" in self.program) and not Path(self.program).is_absolute())
        if not (is_elsewhere or _meaning_of(self.program)):
            raise FlyorchError(
                f"{one_line(self.program)} is not a program on PATH. Install it, or correct --agent-command."
            )
        if "{model}" in line and not self.provider.model:
            raise FlyorchError("--agent-command has {model} in it. Name one with --model.")
        return self.describe(name, f"{title} {one_line(Path(self.program).name, 60)}", "unknown", allowed)

    def find_destination(self) -> Destination:
        """Go by the variables that name a server, as a key alone does not say where it would be sent."""
        if named := self.provider.destination:
            return named
        names = [name for addresses, _ in APIS for name in addresses if os.environ.get(name)]
        if len({without_version(os.environ[name]) for name in names}) > 1:
            raise FlyorchError(
                f"{' and '.join(names)} name different servers, so it is not known where your code would go. "
                "Name one with --base-url."
            )
        # Only the key of an API that has this address can be this server's.
        held = (_key_variable(keys) for addresses, keys in APIS if not set(addresses).isdisjoint(names))
        keys = {os.environ[name].strip(): name for name in held if name}
        if len(keys) > 1:
            raise FlyorchError(
                f"{' and '.join(keys.values())} hold different keys for one server. "
                "Choose one with --base-url and --api-key-env."
            )
        if keys:
            server = Server(os.environ[names[0]], next(iter(keys)))
            return Destination(self.provider.model, server.url, f"from {names[0]}", server)
        address = "whichever server your --agent-command chooses"
        login = replace(login_from(os.environ, [VENDORS_VARIABLES, *ACCOUNT_VARIABLES]), is_in_home=True)
        return Destination(self.provider.model, address, "by its own settings", None, OVERSHOOT, login, False)

    def environment(self, request: Request) -> dict[str, str]:
        env = self.provider.environment(request.home, request.environment)
        if request.meter is None:
            return env
        env |= _meter_variables(request.meter)
        if not self.provider.base_url:
            env |= matching(os.environ, *ACCOUNT_VARIABLES)
            if _key_variable(ANTHROPIC[1]) == "ANTHROPIC_AUTH_TOKEN":  # which goes in another header
                env["ANTHROPIC_AUTH_TOKEN"] = env.pop("ANTHROPIC_API_KEY")
        return env

    def paths_needed(self, command: Command) -> Iterable[Path]:
        return paths_named([command.argv[0], self.provider.command])

    def shell_line(self, request: Request) -> str:
        prompt_file = private_file(request.home, "prompt.txt", request.prompt)
        values = {
            "prompt_file": [str(prompt_file)],
            "model": [self.provider.model],
            "instruction": [request.instruction.value],
            "files": [f"./{path}" if path.startswith("-") else path for path in request.editable],
            "home": [str(request.home)],
        }
        return _filled(self.provider.command, values)


def _filled(line: str, values: dict[str, list[str]]) -> str:
    """Fill in the placeholders so that each value stays text, whatever quotes it stands in."""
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


def _key_variable(names: Iterable[str]) -> str:
    return next((name for name in names if os.environ.get(name, "").strip()), "")


def _meter_variables(meter: Access) -> dict[str, str]:
    root = without_version(meter.url)
    env = dict.fromkeys(OPENAI[0], meter.url) | dict.fromkeys([*ANTHROPIC[0], GEMINI[0][0]], root)
    env[GEMINI[0][1]] = f"{root}/v1beta"
    return env | dict.fromkeys([KEY_VARIABLE, *OPENAI[1], ANTHROPIC[1][0], *GEMINI[1]], meter.token)


class AnyProgram(UsersProgram):
    prints_prose = True

    def check(self) -> BackendInfo:
        allowed = dict.fromkeys(Instruction, "whatever the program does")
        return self.describe_program("command", "The program", allowed)

    def command(self, request: Request) -> Command:
        return request.command(["/bin/sh", "-c", self.shell_line(request)], self.environment(request))

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        if text := str(line).strip("\r\n").rstrip():
            yield entry("message", text)


KIND = BackendKind("any program", AnyProgram, model="optional", needs_command=True)
