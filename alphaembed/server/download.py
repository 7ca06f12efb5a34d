"""Writes the verdicts that the page shows beside the table they came from. The model is not asked again."""

from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from alphaembed.errors import InputError
from alphaembed.matching.columns import match_table, result_schema
from alphaembed.matching.references import label
from alphaembed.matching.results import Hit, Match, Status
from alphaembed.messages import Problem, Reason
from alphaembed.server.notices import collecting_notices
from alphaembed.server.uploads import Upload, without_results
from alphaembed.tables import check_fits, frame_for, table_bytes


class Outcome(BaseModel):
    """A verdict after the person's choice."""

    status: Status
    # "other" is a record that the person picked in place of the one proposed.
    decision: Literal["", "yes", "no", "other"]
    # A job that an earlier release saved in the browser has none for a row that the person has just decided.
    why: str = Reason.DECIDED()
    # The match; or else the nearest record, and then any rivals.
    hits: list[Hit]
    kept: dict[str, str] | None

    def as_match(self) -> Match:
        first = self.hits[0] if self.hits else None
        decision = label(first.name, first.id) if first and self.decision == "other" else self.decision
        if self.status in ("exact", "matched"):
            return Match(self.status, match=first, nearest=None, reason=self.why, kept=self.kept, decision=decision)
        rivals = tuple(self.hits[1:])
        return Match(self.status, match=None, nearest=first, reason=self.why, rivals=rivals, decision=decision)


class DownloadRequest(BaseModel):
    file: Upload
    format: Literal["xlsx", "csv"]
    # The headers of the list's kept columns.
    kept: list[str]
    outcomes: list[Outcome]
    # By id, for the records that have one.
    stamps: dict[str, str] = {}
    # For each row, which of the outcomes is its own.
    lookups: list[NonNegativeInt]


def results_file(request: DownloadRequest) -> bytes:
    with collecting_notices():  # the person saw these when the file was first read
        table = without_results(request.file.read())
    if len(request.lookups) != table.frame.height or max(request.lookups, default=0) >= len(request.outcomes):
        raise InputError(Problem.RESULTS_OF_OTHER_TABLE())
    name = f"results.{request.format}"
    check_fits(name, table, len(result_schema(request.kept, stamped=bool(request.stamps))))
    verdicts = [[outcome.as_match()] for outcome in request.outcomes]
    by_row = [verdicts[number] for number in request.lookups]
    results = match_table(
        frame_for(name, table), queries=(), verdicts=by_row, kept=request.kept, stamps=request.stamps or None
    )
    return table_bytes(name, [results])
