"""The lab's two users: an agent behind the MCP SDK's own client, and the person behind the page's routes."""

import json
import os
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import anyio
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.server.stage import PATIENCE, environment

MOST_CHARACTERS = 1400
HELD_AT = 4
HOLDING = [str(Path(__file__).parent / "holding"), *filter(None, [os.environ.get("PYTHONPATH")])]
HOLDABLE = {"PYTHONPATH": os.pathsep.join(HOLDING)}
"""The environment of a server whose long work `Person.holding` can hold."""


def mcp_arguments(server):
    return ["-m", "flyorch", "mcp", "--port", server.address.rpartition(":")[2]]


class Agent:
    """Every result is checked for its size, and for being flagged as an error exactly when it is one."""

    def __init__(self, portal, client, notices):
        self.portal, self.client = portal, client
        self.notices = notices
        """The methods of the notifications so far."""

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def names(self):
        return set(self.tools())

    async def calling(self, name, arguments, on_progress=None):
        async def report(done, total, message):
            on_progress(done, total)

        result = await self.client.call_tool(name, arguments, progress_callback=on_progress and report)
        (content,) = result.content
        assert len(content.text) <= MOST_CHARACTERS, content.text
        value = json.loads(content.text)
        assert result.is_error == (not value["ok"])
        return value

    def call(self, name, /, on_progress=None, **arguments):
        return self.portal.call(self.calling, name, arguments, on_progress)

    def cancel_midway(self, name, /, **arguments):
        """Cancels through the protocol where work is held. The lab stops a moment later."""

        async def interrupted():
            with anyio.CancelScope() as scope:
                await self.calling(name, arguments, lambda done, total: done >= HELD_AT and scope.cancel())
            assert scope.cancelled_caught, "it ended before any progress was reported"

        self.portal.call(interrupted)


@contextmanager
def agent_of(server, *flags, mode="legacy"):
    """`legacy` is the handshake that OpenCode and Codex use, and `auto` the SDK's newest."""
    notices = []

    async def notice(message):
        notices.append(getattr(message, "method", message))

    program = StdioServerParameters(
        command=sys.executable, args=[*mcp_arguments(server), *flags], env=environment()
    )
    client = Client(program, mode=mode, message_handler=notice, read_timeout_seconds=PATIENCE, cache=None)
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())
        yield Agent(portal, stack.enter_context(portal.wrap_async_context_manager(client)), notices)


class Person:
    def __init__(self, server):
        self.server = server

    def call(self, name, /, **arguments):
        return self.server.change(f"/api/lab/tools/{name}", **arguments).json()

    def views(self, name):
        """That view as it is now, and again after each change."""
        with self.server.stream("GET", "/api/lab/events", params={"only": name}) as response:
            for line in response.iter_lines():
                if line.startswith("data: "):
                    yield json.loads(line.removeprefix("data: "))

    def view(self, name):
        return next(self.views(name))

    @contextmanager
    def holding(self):
        """Long work stops at its fourth run or trial until it is cancelled, so nothing races with it."""
        hold = Path(self.view("lab")["folder"], "hold")
        hold.touch()
        try:
            yield
        finally:
            hold.unlink()

    def held_work(self):
        return next(
            view["work"] for view in self.views("work") if view["work"] and view["work"]["done"] >= HELD_AT
        )

    def wait_until_idle(self):
        next(view for view in self.views("work") if view["work"] is None)
