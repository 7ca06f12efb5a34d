"""Turns away oversized bodies and foreign Host headers before any work is done."""

import ipaddress
from functools import lru_cache

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 4 << 20
# The page's requests carry whole files.
MAX_REVIEW_BYTES = 128 << 20


@lru_cache(64)
def is_loopback(host: str) -> bool:
    """For a bare address or name, or a Host header with its port."""
    name = (
        host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0] if host.count(":") == 1 else host
    )
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"


def _too_large(limit: int) -> str:
    return f"a request body may have at most {limit:,} bytes"


class Guard:
    def __init__(self, app: ASGIApp, local_only: bool) -> None:
        self._app, self._local_only = app, local_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        # Otherwise a web page could read the list by pointing its own domain name at this machine.
        if self._local_only and not is_loopback(headers.get(b"host", b"").decode("latin-1")):
            return await JSONResponse({"detail": "the Host header must name a loopback address"}, 400)(
                scope, receive, send
            )
        limit = MAX_REVIEW_BYTES if scope["path"].startswith("/review/") else MAX_BODY_BYTES
        if int(headers.get(b"content-length", 0)) > limit:
            return await JSONResponse({"detail": _too_large(limit)}, 413)(scope, receive, send)
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:  # a chunked body states no length
                raise HTTPException(413, _too_large(limit))
            return message

        await self._app(scope, counted, send)
