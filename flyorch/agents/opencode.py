"""Drives `opencode run`."""

import json
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from flyorch.agents import events
from flyorch.agents.adapter import Adapter, Program
from flyorch.agents.backend import Request
from flyorch.agents.destination import Destination
from flyorch.agents.events import Erred, Event, count_field, entry, field, text_field
from flyorch.agents.home import matching, private_environment, private_file, private_folder, users_folder
from flyorch.agents.opencode_settings import find_destination, instructions_in, model_list
from flyorch.agents.provider import KEY_VARIABLE, PROVIDER_NAME
from flyorch.agents.settings import merged
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.process.supervisor import Command
from flyorch.text import one_line

# A shell can write anywhere, so a read-only turn has none.
TOOLS = {
    Instruction.INVESTIGATE: ("read", "glob", "grep"),
    Instruction.FIX: ("read", "glob", "grep", "bash", "edit"),
    Instruction.TEST: ("read", "glob", "grep", "bash"),
}
PERMISSIONS = {instruction: "tools " + ", ".join(tools) for instruction, tools in TOOLS.items()}
OPENCODE = Program("opencode", "OpenCode", "opencode-ai", "1.19.5", PERMISSIONS)
ALWAYS_OFF = ("AUTOUPDATE", "CLAUDE_CODE_SKILLS", "EXTERNAL_SKILLS", "LSP_DOWNLOAD", "PROJECT_CONFIG")
LOGGED_ERROR = re.compile(r'level=ERROR .*?error="((?:[^"\\]|\\.)*)')  # without its ids and stack trace
SETTLED_LOCK_FILE = '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}'


class OpenCode(Adapter):
    program = OPENCODE
    hidden_folders = (".opencode/plugin", ".opencode/plugins")  # it would run these, even with --pure

    @property
    def model(self) -> str:
        return f"{PROVIDER_NAME}/{self.provider.model}" if self.provider.base_url else self.provider.model

    def find_destination(self) -> Destination:
        return find_destination(self.provider)

    def command(self, request: Request) -> Command:
        arguments = ["run", "--pure", "--format", "json", "--model", self.model]
        arguments += ["--dir", str(request.workspace)]
        # While it waits out a rate limit, the log is the only place where OpenCode says so.
        arguments += ["--print-logs", "--log-level", "ERROR"]
        arguments += ["--session", request.session.id] if request.session else ["--title", "flyorch"]
        return request.command([OPENCODE.locate(), *arguments], self.environment(request))

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        if session := text_field(line, "sessionID"):
            yield events.SessionNamed(session)
        part = field(line, "part")
        match field(line, "type"):
            case "step_start":
                yield events.Stepped()
            case "text":
                yield entry("message", text_field(part, "text"))
            case "tool_use":
                yield _tool(part)
            case "step_finish":
                yield events.used(_usage(part))
                if field(part, "reason") == "stop":
                    yield events.Finished()
                elif field(part, "reason") == "unknown":
                    yield events.StreamCut()
                elif field(part, "reason") == "length":
                    yield Erred("The model's reply was cut off at its length limit.")
            case "error":
                # The event also holds the provider's headers and body, which stay in the raw output.
                status = count_field(line, "error", "data", "statusCode")
                name = text_field(line, "error", "name")
                message = text_field(line, "error", "data", "message")
                pause = text_field(line, "error", "data", "responseHeaders", "retry-after")
                notes = [f"(status {status})"] if status else []
                notes += [f"Try again in {pause} s."] if pause.isdigit() else []
                yield Erred(" ".join([f"{name}: {message}", *notes]))

    def logged_errors(self, stderr: str) -> list[str]:
        return [one_line(message, 400) for message in LOGGED_ERROR.findall(stderr)]

    def paths_needed(self, command: Command) -> Iterable[Path]:
        return [*super().paths_needed(command), model_list(), _downloaded_ripgrep()]

    def environment(self, request: Request) -> dict[str, str]:
        task = matching(request.environment, "(?!OPENCODE_).*")
        env, switches = private_environment(request.home, task), [*ALWAYS_OFF]
        if self.provider.base_url:
            switches.append("DEFAULT_PLUGINS")  # these renew the tokens of a stored login
            # Reading its built-in list takes over a third of a short call, and no such provider is enabled.
            env["OPENCODE_MODELS_PATH"] = str(private_file(request.home, "models.json", "{}"))
        elif model_list().is_file():
            env["OPENCODE_MODELS_PATH"] = str(model_list())
        if self.destination().server or "OPENCODE_MODELS_PATH" in env:
            switches.append("MODELS_FETCH")
        if request.meter:
            env |= {KEY_VARIABLE: request.meter.token, "npm_config_offline": "true"}
        if copy := self.destination().login.copy_for(request.home):
            private_file(request.home, "data/opencode/auth.json", copy)
        if _downloaded_ripgrep().is_file():
            private_file(request.home, "cache/opencode/bin/rg", _downloaded_ripgrep())
        env |= {f"OPENCODE_DISABLE_{switch}": "1" for switch in switches}
        env["OPENCODE_CONFIG_CONTENT"] = json.dumps(self._configuration(request))
        env["SHELL"] = _shell_without_key(request.home)
        # A configuration folder that looks fresh makes OpenCode download a package, even with --pure.
        private_folder(request.home, "config/opencode/node_modules")
        private_file(request.home, "config/opencode/package-lock.json", SETTLED_LOCK_FILE)
        return env

    def _configuration(self, request: Request) -> Mapping[str, object]:
        allowed, provider = dict.fromkeys(TOOLS[request.permission], "allow"), self.model.partition("/")[0]
        ours: dict[str, object] = {
            "autoupdate": False,
            "share": "disabled",
            "snapshot": False,
            "instructions": instructions_in(request.workspace),
            "lsp": False,
            "formatter": False,
            "model": self.model,
            "small_model": self.model,
            "agent": {"title": {"disable": True}},  # or each new session pays for one
            "enabled_providers": [provider],
            "permission": {"*": "deny", **allowed, "external_directory": "deny"},
        }
        if server := self.destination().server:
            url = request.meter.url if request.meter else server.url
            ours["provider"] = {provider: {"options": {"baseURL": url, "apiKey": f"{{env:{KEY_VARIABLE}}}"}}}
        return merged(self.destination().settings, ours)


def _shell_without_key(home: Path) -> str:
    """Return a shell that drops the key, as OpenCode hands its whole environment to the model's shell."""
    shell = Path(shutil.which("bash") or "/bin/sh")
    hidden = f"{KEY_VARIABLE} OPENCODE_CONFIG_CONTENT npm_config_offline"
    script = f'#!/bin/sh\nunset {hidden}\nexec {shlex.quote(str(shell))} "$@"\n'
    wrapper = private_file(home, shell.name, script)
    wrapper.chmod(0o700)
    return str(wrapper)


def _downloaded_ripgrep() -> Path:
    return users_folder("XDG_CACHE_HOME", ".cache") / "opencode" / "bin" / "rg"


def _check() -> str:
    found = OPENCODE.check_tested()
    if shutil.which("rg") or _downloaded_ripgrep().is_file():
        return found
    return f"{found}. Install ripgrep for its searches, as it cannot download that in the sandbox."


def _tool(part: object) -> Event:
    state = field(part, "state")
    subject = text_field(state, "input", "filePath") or text_field(state, "input", "pattern")
    call = text_field(state, "input", "command") or f"{text_field(part, 'tool')} {subject}".strip()
    failed = field(state, "status") == "error" or field(state, "metadata", "exit") not in (0, None)
    return entry("tool", call, text_field(state, "output") or text_field(state, "error"), failed)


def _usage(part: object) -> Usage:
    tokens, cost = field(part, "tokens"), field(part, "cost")
    return Usage(
        input=count_field(tokens, "input") + count_field(tokens, "cache", "write"),
        cached=count_field(tokens, "cache", "read"),
        output=count_field(tokens, "output") + count_field(tokens, "reasoning"),
        # OpenCode prints a cost of 0 for a model whose prices it does not know.
        cost=cost if isinstance(cost, int | float) and 0 < cost < 1e9 else None,
    )


KIND = OPENCODE.kind(OpenCode, reports_cost="without_base_url", checks={"opencode": _check})
