"""Drives any Agent Client Protocol agent.

The protocol needs a two-way pipe, so this file is also run as a bridge: it holds one turn's conversation
through the official SDK, and prints what happens as JSON lines.
"""

import asyncio
import json
import os
import site
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from flyorch.agents import events
from flyorch.agents.backend import BackendKind, Request
from flyorch.agents.command import UsersProgram
from flyorch.agents.destination import Destination
from flyorch.agents.events import Event, entry, field, items_field, text_field
from flyorch.agents.home import matching, private_file
from flyorch.agents.opencode import OpenCode
from flyorch.agents.provider import Provider
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command

# The kinds of tool that are allowed when the agent asks.
KINDS = {
    Instruction.INVESTIGATE: ("read", "search", "think"),
    Instruction.FIX: ("read", "search", "think", "execute", "edit", "delete", "move"),
    Instruction.TEST: ("read", "search", "think", "execute"),
}
LOGIN_NEEDED = -32000
LONGEST_MESSAGE_BYTES = 1 << 26
ENDINGS = {
    "max_tokens": "The model's reply was cut off at its length limit.",
    "max_turn_requests": "The agent reached its own limit on requests.",
    "refusal": "The model refused to go on.",
}
# Without these, Gemini CLI asks how to log in, and calls home.
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "tools": {"useRipgrep": False},
}


class Acp(UsersProgram):
    def __init__(self, provider: Provider) -> None:
        super().__init__(provider)
        # The protocol cannot name a server, and OpenCode does not take one from the usual variables.
        is_opencode = Path(self.program).name == "opencode" and provider.model
        self._opencode = OpenCode(provider) if is_opencode else None
        self.hidden_folders = OpenCode.hidden_folders if is_opencode else ()

    def check(self) -> BackendInfo:
        allowed = {instruction: "allows, when asked, " + ", ".join(one) for instruction, one in KINDS.items()}
        return self.describe_program("acp", "The ACP agent", allowed)

    def find_destination(self) -> Destination:
        found = self._opencode.destination() if self._opencode else super().find_destination()
        return replace(found, reports_usage=found.server is not None)

    def paths_needed(self, command: Command) -> Iterable[Path]:
        yield from super().paths_needed(command)
        yield from self._opencode.paths_needed(command) if self._opencode else ()

    def command(self, request: Request) -> Command:
        env = self._opencode.environment(request) if self._opencode else self.environment(request)
        if Path(self.program).name == "gemini" and request.meter:
            private_file(request.home, ".gemini/settings.json", json.dumps(GEMINI_SETTINGS))
            env |= {"GEMINI_CLI_NO_RELAUNCH": "true"}
        order = {
            "prompt": request.prompt,
            "session": request.session and request.session.id,
            "allowed": KINDS[request.permission],
            "env": matching(env, "PYTHON.*"),
        }
        # The task's modules must not stand in for ours, so only the agent gets its Python variables.
        env = matching(env, "(?!PYTHON).*")
        env |= {"PYTHONPATH": os.environ.get("PYTHONPATH", ""), "PYTHONUSERBASE": site.getuserbase()}
        command = request.command([sys.executable, "-P", "-m", __name__, self.shell_line(request)], env)
        return replace(command, stdin=json.dumps(order).encode())

    def shell(self, request: Request, argv: Sequence[str], writable: Sequence[Path]) -> Command:
        return replace(request.command(argv, self.environment(request)), stdin=b"")

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        """Report no usage, as the protocol's figures differ from agent to agent. Only the meter's count."""
        text = text_field(line, "text")
        match field(line, "type"):
            case "session":
                yield events.SessionNamed(text)
            case "message":
                yield events.Stepped()
                yield entry("message", text)
            case "tool":
                yield events.Stepped()
                yield entry("tool", text, text_field(line, "output"), field(line, "failed") is True)
            case "error":
                yield events.Erred(text, text_field(line, "cause") or None)
            case "end" if text == "end_turn":
                yield events.Finished()
            case "end":
                yield events.Erred(ENDINGS.get(text, f"The agent ended its turn as {text}."))


def _emit(kind: str, text: str, **more: object) -> None:
    print(json.dumps({"type": kind, "text": text, **more}), flush=True)


class _Client:
    """This is the side of the protocol that an editor would have."""

    def __init__(self, allowed: Collection[str]) -> None:
        self._allowed = allowed
        self._words: list[str] = []
        self._tools: dict[str, dict[str, Any]] = {}
        self.is_listening = False
        """This is false while a session that is being loaded replays its history."""

    async def session_update(self, session_id: str, update: Any, **more: object) -> None:
        said = update.model_dump(by_alias=True, exclude_none=True) if self.is_listening else {}
        if said.get("sessionUpdate") == "agent_message_chunk":
            self._words.append(text_field(said, "content", "text"))
        elif said.get("sessionUpdate") in ("tool_call", "tool_call_update"):
            self.end_message()
            tool = self._tools[said["toolCallId"]] = self._tools.get(said["toolCallId"], {}) | said
            if tool.get("status") in ("completed", "failed"):
                self._end_tool(self._tools.pop(said["toolCallId"]))

    async def request_permission(
        self, session_id: str, tool_call: Any, options: list[Any], **more: object
    ) -> Any:
        from acp import schema

        kind = tool_call.kind or self._tools.get(tool_call.tool_call_id, {}).get("kind")
        # "Always" would outlast this instruction.
        wanted = "allow_once" if kind in self._allowed else "reject_once"
        if kind not in self._allowed:
            self.end_message()
            refusal = "This instruction does not allow it."
            _emit("tool", tool_call.title or str(kind), output=refusal, failed=True)
        for option in options:
            if option.kind == wanted:
                chosen = schema.AllowedOutcome(outcome="selected", option_id=option.option_id)
                return schema.RequestPermissionResponse(outcome=chosen)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    def end_message(self) -> None:
        if text := "".join(self._words).strip():
            _emit("message", text)
        self._words.clear()

    def _end_tool(self, tool: dict[str, Any]) -> None:
        call = text_field(tool, "rawInput", "command") or text_field(tool, "title")
        parts = (text_field(one, "content", "text") for one in items_field(tool, "content"))
        output = "\n".join(filter(None, parts))
        failed = tool["status"] == "failed" or field(tool, "rawOutput", "metadata", "exit") not in (0, None)
        _emit("tool", call, output=output, failed=failed)


async def _converse(line: str, order: dict[str, Any]) -> int:
    import acp  # slow to load, and only the bridge needs it
    from acp.schema import TextContentBlock

    client, folder = _Client(order["allowed"]), str(Path.cwd())
    env = matching(os.environ, "(?!PYTHON).*") | order["env"]
    transport = {"limit": LONGEST_MESSAGE_BYTES, "stderr": None, "shutdown_timeout": 1.0}
    starting = acp.spawn_agent_process(
        cast(Any, client), "/bin/sh", "-c", line, env=env, transport_kwargs=transport
    )
    async with starting as (agent, process):
        step = "start"
        try:
            abilities = (await agent.initialize(acp.PROTOCOL_VERSION)).agent_capabilities
            can_resume = bool(abilities and abilities.load_session)
            if (session := order["session"]) and can_resume:
                step = "resume"
                await agent.load_session(folder, session, mcp_servers=[])
            else:
                session = (await agent.new_session(folder, mcp_servers=[])).session_id
            if can_resume:  # or else each prompt must repeat the briefing
                _emit("session", session)
            step, client.is_listening = "prompt", True
            reply = await agent.prompt(session, [TextContentBlock(type="text", text=order["prompt"])])
            client.end_message()
            _emit("end", reply.stop_reason)
            return 0
        except acp.RequestError as error:
            client.end_message()
            status = f" (status {error.code})" if 400 <= error.code < 600 else ""
            cause = "login" if error.code == LOGIN_NEEDED else "session_lost" if step == "resume" else None
            _emit("error", f"{error}{status} {json.dumps(error.data) if error.data else ''}", cause=cause)
        except (OSError, ValueError) as error:
            client.end_message()
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), 1)
            said = f"exited with code {process.returncode}" if process.returncode is not None else repr(error)
            print(f"The agent {said}.", file=sys.stderr)
            if step == "start":
                problem = f"The program does not speak the Agent Client Protocol: it {said}."
                _emit("error", problem, cause="not_started")
    return 1


KIND = BackendKind("any Agent Client Protocol agent", Acp, model="optional", needs_command=True)

if __name__ == "__main__":
    sys.exit(asyncio.run(_converse(sys.argv[1], json.load(sys.stdin))))
