"""The public routes, over the same index code as the library."""

from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import parse_qsl

import polars as pl
from fastapi import FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from alphaembed.index import Index
from alphaembed.jobs.match import match_frame
from alphaembed.matching.results import Hit
from alphaembed.records.rows import as_texts, beside
from alphaembed.server import schemas
from alphaembed.server.candidates import differences_of, records_of, verdicts_of
from alphaembed.server.live import LiveIndex
from alphaembed.server.responses import JSON, as_json
from alphaembed.server.search_thread import SearchThread
from alphaembed.server.workers import Workers
from alphaembed.tables import table_bytes
from graphs.kernels import spans


def add_api(app: FastAPI, live: LiveIndex, workers: Workers) -> None:
    searches = SearchThread()

    # The parameters are validated here in one call: FastAPI's own handling of them takes longer than the search.
    @app.get("/search", response_model=schemas.Hits, openapi_extra=schemas.as_parameters(schemas.SearchRequest))
    async def search(request: Request) -> Response:
        """The likeliest records, best first."""
        asked = schemas.SearchRequest.model_validate(
            dict(parse_qsl(request.scope["query_string"].decode(errors="replace"), True))
        )
        index = live.current.source
        return as_json(_search_answer(index, asked, await searches.search(index, asked.q, asked.k, asked.prefix)))

    @app.get("/health", response_model=schemas.Health)
    async def health() -> Response:
        index, revision = live.current
        about = {"model": index.model.id, "names": len(index), "revision": revision, "stale": bool(live.trouble)}
        return as_json({"status": "ok", **about, "keys": index.listing.has("key")})

    @app.post("/match", response_model=schemas.Matches)
    async def match(request: Request, body: schemas.MatchRequest, format: Literal["json", "csv"] = "json") -> Response:
        """A verdict for each query, in order, with the columns of `alphaembed match`."""
        index, queries = live.current.source, as_texts(body.queries)
        keys = None if body.keys is None else beside(queries, body.keys, "keys")
        places = None if body.places is None else beside(queries, body.places, "places")

        def work(rows: slice) -> pl.DataFrame:
            return match_frame(
                index,
                pl.DataFrame({"query": queries[rows]}, {"query": pl.String}),
                queries[rows],
                keys=keys and keys[rows],
                places=places and places[rows],
                min_confidence=body.min_confidence,
                explain=body.explain,
                threads=1,
            )

        table = pl.concat([frame async for frame in workers.on_rows(request, len(queries), work)])
        if format == "csv":
            return Response(table_bytes("matches.csv", [table]), media_type="text/csv")
        return Response(f'{{"matches":{table.write_json()}}}', media_type=JSON)

    @app.post("/encode", response_model=schemas.Vectors)
    async def encode(body: schemas.EncodeRequest) -> Response:
        """Unit vectors, in the space of the model's exports."""
        index = live.current.source

        def pieces() -> Iterator[bytes]:
            yield b'{"model":%s,"vectors":[' % to_json(index.model.id)
            for rows in spans(len(body.names), 32):
                yield b"," * bool(rows.start) + to_json(index.encode(body.names[rows]).tolist())[1:-1]
            yield b"]}"

        return StreamingResponse(pieces(), media_type=JSON)


def _search_answer(index: Index, asked: schemas.SearchRequest, hits: list[Hit]) -> dict[str, Any]:
    found = records_of(index, hits) if asked.details else [hit._asdict() for hit in hits]
    if asked.explain:
        for hit, differences in zip(found, differences_of(index, [asked.q] * len(hits), hits), strict=True):
            hit["differences"] = [difference._asdict() for difference in differences]
    if not asked.details:
        return {"hits": found}
    return {"hits": found, "verdict": verdicts_of(index, [asked.q], index.match([asked.q], threads=1))[0]}
