"""What a piece of a cell can turn out to be."""

from dataclasses import dataclass
from enum import Enum, auto

from alphaembed.names.notes.pieces import Piece


class Role(Enum):
    # It is in a name, or else it is not recognised. Either way it is kept.
    KEPT = auto()
    NOTE = auto()
    # A note before the name that may as well be the name's first word, as the 付 of 付家庄食品厂货款 is.
    POSSIBLE_NOTE = auto()
    # The words that introduce another name of the same party, such as 原名 and 更名为.
    BEFORE_FORMER_NAME = auto()
    BEFORE_PRESENT_NAME = auto()


RENAMING_ROLES = (Role.BEFORE_FORMER_NAME, Role.BEFORE_PRESENT_NAME)


@dataclass(slots=True)
class Tagged:
    piece: Piece
    role: Role
