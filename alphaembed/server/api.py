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
from alphaembed.server.candidates import detailed_hits_json, differences_json, explain_hits, verdicts_json
from alphaembed.server.live import LiveIndex
from alphaembed.server.responses import JSON, as_json
from alphaembed.server.search_thread import SearchThread
from alphaembed.server.workers import Workers
from alphaembed.tables import table_bytes
from graphs.kernels import spans

# Vectors are encoded and sent this many at a time, so that a large answer is never whole in memory.
_VECTORS_PER_PIECE = 32


def add_api(app: FastAPI, live: LiveIndex, workers: Workers) -> None:
    searches = SearchThread()

    # The parameters are validated here in one call: FastAPI's own handling of them takes longer than the search.
    @app.get("/search", response_model=schemas.Hits, openapi_extra=schemas.as_parameters(schemas.SearchRequest))
    async def search(request: Request) -> Response:
        """The likeliest records, best first."""
        parameters = parse_qsl(request.scope["query_string"].decode(errors="replace"), keep_blank_values=True)
        options = schemas.SearchRequest.model_validate(dict(parameters))
        index = live.current.source
        hits = await searches.search(index, options.q, options.k, options.prefix)
        return as_json(_search_answer(index, options, hits))

    @app.get("/health", response_model=schemas.Health)
    async def health() -> Response:
        index, revision = live.current
        answer = {
            "status": "ok",
            "model": index.model.id,
            "names": len(index),
            "revision": revision,
            "stale": bool(live.trouble),
            "keys": index.listing.has("key"),
        }
        return as_json(answer)

    @app.post("/match", response_model=schemas.Matches)
    async def match(request: Request, body: schemas.MatchRequest, format: Literal["json", "csv"] = "json") -> Response:
        """A verdict for each query, in order, with the columns of `alphaembed match`."""
        index, queries = live.current.source, as_texts(body.queries)
        keys = None if body.keys is None else beside(queries, body.keys, "keys")
        places = None if body.places is None else beside(queries, body.places, "places")

        def match_rows(rows: slice) -> pl.DataFrame:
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

        table = pl.concat([frame async for frame in workers.on_rows(request, len(queries), match_rows)])
        if format == "csv":
            return Response(table_bytes("matches.csv", [table]), media_type="text/csv")
        return Response(f'{{"matches":{table.write_json()}}}', media_type=JSON)

    @app.post("/encode", response_model=schemas.Vectors)
    async def encode(body: schemas.EncodeRequest) -> Response:
        """Unit vectors, in the space of the model's exports."""
        index = live.current.source

        def pieces() -> Iterator[bytes]:
            yield b'{"model":%s,"vectors":[' % to_json(index.model.id)
            for rows in spans(len(body.names), _VECTORS_PER_PIECE):
                without_brackets = to_json(index.encode(body.names[rows]).tolist())[1:-1]
                yield b"," + without_brackets if rows.start else without_brackets
            yield b"]}"

        return StreamingResponse(pieces(), media_type=JSON)


def _search_answer(index: Index, options: schemas.SearchRequest, hits: list[Hit]) -> dict[str, Any]:
    found = detailed_hits_json(index, hits) if options.details else [hit._asdict() for hit in hits]
    if options.explain:
        for hit, differences in zip(found, explain_hits(index, [options.q] * len(hits), hits), strict=True):
            hit["differences"] = differences_json(differences)
    if not options.details:
        return {"hits": found}
    return {"hits": found, "verdict": verdicts_json(index, [options.q], index.match([options.q], threads=1))[0]}
