"""The HTTP routes, over the same index code as the library."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal
from urllib.parse import parse_qsl

import polars as pl
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles
from pydantic_core import ValidationError, to_json

from alphaembed.errors import InputError
from alphaembed.matching.columns import match_table
from alphaembed.progress import log
from alphaembed.records.rows import as_texts
from alphaembed.scoring.explanation import explain as differences_of
from alphaembed.server import schemas
from alphaembed.server.guard import Guard, is_loopback
from alphaembed.server.live import LiveIndex
from alphaembed.server.search_thread import SearchThread
from alphaembed.tables.writing import encode_text
from graphs.kernels import spans

_PAGE = Path(__file__).with_name("page")
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'"}
_JSON = "application/json"


def _json(value: Any, status: int = 200) -> Response:
    """Sent as it is: validating our own results against their schema would take longer than the search."""
    return Response(to_json(value), status, media_type=_JSON)


def create_app(model: str | Path, local_only: bool = True) -> FastAPI:
    live = LiveIndex(Path(model))
    searches = SearchThread()
    # One batch at a time, on one thread, leaves a core for single searches.
    batches = asyncio.Semaphore()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        following = asyncio.create_task(live.follow())
        yield
        following.cancel()

    # The interactive documentation pages are off because they load scripts from elsewhere.
    app = FastAPI(title="alphaembed", version=version("alphaembed"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Guard, local_only=local_only)

    @app.exception_handler(InputError)
    async def refuse(request: Request, error: InputError) -> Response:
        return _json({"detail": str(error)}, 422)

    @app.exception_handler(ValidationError)
    @app.exception_handler(RequestValidationError)
    async def refuse_invalid(request: Request, error: RequestValidationError | ValidationError) -> Response:
        first = error.errors()[0]
        return _json({"detail": f"{'.'.join(map(str, first['loc']))[:100]}: {first['msg']}"}, 422)

    # The parameters are validated here in one call: FastAPI's own handling of them takes longer than the search.
    @app.get("/search", response_model=schemas.Hits, openapi_extra=schemas.as_parameters(schemas.SearchRequest))
    async def search(request: Request) -> Response:
        """The likeliest records, best first."""
        asked = schemas.SearchRequest.model_validate(
            dict(parse_qsl(request.scope["query_string"].decode(errors="replace"), True))
        )
        index = live.current
        hits = [hit._asdict() for hit in await searches.search(index, asked.q, asked.k)]
        if asked.explain:
            for hit, found in zip(
                hits, differences_of(index.model, [asked.q] * len(hits), [hit["name"] for hit in hits]), strict=True
            ):
                hit["differences"] = [difference._asdict() for difference in found]
        return _json({"hits": hits})

    @app.get("/health", response_model=schemas.Health)
    async def health() -> Response:
        return _json({"status": "ok", "model": live.current.model.id, "names": len(live.current)})

    @app.post("/match", response_model=schemas.Matches)
    async def match(body: schemas.MatchRequest, format: Literal["json", "csv"] = "json") -> Response:
        """A verdict for each query, in order, with the columns of `alphaembed match`."""

        def work() -> Response:
            index, queries = live.current, as_texts(body.queries)
            verdicts = index.match_ranks(queries, 1, keys=body.keys, min_confidence=body.min_confidence, threads=1)
            inputs = pl.DataFrame({"query": queries}, {"query": pl.String})
            table = match_table(inputs, queries, verdicts, index.model if body.explain else None)
            if format == "csv":
                return Response(b"".join(encode_text(".csv", table, [])), media_type="text/csv")
            return Response(f'{{"matches":{table.write_json()}}}', media_type=_JSON)

        async with batches:
            return await asyncio.to_thread(work)

    @app.post("/encode", response_model=schemas.Vectors)
    async def encode(body: schemas.EncodeRequest) -> Response:
        """Unit vectors, in the space of the model's exports."""
        index = live.current

        def pieces() -> Iterator[bytes]:
            yield b'{"model":%s,"vectors":[' % to_json(index.model.id)
            for rows in spans(len(body.names), 32):
                yield b"," * bool(rows.start) + to_json(index.encode(body.names[rows]).tolist())[1:-1]
            yield b"]}"

        return StreamingResponse(pieces(), media_type=_JSON)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html", headers=_PAGE_HEADERS)

    app.mount("/page", StaticFiles(directory=_PAGE))
    return app


def run(model: Path, host: str, port: int) -> None:
    app = create_app(model, is_loopback(host))
    if not is_loopback(host):
        log.warning(f"Anyone who can reach {host} can search this list: there is no login")
    uvicorn.run(app, host=host, port=port, access_log=False, proxy_headers=False)
