"""Writes the verdicts that the page shows beside the table they came from. The model is not asked again."""

from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from alphaembed.errors import InputError
from alphaembed.matching.columns import label, match_table, result_schema
from alphaembed.matching.results import Hit, Match, Status
from alphaembed.server.notices import noticing
from alphaembed.server.uploads import Upload, without_results
from alphaembed.tables import check_fits, frame_for, table_bytes


class Outcome(BaseModel):
    status: Status
    # "other" is a record that the person picked in place of the one proposed.
    decision: Literal["", "yes", "no", "other"]
    why: str
    # The match; or else the nearest record, and then any rivals.
    hits: list[Hit]
    kept: dict[str, str] | None

    def as_match(self) -> Match:
        first = self.hits[0] if self.hits else None
        decision = label(first) if first and self.decision == "other" else self.decision
        if self.status in ("exact", "matched"):
            return Match(self.status, first, None, self.why, (), self.kept, decision)
        return Match(self.status, None, first, self.why, tuple(self.hits[1:]), None, decision)


class DownloadRequest(BaseModel):
    file: Upload
    format: Literal["xlsx", "csv"]
    kept: list[str]
    outcomes: list[Outcome]
    # By id, for the records that have one.
    stamps: dict[str, str] = {}
    # For each row, which of the outcomes is its own.
    lookups: list[NonNegativeInt]


def results_file(request: DownloadRequest) -> bytes:
    with noticing():  # the person saw these when the file was first read
        table = without_results(request.file.read())
    if len(request.lookups) != table.frame.height or max(request.lookups, default=0) >= len(request.outcomes):
        raise InputError("these results do not belong to this table; match it again")
    name = f"results.{request.format}"
    check_fits(name, table, len(result_schema(request.kept, bool(request.stamps))))
    verdicts = [[outcome.as_match()] for outcome in request.outcomes]
    by_row = [verdicts[number] for number in request.lookups]
    return table_bytes(
        name, [match_table(frame_for(name, table), (), by_row, kept=request.kept, stamps=request.stamps or None)]
    )
