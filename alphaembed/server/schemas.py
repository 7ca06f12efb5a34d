"""What the API takes and returns, and its limits."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from alphaembed.matching.results import MIN_CONFIDENCE, Status
from alphaembed.names.tokens import MAX_NAME_LENGTH

MAX_K = 100
MAX_MATCH_BATCH = 10_000
MAX_ENCODE_BATCH = 1_000

Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]


def as_parameters(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI description of a model's fields as query parameters."""
    fields = model.model_json_schema()["properties"].items()
    return {
        "parameters": [
            {"name": name, "in": "query", "required": "default" not in kind, "schema": kind} for name, kind in fields
        ]
    }


class SearchRequest(BaseModel):
    q: Name
    k: int = Field(10, ge=1, le=MAX_K)
    explain: bool = False


class MatchRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    queries: list[Name | None] = Field(max_length=MAX_MATCH_BATCH)
    keys: list[Name | None] | None = Field(None, max_length=MAX_MATCH_BATCH)
    min_confidence: float = Field(MIN_CONFIDENCE, ge=0, le=1)
    explain: bool = False


class EncodeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    names: list[Name] = Field(max_length=MAX_ENCODE_BATCH)


class Difference(BaseModel):
    field: str
    reason: str
    typed: str
    listed: str
    query_span: tuple[int, int] = Field(description="In code points, end excluded.")
    name_span: tuple[int, int]


class Hit(BaseModel):
    name: str
    id: str
    score: float
    confidence: float
    differences: list[Difference] | None = Field(None, description="Only with `explain`.")


class Hits(BaseModel):
    hits: list[Hit]


class Match(BaseModel):
    query: str
    rank: int | None
    match: str | None
    match_id: str | None
    score: float | None
    confidence: float | None
    status: Status
    nearest: str | None
    why: str | None = Field(None, description="Only with `explain`.")


class Matches(BaseModel):
    matches: list[Match]


class Vectors(BaseModel):
    model: str
    vectors: list[list[float]]


class Health(BaseModel):
    status: str
    model: str
    names: int
