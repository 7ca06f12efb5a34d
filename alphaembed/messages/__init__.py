"""Reasons, errors and warnings, as codes with values. `english.py` declares and words them; `chinese.py` translates."""

from alphaembed.messages.english import Reason, joined
from alphaembed.messages.message import Code, Message

__all__ = ["Code", "Message", "Reason", "joined"]
