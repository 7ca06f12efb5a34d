"""The page's own routes. The browser keeps the files and the decisions, so the server remembers nothing."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from alphaembed.server.download import DownloadRequest, results_file
from alphaembed.server.live import LiveIndex
from alphaembed.server.refusals import Refusal
from alphaembed.server.responses import as_json
from alphaembed.server.table_job import TableJob, TableRequest
from alphaembed.server.uploads import Upload, preview
from alphaembed.server.workers import Workers


def add_page_routes(app: FastAPI, live: LiveIndex, workers: Workers) -> None:
    @app.post("/review/preview", include_in_schema=False)
    async def preview_file(request: Request, upload: Upload) -> Response:
        return as_json(await workers.on_file(request, lambda: preview(upload)))

    @app.post("/review/match", include_in_schema=False)
    async def match_file(request: Request, body: TableRequest) -> Response:
        """JSON Lines: an overview of the table, and then its verdicts a slice at a time."""
        index, revision = live.current
        job = await workers.on_file(request, lambda: TableJob(index, body))

        async def lines() -> AsyncIterator[bytes]:
            yield _line({"revision": revision, **job.overview})
            try:
                async for line in workers.on_rows(request, len(job), lambda span: _line(job.verdicts(span))):
                    yield line
            except Refusal as refusal:  # too late for a status code
                yield _line(refusal.body())
            except ClientDisconnect:
                return

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    @app.post("/review/download", include_in_schema=False)
    async def download(request: Request, body: DownloadRequest) -> Response:
        content = await workers.on_file(request, lambda: results_file(body))
        return Response(content, media_type="application/octet-stream")


def _line(value: Any) -> bytes:
    return to_json(value) + b"\n"
