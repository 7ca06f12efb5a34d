"""A message is its English text, and it remembers the code and the values that it was made from."""

from collections.abc import Mapping
from enum import Enum
from typing import Any


class Code(Enum):
    """A kind of message. Its value is the English wording, with a `{field}` for each value."""

    def __call__(self, **values: object) -> "Message":
        return Message(self, values)


class Message(str):
    """Callers may print it or store it as any other text. Code that must tell messages apart reads `code`."""

    code: Code
    values: Mapping[str, Any]

    def __new__(cls, code: Code, values: Mapping[str, Any]) -> "Message":
        message = super().__new__(cls, code.value.format_map(values))
        message.code, message.values = code, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.code, self.values)


def reworded(text: str, wordings: Mapping[Code, str]) -> str:
    """A message in other wordings, with the messages among its values. What has no other wording stays as it is."""
    if not isinstance(text, Message):
        return text
    values = {field: reworded(value, wordings) for field, value in text.values.items()}
    return wordings.get(text.code, text.code.value).format_map(values)
