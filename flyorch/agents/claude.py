"""Drives Claude Code, as `claude -p`."""

import json
import os
import shlex
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from flyorch.agents import events
from flyorch.agents.backend import Backend, BackendKind, Request
from flyorch.agents.destination import Destination, Server, merged, read_settings, without_version
from flyorch.agents.events import Event, count_field, entry, field, items_field, text_field
from flyorch.agents.provider import KEY_VARIABLE, NO_LOGIN, Program, Provider, users_folder
from flyorch.instructions import Instruction
from flyorch.journal.budget import Measure, Usage, added
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command

CLAUDE = Program("claude", "@anthropic-ai/claude-code", "2.1.358")

# A shell can write anywhere, so a read-only turn has none. No turn has the tool that starts sub-agents.
TOOLS = {
    Instruction.INVESTIGATE: ("Read", "Glob", "Grep"),
    Instruction.FIX: ("Read", "Glob", "Grep", "Bash", "Edit", "Write"),
    Instruction.TEST: ("Read", "Glob", "Grep", "Bash"),
}
QUIET = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
)
ANTHROPIC_API = "https://api.anthropic.com"
KEY_VARIABLES = ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY")
CLOUDS = {"BEDROCK": "Amazon Bedrock", "VERTEX": "Google Vertex AI", "FOUNDRY": "Microsoft Foundry"}
MANAGED_FOLDERS = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))
MODEL_KEYS = ("alwaysThinkingEnabled", "effortLevel", "modelOverrides")
LOGIN_KEYS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "forceLoginMethod",
    "forceLoginOrgUUID",
)
OWN_LIMITS: dict[str, Measure] = {"error_max_turns": "steps", "error_max_budget_usd": "cost"}
OVERSHOOT = (
    "so its sub-agents are off and it is told the caps on steps and cost. "
    "A cap can be passed by the request that crosses it and by the next one. Retries are not counted"
)


class Claude(Backend):
    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self.secret = provider.key
        self._calls: dict[str, str] = {}
        """The tools that are running, by id."""
        self._opening: object = None
        """The usage with which the current reply began."""

    def check(self) -> BackendInfo:
        version = self.version()
        self.provider.check_key()
        return BackendInfo(
            name="claude",
            label=f"Claude Code {version}, model {self.provider.model}",
            model=self.provider.model,
            cli_version=version,
            permissions={instruction: "tools " + ", ".join(tools) for instruction, tools in TOOLS.items()},
        )

    def version(self) -> str:
        return CLAUDE.version(lambda home: NO_LOGIN.environment(home, dict.fromkeys(QUIET, "1")))

    def destination(self) -> Destination:
        return self._destination

    def command(self, request: Request) -> Command:
        tools = ",".join(TOOLS[request.instruction])
        arguments = ["-p", "--safe-mode", "--restricted", "--output-format", "stream-json", "--verbose"]
        arguments += ["--model", self.provider.model, "--permission-mode", "dontAsk"]
        arguments += [
            "--tools",
            tools,
            "--allowedTools",
            tools,
            "--strict-mcp-config",
            "--setting-sources",
            "",
        ]
        arguments += ["--resume", request.session.id] if request.session else []
        settings = {key: self._settings[key] for key in MODEL_KEYS if key in self._settings}
        request.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if server := self.destination().server:
            env = self.provider.environment(request.home, {**self._variables, **request.environment})
            env = {name: value for name, value in env.items() if name not in (KEY_VARIABLE, *KEY_VARIABLES)}
            env["CLAUDE_CONFIG_DIR"] = str(request.home / "claude")
            env["ANTHROPIC_BASE_URL"] = without_version(request.meter.url if request.meter else server.url)
            # The shell sees no key that comes this way, and it goes in both headers that gateways read.
            (request.home / "token").write_text(request.meter.token if request.meter else "")
            settings["apiKeyHelper"] = shlex.join(["cat", str(request.home / "token")])
        else:
            env = {**os.environ, **self._variables, **request.environment}
            settings |= {key: self._settings[key] for key in LOGIN_KEYS if key in self._settings}
            arguments += ["--include-partial-messages", *_own_limits(request.limits)]
        (request.home / "settings.json").write_text(json.dumps(settings))
        arguments += ["--settings", str(request.home / "settings.json")]
        return request.command([CLAUDE.locate(), *arguments], env | dict.fromkeys(QUIET, "1"))

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        match field(line, "type"), text_field(line, "subtype"):
            case "system", "init":
                yield events.SessionNamed(text_field(line, "session_id"))
            case "system", "api_retry":
                status = count_field(line, "error_status")
                said = f"status {status}" if status else "connection failed"
                yield events.Erred(f"Retrying after {text_field(line, 'error')} ({said}).")
            case "rate_limit_event", _ if field(line, "rate_limit_info", "status") == "rejected":
                yield from _usage_limit(field(line, "rate_limit_info"))
            case "stream_event", _:
                yield from self._streamed(field(line, "event"))
            case "assistant", _ if not field(line, "error"):
                yield events.Stepped(text_field(line, "message", "id") or None)
                yield from self._content(items_field(line, "message", "content"), is_said=True)
            case "user", _:
                yield from self._content(items_field(line, "message", "content"), is_said=False)
            case "result", subtype:
                yield from _result(line, subtype)

    def _content(self, blocks: list[object], is_said: bool) -> Iterator[Event]:
        for block in blocks:
            match field(block, "type"):
                case "text" if is_said:
                    yield entry("message", text_field(block, "text"))
                case "tool_use":
                    subject = text_field(block, "input", "file_path") or text_field(block, "input", "pattern")
                    call = text_field(block, "input", "command") or f"{text_field(block, 'name')} {subject}"
                    self._calls[text_field(block, "id")] = call.strip()
                case "tool_result":
                    parts = (text_field(part, "text") for part in items_field(block, "content"))
                    output = text_field(block, "content") or "\n".join(parts)
                    call = self._calls.pop(text_field(block, "tool_use_id"), "tool")
                    yield entry("tool", call, output, field(block, "is_error") is True)

    def _streamed(self, event: object) -> Iterator[Event]:
        if field(event, "type") == "message_start":
            self._opening = field(event, "message", "usage")
        elif field(event, "type") == "message_delta":
            parts = [part for part in (self._opening, field(event, "usage")) if isinstance(part, dict)]
            yield events.Used(_usage({key: value for part in parts for key, value in part.items() if value}))

    @cached_property
    def _layers(self) -> dict[Path, dict[str, Any]]:
        """The user's own settings, of which a later one wins."""
        if self.provider.base_url:
            return {}
        files = [_users_store() / "settings.json"]
        if project := self.provider.project:
            files += [project / ".claude" / name for name in ("settings.json", "settings.local.json")]
        files += [folder / "managed-settings.json" for folder in MANAGED_FOLDERS]
        return {file: read_settings(file, json.loads) for file in files}

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return merged(*self._layers.values())

    @cached_property
    def _variables(self) -> dict[str, str]:
        named = self._settings.get("env")
        return {name: str(value) for name, value in named.items()} if isinstance(named, dict) else {}

    @cached_property
    def _destination(self) -> Destination:
        if named := self.provider.destination:
            return named
        env, model = os.environ | self._variables, self.provider.model
        files = [file for file, layer in self._layers.items() if field(layer, "env", "ANTHROPIC_BASE_URL")]
        address, source = (
            env.get("ANTHROPIC_BASE_URL"),
            f"from {files[-1] if files else 'ANTHROPIC_BASE_URL'}",
        )
        if not address:
            address, source = ANTHROPIC_API, "Claude Code's default"
        clouds = [
            one for name, one in CLOUDS.items() if env.get(f"CLAUDE_CODE_USE_{name}", "0") not in ("", "0")
        ]
        key = next(filter(None, (env.get(name, "").strip() for name in KEY_VARIABLES)), None)
        is_managed = any(file.parent in MANAGED_FOLDERS for file in files)  # it outranks our variables
        if key and not clouds and not is_managed:
            return Destination(model, address, source, Server(address, key))
        stores = [_users_store(), Path.home() / ".claude.json"]
        where = (
            (clouds[0], "Claude Code's settings") if clouds else (address, f"{source}, with its own login")
        )
        return Destination(model, *where, None, OVERSHOOT, stores)


def _users_store() -> Path:
    return users_folder("CLAUDE_CONFIG_DIR", ".claude")


def _own_limits(limits: Mapping[Measure, float]) -> Iterator[str]:
    flags: dict[str, Measure] = {"--max-turns": "steps", "--max-budget-usd": "cost"}
    for flag, measure in flags.items():
        if limits.get(measure, float("inf")) < float("inf"):
            yield from (flag, f"{limits[measure]:.12g}")


def _usage_limit(info: object) -> Iterator[Event]:
    if field(info, "isUsingOverage") is not True:
        seconds = count_field(info, "resetsAt") - datetime.now(UTC).timestamp()
        when = f" Try again in {seconds:.0f} s." if seconds > 0 else ""
        yield events.Erred(f"The subscription's usage limit is reached.{when}", cause="rate_limit")


def _result(line: object, subtype: str) -> Iterator[Event]:
    if (usage := _usage_of_call(line)).complete:
        yield events.Used(usage, is_total=True)
    if subtype in OWN_LIMITS:
        yield events.Capped(OWN_LIMITS[subtype])
    elif subtype == "success" and not field(line, "is_error"):  # a provider's error is a "success" too
        yield events.Finished()
    else:
        said = text_field(line, "result") or " ".join(map(str, items_field(line, "errors"))) or subtype
        status = count_field(line, "api_error_status")
        yield events.Erred(f"{said} (status {status})" if status else said)


def _usage_of_call(result: object) -> Usage:
    """`usage` misses the last request after a budget stop. The other totals cover the whole session."""
    models = field(result, "model_usage_since_last_result")
    if not (isinstance(models, dict) and models):
        return _usage(field(result, "usage"))
    total, costs = Usage(), list[float | None]()
    for one in models.values():
        written, cost = count_field(one, "cacheCreationInputTokens"), field(one, "costUSD")
        usage = Usage(
            input=count_field(one, "inputTokens") + written,
            cached=count_field(one, "cacheReadInputTokens"),
            output=count_field(one, "outputTokens"),
            cache_write=written,
            reasoning=count_field(one, "thinkingTokens"),
            # A model that it does not know gets a cost all the same.
            cost=cost if isinstance(cost, int | float) and field(one, "costBasis") != "unknown" else None,
        )
        total, costs = added(total, usage), [*costs, usage.cost]
    return total.model_copy(
        update={"complete": total.tokens > 0, "cost": None if None in costs else total.cost}
    )


def _usage(figures: object) -> Usage:
    written = count_field(figures, "cache_creation_input_tokens")
    usage = Usage(
        input=count_field(figures, "input_tokens") + written,
        cached=count_field(figures, "cache_read_input_tokens"),
        output=count_field(figures, "output_tokens"),
        cache_write=written,
    )
    return usage.model_copy(update={"complete": usage.tokens > 0})


KIND = BackendKind(
    "Claude Code",
    Claude,
    reports_cost="without_base_url",
    checks={"claude": lambda: CLAUDE.check_tested(Claude(NO_LOGIN).version())},
)
