"""Puts the service together: the API, the page and the page's own routes."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from alphaembed.messages import Notice
from alphaembed.progress import log
from alphaembed.server.api import add_api
from alphaembed.server.guard import Guard, is_loopback
from alphaembed.server.live import LiveIndex
from alphaembed.server.page_routes import add_page_routes
from alphaembed.server.refusals import add_refusals
from alphaembed.server.workers import Workers

_PAGE = Path(__file__).with_name("page")
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",  # or an upgrade could leave a browser with modules of two versions
}
mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text, which browsers will not run


class _PageFiles(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_PAGE_HEADERS)
        return response


def create_app(model: str | Path, local_only: bool = True) -> FastAPI:
    live, workers = LiveIndex(Path(model)), Workers()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        following = asyncio.create_task(live.follow())
        yield
        following.cancel()

    # The interactive documentation pages are off because they load scripts from elsewhere.
    app = FastAPI(title="alphaembed", version=version("alphaembed"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Guard, local_only=local_only)
    add_refusals(app)
    add_api(app, live, workers)
    add_page_routes(app, live, workers)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html", headers=_PAGE_HEADERS)

    app.mount("/page", _PageFiles(directory=_PAGE))
    return app


def run(model: Path, host: str, port: int) -> None:
    app = create_app(model, local_only=is_loopback(host))
    if not is_loopback(host):
        log.warning(Notice.NO_LOGIN(host=host))
    uvicorn.run(app, host=host, port=port, access_log=False, proxy_headers=False)
