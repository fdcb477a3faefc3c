"""The routes under /api/desk, which exist only when an agent was asked for."""

from pydantic import BaseModel, ConfigDict, Field, field_validator
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from flyorch.server.desk import Desk
from flyorch.server.refusal import read_body, reply
from flyorch.server.run_routes import reply_with_lines, rest_of
from flyrig.keyboard import characters

MOST_PROMPT_CHARACTERS = 2000


class NewSend(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(pattern=r"^[A-Za-z0-9-]{8,64}$")
    prompt: str

    @field_validator("prompt")
    @classmethod
    def _fits(cls, prompt: str) -> str:
        if not prompt.strip():
            raise ValueError("it is empty")
        if len(characters(prompt)) > MOST_PROMPT_CHARACTERS:
            raise ValueError(f"it has over {MOST_PROMPT_CHARACTERS:,} characters. Shorten it")
        return prompt


class Undo(BaseModel):
    model_config = ConfigDict(extra="forbid")

    spare_changed: bool = False


def desk_routes(desk: Desk) -> list[Route]:
    def state(request: Request) -> Response:
        return reply(desk.view())

    async def send(request: Request) -> Response:
        body = await read_body(request, NewSend)
        await run_in_threadpool(desk.send, body.id, body.prompt)
        return Response(status_code=202)

    def cancel(request: Request) -> Response:
        desk.cancel(request.path_params["id"])
        return Response(status_code=202)

    async def undo(request: Request) -> Response:
        body = await read_body(request, Undo)
        await run_in_threadpool(desk.undo, request.path_params["id"], body.spare_changed)
        return Response(status_code=204)

    async def lines(request: Request) -> Response:
        send_id = request.path_params["id"]
        return reply_with_lines(*await rest_of(request, desk.progress(), lambda: desk.lines(send_id)))

    return [
        Route("/api/desk", state),
        Route("/api/desk/sends", send, methods=["POST"]),
        Route("/api/desk/sends/{id}/cancel", cancel, methods=["POST"]),
        Route("/api/desk/sends/{id}/undo", undo, methods=["POST"]),
        Route("/api/desk/sends/{id}/lines", lines),
    ]
