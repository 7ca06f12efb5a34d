"""What a piece of a cell can turn out to be."""

from enum import Enum, auto
from typing import NamedTuple

from alphaembed.names.notes.pieces import Piece


class Role(Enum):
    # In a name, or else not recognised. Either way it is kept.
    KEPT = auto()
    NOTE = auto()
    # A note before the name that may as well be the name's first word, as the 付 of 付家庄食品厂货款 is.
    POSSIBLE_NOTE = auto()
    # It introduces another name of the same party.
    FORMER_NAME = auto()
    PRESENT_NAME = auto()


class Peeled(NamedTuple):
    piece: Piece
    role: Role
