"""What the API takes and returns, and its limits."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from alphaembed.matching.columns import result_schema
from alphaembed.matching.results import MIN_CONFIDENCE, Status
from alphaembed.names.tokens import MAX_NAME_LENGTH

MAX_K = 100
MAX_MATCH_BATCH = 10_000
MAX_ENCODE_BATCH = 1_000

Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]


def as_parameters(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI description of a model's fields as query parameters."""
    parameters = [
        {"name": name, "in": "query", "required": "default" not in schema, "schema": schema}
        for name, schema in model.model_json_schema()["properties"].items()
    ]
    return {"parameters": parameters}


class SearchRequest(BaseModel):
    q: Name
    k: int = Field(10, ge=1, le=MAX_K)
    prefix: bool = Field(False, description="The name is half typed: complete it.")
    explain: bool = False
    details: bool = Field(False, description="Add each record's other cells, and the verdict that `/match` would give.")


class MatchRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    queries: list[Name | None] = Field(max_length=MAX_MATCH_BATCH)
    keys: list[Name | None] | None = Field(None, max_length=MAX_MATCH_BATCH)
    places: list[Name | None] | None = Field(None, max_length=MAX_MATCH_BATCH)
    min_confidence: float = Field(MIN_CONFIDENCE, ge=0, le=1)
    explain: bool = False


class EncodeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    names: list[Name] = Field(max_length=MAX_ENCODE_BATCH)


class Text(BaseModel):
    """The same words in English and in Chinese, as the page shows them."""

    en: str
    zh: str


class Message(Text):
    code: str | None = Field(description="What kind of message it is, such as `SAME_KEY`.")


class Difference(BaseModel):
    field: str
    reason: str
    typed: str
    listed: str
    query_span: tuple[int, int] = Field(description="In code points, end excluded.")
    name_span: tuple[int, int]
    text: Text


class Hit(BaseModel):
    name: str
    id: str
    score: float
    confidence: float
    differences: list[Difference] | None = Field(None, description="Only with `explain`.")
    key: str = Field("", description="This and the next three only with `details`.")
    place: str = ""
    kept: dict[str, str] = {}
    stamp: str = ""


class Verdict(BaseModel):
    status: Status
    decision: str
    reason: str
    reasons: list[Message] = Field(description="Each part of `reason`.")
    why: str = Field(description="The reason, and then how the names differ.")
    candidates: list[Hit] = Field(description="The match; or else the nearest record, and then any rivals.")


class Hits(BaseModel):
    hits: list[Hit]
    verdict: Verdict | None = Field(None, description="Only with `details`.")


def _match_model() -> type[BaseModel]:
    """Made from the result columns, so that the description cannot fall behind them."""
    schema = {"query": str, **result_schema().to_python()}
    fields: dict[str, Any] = {name: (kind | None, ...) for name, kind in schema.items()}
    fields |= {"query": (str, ...), "status": (Status, ...)}
    about = "The result columns, then `match_<header>` for each column that the list keeps."
    return create_model("Match", __doc__=about, __config__=ConfigDict(extra="allow"), **fields)


Matches = create_model("Matches", matches=(list[_match_model()], ...))  # type: ignore[misc, arg-type]


class Vectors(BaseModel):
    model: str
    vectors: list[list[float]]


class Health(BaseModel):
    status: str
    model: str
    names: int
    revision: str = Field(description="Changes whenever the list or its tuning does.")
    stale: bool = Field(description="True if the model on disk could not be loaded, so an earlier one is served.")
    keys: bool = Field(description="Whether the list has keys to compare.")
