"""Turns away oversized bodies and foreign Host headers before any work is done."""

import ipaddress
from functools import lru_cache
from http import HTTPStatus

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from alphaembed.messages import Problem
from alphaembed.server.refusals import Refusal

MAX_BODY_BYTES = 4 * 2**20
# The page's requests carry whole files.
MAX_REVIEW_BYTES = 128 * 2**20


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    """True for `localhost:8000`, `::1` or `[::1]:80`, and False for `127.0.0.1.example.com`."""
    name = _without_port(host)
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"


def _without_port(host: str) -> str:
    """An IPv6 address has several colons of its own, so it is in brackets if a port follows."""
    if host.startswith("["):
        return host[1:].partition("]")[0]
    return host.partition(":")[0] if host.count(":") == 1 else host


def _too_large(limit: int) -> Refusal:
    return Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, Problem.REQUEST_TOO_LARGE(limit=limit))


class Guard:
    """An ASGI middleware."""

    def __init__(self, app: ASGIApp, local_only: bool) -> None:
        self._app, self._local_only = app, local_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        # Otherwise a web page could read the list by pointing its own domain name at this machine.
        if self._local_only and not is_loopback(headers.get(b"host", b"").decode("latin-1")):
            return await Refusal(HTTPStatus.BAD_REQUEST, Problem.FOREIGN_HOST()).response()(scope, receive, send)
        limit = MAX_REVIEW_BYTES if scope["path"].startswith("/review/") else MAX_BODY_BYTES
        if int(headers.get(b"content-length", 0)) > limit:
            return await _too_large(limit).response()(scope, receive, send)
        size = 0

        async def receive_within_limit() -> Message:
            """A chunked body states no length, so it is counted as it arrives."""
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:
                raise _too_large(limit)
            return message

        await self._app(scope, receive_within_limit, send)
