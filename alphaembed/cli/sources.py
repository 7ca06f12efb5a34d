"""Which columns of a file become records: those that the options name, or else those that the model remembers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from alphaembed.cli.inputs import joined_texts, optional_texts
from alphaembed.matching.questions import has_column
from alphaembed.messages import Message, Notice
from alphaembed.progress import log
from alphaembed.records.listing import Listing
from alphaembed.records.source import SourceColumns
from alphaembed.tables import Table

# The option for each field of `SourceColumns` but the name.
_OPTIONS = {
    "id": "--id-column",
    "key": "--key-column",
    "aliases": "--alias-column",
    "places": "--place-column",
    "kept": "--keep-column",
}


def from_options(
    name: str | None,
    ids: str | None,
    keys: str | None,
    aliases: list[str] | None,
    places: list[str] | None,
    keep: list[str] | None,
) -> SourceColumns:
    return SourceColumns(
        name=name or "",
        id=ids or "",
        key=keys or "",
        aliases=tuple(aliases or ()),
        places=tuple(places or ()),
        kept=tuple(keep or ()),
    )


def choose_columns(table: Table, given: SourceColumns, remembered: SourceColumns) -> SourceColumns:
    """The `given` columns, and for the other fields those `remembered` that the table has.

    Each kept column is a field of its own, so given ones are read besides the remembered ones, not in their place.
    """
    present = _present(table, remembered)
    # A kept column keeps the model's spelling of its header, so that `Bank` is not stored beside `bank`.
    kept = {table.find(header): table.find(header) for header in given.kept}
    kept |= {table.find(header): header for header in present.kept}
    chosen = given.otherwise(present)._replace(kept=tuple(kept.values()))
    taken = [header for field in _OPTIONS for header in chosen.headers(field)]
    return chosen._replace(name=replace(table, column=chosen.name or None).names_besides(*taken))


def _present(table: Table, columns: SourceColumns) -> SourceColumns:
    """The columns without those that the table lacks."""

    def one(header: str) -> str:
        return header if has_column(table, header) else ""

    def several(headers: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(header for header in headers if has_column(table, header))

    return SourceColumns(
        name=one(columns.name),
        id=one(columns.id),
        key=one(columns.key),
        aliases=several(columns.aliases),
        places=several(columns.places),
        kept=several(columns.kept),
    )


def record_columns(table: Table, columns: SourceColumns) -> dict[str, Any]:
    """The arguments that `build` and `add` share."""
    return {
        "names": table.texts(columns.name),
        "ids": optional_texts(table, columns.id),
        "keys": optional_texts(table, columns.key),
        "aliases": joined_texts(table, columns.aliases, ";"),
        "places": joined_texts(table, columns.places),
        "keep": {header: table.texts(header) for header in columns.kept} or None,
    }


def report_gaps(table: Table, given: SourceColumns, chosen: SourceColumns, listing: Listing) -> None:
    """Warn of each field that the list has and the new records will lack, and of the columns that might hold it."""
    gaps = list(_gaps(table, given, chosen, listing))
    for gap in gaps:
        log.warning(gap)
    if listing.own_ids and not chosen.id:
        log.warning(Notice.IDS_FROM_ROW_NUMBERS(first=listing.rows + 1))

    read = {table.find(header) for field in chosen._fields for header in chosen.headers(field)}
    unread = [header for header in table.frame.columns if header not in read]
    # A model that `alphaembed build` did not make may have had ids such as 1, 2, 3, which pass for row numbers.
    may_lack_ids = not listing.source.name and not chosen.id
    if unread and (gaps or may_lack_ids):
        log.warning(Notice.COLUMNS_UNREAD(source=table.source, headers=_listed(unread)))


def _gaps(table: Table, given: SourceColumns, chosen: SourceColumns, listing: Listing) -> Iterator[Message]:
    for field, option in _OPTIONS.items():
        is_overridden = bool(given.headers(field)) and field != "kept"
        missing = [header for header in listing.source.headers(field) if header not in chosen.headers(field)]
        if missing and not is_overridden:
            yield Notice.REMEMBERED_COLUMN_MISSING(source=table.source, headers=_listed(missing), option=option)
        elif not chosen.headers(field) and _has_field(listing, field):
            yield Notice.NO_COLUMN_REMEMBERED(option=option)


def _has_field(listing: Listing, field: str) -> bool:
    """Whether the list was given this field of `SourceColumns`. A record stores its several places as one."""
    if field == "id":
        return listing.own_ids
    return listing.has("place" if field == "places" else field)


def _listed(headers: list[str]) -> str:
    return ", ".join(map(repr, headers))
