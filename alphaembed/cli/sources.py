"""Which columns of a file become records: those that the options name, or else those that the model remembers."""

from dataclasses import replace
from typing import Any

from alphaembed.cli.inputs import joined
from alphaembed.matching.questions import has_column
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
        name or "", ids or "", keys or "", tuple(aliases or ()), tuple(places or ()), tuple(keep or ())
    )


def choose_columns(table: Table, given: SourceColumns, remembered: SourceColumns) -> SourceColumns:
    """The `given` columns, and for the other fields those `remembered` that the table has.

    Kept columns stand apart from each other, so given ones are read besides the remembered ones.
    """
    present = _present(table, remembered)
    # A kept column keeps the model's spelling of its header, so that `Bank` is not stored beside `bank`.
    kept = {table.find(header): table.find(header) for header in given.kept}
    kept |= {table.find(header): header for header in present.kept}
    chosen = given.otherwise(present)._replace(kept=tuple(kept.values()))
    others = [header for field in _OPTIONS for header in chosen.headers(field)]
    return chosen._replace(name=replace(table, column=chosen.name or None).names_besides(*others))


def _present(table: Table, columns: SourceColumns) -> SourceColumns:
    """Less the headers that the table lacks."""

    def found(*headers: str) -> tuple[str, ...]:
        return tuple(header for header in headers if has_column(table, header))

    name, ids, key = (header if found(header) else "" for header in (columns.name, columns.id, columns.key))
    return SourceColumns(name, ids, key, found(*columns.aliases), found(*columns.places), found(*columns.kept))


def record_columns(table: Table, columns: SourceColumns) -> dict[str, Any]:
    """The arguments that `build` and `add` share."""
    return {
        "names": table.texts(columns.name),
        "ids": table.texts(columns.id) if columns.id else None,
        "keys": table.texts(columns.key) if columns.key else None,
        "aliases": joined(table, list(columns.aliases), ";"),
        "places": joined(table, list(columns.places)),
        "keep": {header: table.texts(header) for header in columns.kept} or None,
    }


def report_gaps(table: Table, given: SourceColumns, chosen: SourceColumns, listing: Listing) -> None:
    """Warn of each field that the list has and the new records will lack, and of the columns that might hold it."""
    remembered, gaps = listing.source, []
    for field, option in _OPTIONS.items():
        overridden = given.headers(field) and field != "kept"
        missing = [header for header in remembered.headers(field) if header not in chosen.headers(field)]
        if missing and not overridden:
            gaps.append(f"{table.source} has no column {_listed(missing)} ({option}), so the new records go without")
        elif not chosen.headers(field) and _has(listing, field):
            gaps.append(f"The model remembers no {option} and none was given, so the new records go without")
    for gap in gaps:
        log.warning(gap)
    if listing.own_ids and not chosen.id:
        log.warning(f"Having no ids, the new records get # and a row number, from #{listing.rows + 1}")

    read = {table.find(header) for field in chosen._fields for header in chosen.headers(field)}
    unread = [header for header in table.frame.columns if header not in read]
    # A model that `alphaembed build` did not make may have had ids such as 1, 2, 3, which pass for row numbers.
    if unread and (gaps or not (remembered.name or chosen.id)):
        log.warning(f"{table.source}: not reading {_listed(unread)}; give an option such as --id-column to read one")


def _has(listing: Listing, field: str) -> bool:
    """Whether the list was given this field of `SourceColumns`."""
    return listing.own_ids if field == "id" else listing.has("place" if field == "places" else field)


def _listed(headers: list[str]) -> str:
    return ", ".join(map(repr, headers))
