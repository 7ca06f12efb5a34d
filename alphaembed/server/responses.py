"""Answers and refusals as JSON."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic_core import ValidationError, to_json
from starlette.requests import ClientDisconnect

from alphaembed.errors import InputError

JSON = "application/json"
_CLIENT_LEFT = 499


def as_json(value: Any, status: int = 200) -> Response:
    """Sent as it is: validating our own results against their schema would take longer than the search."""
    return Response(to_json(value), status, media_type=JSON)


def add_refusals(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def refuse(request: Request, error: InputError) -> Response:
        return as_json({"detail": str(error)}, 422)

    @app.exception_handler(ValidationError)
    @app.exception_handler(RequestValidationError)
    async def refuse_invalid(request: Request, error: RequestValidationError | ValidationError) -> Response:
        first = error.errors()[0]
        return as_json({"detail": f"{'.'.join(map(str, first['loc']))[:100]}: {first['msg']}"}, 422)

    @app.exception_handler(ClientDisconnect)
    async def give_up(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=_CLIENT_LEFT)
