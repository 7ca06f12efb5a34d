"""Reasons, errors and warnings, as codes with values. `english.py` declares and words them; `chinese.py` translates."""

from alphaembed.messages.english import Notice, Phrase, Problem, Reason, all_of, joined, separated
from alphaembed.messages.message import Code, Message

__all__ = ["Code", "Message", "Notice", "Phrase", "Problem", "Reason", "all_of", "joined", "separated"]
