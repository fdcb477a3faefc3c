"""A connection to a running lab, with the tools' credential and never the person's."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress

import httpx

from flyorch.errors import FlyorchError
from flyorch.lab.results import ToolError
from flyorch.lab.views import JsonObject, ToolsView, ToolView
from flyorch.text import one_line

PATIENCE_SECONDS = 20
MOST_INPUT_BYTES = 64 * 1024


class Link:
    def __init__(self, port: int, every_tool: bool) -> None:
        self._port, self._every_tool = port, every_tool
        address = f"http://127.0.0.1:{port}"
        self._http = httpx.AsyncClient(
            base_url=address,
            headers={"origin": address},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
            verify=False,
        )  # plain HTTP, so loading certificates would only slow the start

    async def close(self) -> None:
        await self._http.aclose()

    def _unreachable(self) -> FlyorchError:
        return FlyorchError(
            f"No lab answers on port {self._port}. Start one with `flyorch serve --lab`, or give its --port."
        )

    async def _request(self, method: str, path: str, content: bytes = b"", **query: str) -> JsonObject:
        try:
            headers = {}
            if method == "POST":  # asked for each time, as a restart of the lab changes it
                headers["x-flyorch-token"] = (await self._request("GET", "/api/lab/credential"))["token"]
            response = await self._http.request(
                method,
                path,
                content=content,
                params=query,
                headers=headers,
                timeout=None if "call" in query else PATIENCE_SECONDS,
            )
            if response.is_server_error and "json" not in response.headers.get("content-type", ""):
                raise FlyorchError("The lab failed. Its terminal says why.")
            found = response.json() if response.content else {}
        except (httpx.HTTPError, ValueError, KeyError):
            raise self._unreachable() from None
        if response.status_code == 404 or not isinstance(found, dict):
            raise self._unreachable()
        if response.is_error:
            raise FlyorchError(one_line(str(found.get("error")), 300))
        return found

    async def tools(self) -> list[ToolView]:
        found = await self._request(
            "GET", "/api/lab/tools", b"", **({"all": "1"} if self._every_tool else {})
        )
        try:
            return ToolsView.model_validate(found).tools
        except ValueError:
            raise self._unreachable() from None

    async def call(self, name: str, arguments: JsonObject, call_id: str) -> JsonObject:
        content = json.dumps(arguments).encode()
        if not (name.isascii() and name.isidentifier() and len(name) < 100):
            name = "unknown"  # it becomes part of a path
        if len(content) > MOST_INPUT_BYTES:
            allowed = f"up to {MOST_INPUT_BYTES:,} bytes"
            return ToolError(
                "invalid_input", "The input is too large.", field="input", allowed=allowed, hint="Send less."
            ).value()
        try:
            return await self._request("POST", f"/api/lab/tools/{name}", content, call=call_id)
        except FlyorchError as error:
            hint = "Tell the person. Once the lab is back, check whether this call took effect."
            return ToolError("lab_unreachable", str(error), hint=hint).value()

    async def cancel(self, call_id: str) -> None:
        with suppress(FlyorchError):
            await self._request("POST", f"/api/lab/calls/{call_id}/cancel")

    async def events(self) -> AsyncIterator[tuple[str, str]]:
        """The name and the JSON of each change to the tools or the work, until the lab stops."""
        with suppress(httpx.HTTPError):
            async with self._http.stream("GET", "/api/lab/events?only=tools,work", timeout=None) as response:
                name = ""
                async for line in response.aiter_lines():
                    if line.startswith("event: "):
                        name = line.removeprefix("event: ")
                    elif line.startswith("data: "):
                        yield name, line.removeprefix("data: ")
