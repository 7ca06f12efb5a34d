"""Messages as the page takes them: in every language, so that it only has to pick one."""

from alphaembed.messages import Message, chinese
from alphaembed.messages.english import ON_THE_PAGE
from alphaembed.messages.message import reworded
from alphaembed.scoring.explanation import Difference


def translated(text: str) -> dict[str, str | None]:
    """In the form of `schemas.Message`. Text that has no code is the same in every language."""
    return {
        "code": text.code.name if isinstance(text, Message) else None,
        "en": reworded(text, ON_THE_PAGE),
        "zh": reworded(text, chinese.WORDINGS),
    }


def translated_difference(difference: Difference) -> dict[str, str]:
    """In the form of `schemas.Text`."""
    in_chinese = chinese.DIFFERENCE.format(
        field=chinese.DIFFERENCE_FIELDS[difference.field],
        change="→".join(dict.fromkeys(filter(None, (difference.typed, difference.listed)))),
        reason=chinese.DIFFERENCE_REASONS.get(difference.reason, difference.reason),
    )
    return {"en": str(difference), "zh": in_chinese}
