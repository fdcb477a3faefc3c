"""Drives Claude Code, as `claude -p`."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from glob import escape
from pathlib import Path

from flyorch.agents import events
from flyorch.agents.adapter import Adapter, Program
from flyorch.agents.backend import Request
from flyorch.agents.claude_settings import HELPERS, PROJECT_FILES, ROUTING, find_destination
from flyorch.agents.destination import Destination, without_version
from flyorch.agents.events import Event, count_field, entry, field, items_field, table_field, text_field
from flyorch.agents.home import private_environment, private_file, private_folder
from flyorch.agents.provider import Provider
from flyorch.agents.settings import merged, settings_of_workspace
from flyorch.instructions import Instruction
from flyorch.journal.budget import Measure, Usage, added
from flyorch.privacy.secret_sources import URL_LOGIN, is_secret_name
from flyorch.process.supervisor import Command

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
PERMISSIONS = {instruction: "tools " + ", ".join(tools) for instruction, tools in TOOLS.items()}
CLAUDE = Program(
    "claude", "Claude Code", "@anthropic-ai/claude-code", "2.1.358", PERMISSIONS, dict.fromkeys(QUIET, "1")
)
FLAGS = (
    *("-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "dontAsk"),
    *("--strict-mcp-config", "--disable-slash-commands"),
    *("--setting-sources", "project,local"),  # without these, it reads none of the project's instructions
)
ALLOWED = "Bash,Edit(./**)"  # it reads the workspace without leave, and the rule for Edit covers Write
OWN_LIMITS: dict[str, Measure] = {"error_max_turns": "steps", "error_max_budget_usd": "cost"}


class Claude(Adapter):
    program = CLAUDE

    def __init__(self, provider: Provider) -> None:
        super().__init__(provider)
        self._running_tools: dict[str, str] = {}
        self._opening_usage: dict[str, object] = {}

    def find_destination(self) -> Destination:
        return find_destination(self.provider)

    def command(self, request: Request) -> Command:
        arguments = [*FLAGS, "--model", self.provider.model, "--tools", ",".join(TOOLS[request.permission])]
        arguments += ["--allowedTools", ALLOWED] if "Bash" in TOOLS[request.permission] else []
        arguments += ["--resume", request.session.id] if request.session else []
        task = {name: value for name, value in request.environment.items() if not re.fullmatch(ROUTING, name)}
        destination = self.destination()
        env = private_environment(request.home, {**destination.variables, **task, **CLAUDE.quiet})
        env["CLAUDE_CONFIG_DIR"] = str(private_folder(request.home, "claude"))
        settings, login = dict(destination.settings), destination.login
        if meter := request.meter:
            env["ANTHROPIC_BASE_URL"] = without_version(meter.url) if self.provider.base_url else meter.url
            # The shell sees no key that comes this way, and it goes in both headers that gateways read.
            token_file = private_file(request.home, "token", meter.token)
            settings["apiKeyHelper"] = shlex.join(["cat", str(token_file)])
        else:
            arguments += ["--include-partial-messages", *_own_limits(request.limits)]
        if copy := login.copy_for(request.home):
            env["CLAUDE_SECURESTORAGE_CONFIG_DIR"] = str(copy.parent)
        direct = dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1") if request.meter else {}
        settings = _only_instructions(request.workspace, {**env, **login.variables, **direct}) | settings
        arguments += ["--settings", str(private_file(request.home, "settings.json", json.dumps(settings)))]
        return request.command([CLAUDE.locate(), *arguments], env)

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
                    self._running_tools[text_field(block, "id")] = call.strip()
                case "tool_result":
                    parts = (text_field(part, "text") for part in items_field(block, "content"))
                    output = text_field(block, "content") or "\n".join(parts)
                    call = self._running_tools.pop(text_field(block, "tool_use_id"), "tool")
                    yield entry("tool", call, output, field(block, "is_error") is True)

    def _streamed(self, event: object) -> Iterator[Event]:
        if field(event, "type") == "message_start":
            self._opening_usage = table_field(event, "message", "usage")
        elif field(event, "type") == "message_delta":
            closing = {key: value for key, value in table_field(event, "usage").items() if value}
            yield events.used(_usage(self._opening_usage | closing))


def _only_instructions(workspace: Path, env: Mapping[str, str]) -> dict[str, object]:
    """Return settings that keep the workspace's own from starting programs and from routing requests."""
    own = merged(*(settings_of_workspace(workspace / name, json.loads) for name in PROJECT_FILES))
    # They are written into the run's folder, where no key may be, and no proxy's password.
    public = {
        name: value for name, value in env.items() if not is_secret_name(name) and not URL_LOGIN.search(value)
    }
    changed = [name for name, value in table_field(own, "env").items() if value != env.get(name)]
    above = (escape(str(folder)).rstrip("/") for folder in workspace.resolve().parents)
    return {
        "claudeMdExcludes": [f"{folder}/{name}" for folder in above for name in ("*.md", ".claude/**")],
        "disableAllHooks": True,
        "enabledPlugins": dict.fromkeys(table_field(own, "enabledPlugins"), False),
        "sandbox": {"enabled": False},
        "env": {name: public.get(name, "") for name in changed},
        **dict.fromkeys((key for key in own if key in HELPERS or key.endswith("Helper")), ""),
    }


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
    if (usage := _usage_of_call(line)).tokens:
        yield events.used(usage, is_total=True)
    if subtype in OWN_LIMITS:
        yield events.Capped(OWN_LIMITS[subtype])
    elif subtype == "success" and not field(line, "is_error"):  # a provider's error is a "success" too
        yield events.Finished()
    else:
        said = text_field(line, "result") or " ".join(map(str, items_field(line, "errors"))) or subtype
        status = count_field(line, "api_error_status")
        yield events.Erred(f"{said} (status {status})" if status else said)


def _usage_of_call(result: object) -> Usage:
    """Sum each model's usage, as `usage` misses the last request after a budget stop."""
    # The result's other totals cover the whole session.
    if not (models := table_field(result, "model_usage_since_last_result")):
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
    return total.model_copy(update={"cost": None if None in costs else total.cost})


def _usage(figures: object) -> Usage:
    written = count_field(figures, "cache_creation_input_tokens")
    return Usage(
        input=count_field(figures, "input_tokens") + written,
        cached=count_field(figures, "cache_read_input_tokens"),
        output=count_field(figures, "output_tokens"),
        cache_write=written,
    )


KIND = CLAUDE.kind(Claude, reports_cost="without_base_url")
