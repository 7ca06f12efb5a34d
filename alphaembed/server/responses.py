"""Answers as JSON."""

from http import HTTPStatus
from typing import Any

from fastapi import Response
from pydantic_core import to_json

JSON = "application/json"


def as_json(value: Any, status: int = HTTPStatus.OK) -> Response:
    """Sent as it is: validating our own results against their schema would take longer than the search."""
    return Response(to_json(value), int(status), media_type=JSON)
