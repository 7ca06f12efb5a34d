"""What becomes of a tuning when its model is opened or rebuilt, or loses records. An untuned model passes through."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from alphaembed.embedding.model import Model, Pair, Tuning, pack_pairs
from alphaembed.matching.lookup import records_named
from alphaembed.messages import Notice
from alphaembed.names.parser import normalise
from alphaembed.progress import log
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.listing import Listing, Numbers
from alphaembed.scoring.network import ranker_digest

# The fields of a record by which a pair can name it.
_NAMING_FIELDS = ("name", "aliases", "key")


def on_opening(path: Path, model: Model, listing: Listing) -> Model:
    """The model, tuned for today's ranker if it was tuned for another."""
    return _renewed(path, model, listing, is_saved=False)


def on_rebuilding(path: Path, model: Model, tuning: Tuning, listing: Listing) -> Model:
    """The new model with the old one's tuning.

    The pairs of records that the new list lacks are dropped, since `remove` could no longer erase them. A model from
    Spark has no records to go by, and keeps them all.
    """
    if len(listing):
        pairs = tuning.pairs()
        records = records_named(model, listing, [pair.answer for pair in pairs])
        tuning = _only(tuning, [pair for pair, found in zip(pairs, records, strict=True) if found or not pair.answer])
    return _renewed(path, replace(model, tuning=tuning), listing, is_saved=True)


def on_removing(model: Model, listing: Listing, removed: Numbers) -> Model:
    """The model without the pairs that have the name, an alias or the key of these records anywhere in their text."""
    if not model.tuning:
        return model
    cells = [cell for field in _NAMING_FIELDS for cell in listing.cells(field, removed) if cell]
    erased = {normalise(text) for cell in cells for text in cell.split(SEPARATOR)} - {""}
    lengths = set(map(len, erased))

    def has_erased_text(cell: str) -> bool:
        text = normalise(cell)
        return any(text[at : at + length] in erased for length in lengths for at in range(len(text) - length + 1))

    staying = [pair for pair in model.tuning.pairs() if not any(map(has_erased_text, pair))]
    return replace(model, tuning=_only(model.tuning, staying))


def _only(tuning: Tuning, pairs: Sequence[Pair]) -> Tuning:
    return replace(tuning, packed_pairs=pack_pairs(pairs))


def _renewed(path: Path, model: Model, listing: Listing, is_saved: bool) -> Model:
    if not model.tuning or model.tuning.ranker == ranker_digest():
        return model
    if not len(listing):
        log.warning(Notice.TUNING_UNCHECKED(path=path))
        return model
    from alphaembed.tuning.renewing import renew  # imports SciPy, which is slow and seldom needed

    model, notice = renew(path, model, model.tuning, listing)
    log.warning(notice if is_saved else Notice.UNTIL_UPGRADE(notice=notice))
    return model
