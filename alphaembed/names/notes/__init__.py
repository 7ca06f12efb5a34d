"""Finds the name in a cell that also holds notes. Text is set aside only on evidence that it is a note.

`find_readings` takes a cell such as 收X有限公司退款（停用） through these steps:

screening   passes over clean names, by their tokens
characters  removes markup, folds the text, and marks its places, trades and legal forms
splitting   cuts it at its punctuation, into the `pieces` 收X有限公司退款 and 停用
tagging     gives each piece one of the `roles`, and cuts off `memos` and words of `renaming`: 收, X有限公司, 退款, 停用
context     revises each role in the light of its neighbours
readings    puts the names back together, and adds the `parts` of any that is not recognised: X有限公司

`evidence` says whether a text is a note, `people` whether it is a person, and `sites` whether it may be an outlet.
`words` loads their words and patterns from `names/data/`.
"""

from alphaembed.names.notes.readings import Reading, Trust, find_readings

__all__ = ["Reading", "Trust", "find_readings"]
