"""`flyorch mcp`, which an agent's program starts."""

from importlib.util import find_spec
from typing import Annotated

import typer

from flyorch.errors import FlyorchError


def mcp(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The running lab's port.", metavar="N")] = 8765,
    all_tools: Annotated[
        bool, typer.Option("--all-tools", help="List every tool, for a client that reads the list only once.")
    ] = False,
) -> None:
    """Give an agent the tools of the running lab, as an MCP server on stdin and stdout."""
    if not (find_spec("mcp") and find_spec("mcp_types")):
        raise FlyorchError("This needs the MCP SDK. Install flyorch with its extra: pip install '.[lab]'.")

    import anyio

    from flyorch.lab.bridge import serve_stdio

    anyio.run(serve_stdio, port, all_tools)
