"""Which columns of a file a list's records come from."""

from typing import Any, NamedTuple


class SourceColumns(NamedTuple):
    """The headers that each field of a record is read from. A field that is read from no column is empty here."""

    name: str = ""
    id: str = ""
    key: str = ""
    aliases: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "SourceColumns":
        """The reverse of `_asdict`, after JSON has turned its tuples into lists."""
        values = (fields[field] for field in cls._fields)
        return cls._make(tuple(value) if isinstance(value, list) else value for value in values)

    def headers(self, field: str) -> tuple[str, ...]:
        """The headers of one field as a tuple, whether that field takes one header or several."""
        value = getattr(self, field)
        return tuple(filter(None, [value] if isinstance(value, str) else value))

    def otherwise(self, defaults: "SourceColumns") -> "SourceColumns":
        """These columns, with each empty field filled from `defaults`."""
        blank = [field for field in self._fields if not getattr(self, field)]
        return self._replace(**{field: getattr(defaults, field) for field in blank})


NO_COLUMNS = SourceColumns()
