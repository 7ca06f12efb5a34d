"""The answer to a request that cannot be served. `detail` says why, and `message` says it for the page."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic_core import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from alphaembed.errors import InputError
from alphaembed.messages import Message, Problem
from alphaembed.server.responses import as_json
from alphaembed.server.translation import translated

# HTTP has no status for a client that has left. This is the one that nginx logs.
_CLIENT_LEFT = 499
_LONGEST_FIELD_NAME = 100


class Refusal(HTTPException):
    def __init__(self, status: HTTPStatus, problem: Message, headers: dict[str, str] | None = None) -> None:
        super().__init__(status, problem, headers)

    def body(self) -> dict[str, Any]:
        return {"detail": self.detail, "message": translated(self.detail)}

    def response(self) -> Response:
        response = as_json(self.body(), self.status_code)
        response.headers.update(self.headers or {})
        return response


def add_refusals(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refuse(request: Request, refusal: Refusal) -> Response:
        return refusal.response()

    @app.exception_handler(InputError)
    async def refuse_input(request: Request, error: InputError) -> Response:
        return Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, error.message).response()

    @app.exception_handler(ValidationError)
    @app.exception_handler(RequestValidationError)
    async def refuse_invalid(request: Request, error: RequestValidationError | ValidationError) -> Response:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))[:_LONGEST_FIELD_NAME]
        problem = Problem.INVALID_REQUEST(field=field, cause=first["msg"])
        # A person at the page can pass two of the limits, and is told of those in plainer words.
        if (field, first["type"]) == ("q", "string_too_long"):
            message = Problem.NAME_TOO_LONG(limit=first["ctx"]["max_length"], length=len(first["input"]))
        elif (field, first["type"]) == ("body.reviews", "too_long"):
            message = Problem.TOO_MANY_REVIEWS(limit=first["ctx"]["max_length"])
        else:
            message = problem
        return as_json({"detail": problem, "message": translated(message)}, HTTPStatus.UNPROCESSABLE_ENTITY)

    @app.exception_handler(ClientDisconnect)
    async def give_up(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=_CLIENT_LEFT)
