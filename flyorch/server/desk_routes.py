"""The routes under /api/desk, which exist only when an agent was asked for."""

from pydantic import BaseModel, ConfigDict, Field, field_validator
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from flyorch.server.desk import Desk
from flyorch.server.routing import get, post, reply, rest_of
from flyorch.server.views import LinesView
from flyrig.keyboard import characters

MOST_PROMPT_CHARACTERS = 2000


class NewCall(BaseModel):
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
    async def lines(request: Request) -> Response:
        lines, growing = await rest_of(
            request, desk.progress(), lambda: desk.lines(request.path_params["id"])
        )
        return reply(LinesView(lines=lines, complete=not growing), growing)

    return [
        get("/api/desk", desk.view),
        post("/api/desk/sends", desk.call, NewCall),
        post("/api/desk/sends/{id}/cancel", desk.cancel),
        post("/api/desk/sends/{id}/undo", desk.undo, Undo, status=204),
        Route("/api/desk/sends/{id}/lines", lines),
    ]
