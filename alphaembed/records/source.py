"""Which columns of a file a list's records come from."""

from typing import Any, NamedTuple


class SourceColumns(NamedTuple):
    """The headers that each field of a record is read from. A field that has none is blank."""

    name: str = ""
    id: str = ""
    key: str = ""
    aliases: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "SourceColumns":
        values = (fields[field] for field in cls._fields)
        return cls._make(tuple(value) if isinstance(value, list) else value for value in values)

    def headers(self, field: str) -> tuple[str, ...]:
        """Of one field, whether it takes one header or several."""
        value = getattr(self, field)
        return tuple(filter(None, [value] if isinstance(value, str) else value))

    def otherwise(self, defaults: "SourceColumns") -> "SourceColumns":
        """With its blank fields filled from `defaults`."""
        blank = [field for field in self._fields if not getattr(self, field)]
        return self._replace(**{field: getattr(defaults, field) for field in blank})


NO_COLUMNS = SourceColumns()
