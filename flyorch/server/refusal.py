"""Errors that a page shows to its user."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from flyorch.errors import FlyorchError

Model = TypeVar("Model", bound=BaseModel)


class Refusal(FlyorchError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def refuse(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


async def read_body(request: Request, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "the request"
        raise Refusal(400, f"Check {field}: {first['msg'].removeprefix('Value error, ')}.") from None


def read_cursor(request: Request) -> int:
    """How many items the client already has."""
    text = request.query_params.get("from", "0")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(400, "Check from: it must be a whole number.")
    return int(text)


def reply(view: BaseModel, status: int = 200) -> Response:
    return Response(view.model_dump_json(), status, media_type="application/json")
