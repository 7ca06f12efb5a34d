"""A batch of rows between scoring and the verdict: what evidence reads, and what it may change."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from alphaembed.embedding.model import Model
from alphaembed.matching.readings import Choice
from alphaembed.matching.results import Verdict
from alphaembed.messages import Message
from alphaembed.records.keys import Key
from alphaembed.records.listing import Listing
from alphaembed.scoring.candidates import Candidates
from alphaembed.scoring.queries import Queries
from graphs.kernels import Ints


class Remark(NamedTuple):
    """What a kind of evidence has to say about a row's verdict."""

    reason: Message
    # True if it explains a match, and would mislead beside any other verdict.
    needs_match: bool = False
    # If no candidate fits, this verdict says more than a bare "none", and takes its place.
    instead_of_none: Verdict | None = None


class Rows(NamedTuple):
    """The mappings are by row, and leave out the rows that they say nothing about."""

    model: Model
    listing: Listing

    # What each row says: the name that its candidates answer to, and how that was read from the cell.
    queries: Queries
    choices: Mapping[int, Choice]
    # Each row's key and the site of its place. Either is None if no row has one.
    keys: Sequence[Key] | None
    sites: Ints | None

    # What evidence changes. It weighs or drops a candidate, or rules out only some of the records that have its name.
    candidates: Candidates
    ruled_out: Mapping[int, frozenset[int]] = {}
    # The latest remark comes first.
    remarks: Mapping[int, tuple[Remark, ...]] = {}
    # Evidence that needs no confidence, such as a listed key, gives its rows their verdicts and drops their candidates.
    settled: Mapping[int, Verdict] = {}

    @property
    def contested(self) -> list[int]:
        """The rows whose cell names several records."""
        return [row for row, choice in self.choices.items() if choice.is_contested]

    def ruling_out(self, records: Mapping[int, frozenset[int]]) -> "Rows":
        added = {row: self.ruled_out.get(row, frozenset()) | numbers for row, numbers in records.items() if numbers}
        return self._replace(ruled_out={**self.ruled_out, **added})

    def remarking(self, remarks: Mapping[int, Remark]) -> "Rows":
        added = {row: (remark, *self.remarks.get(row, ())) for row, remark in remarks.items()}
        return self._replace(remarks={**self.remarks, **added})
