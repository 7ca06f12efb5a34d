"""Takes the text of removed records out of a segment, without indexing it again.

Records and entries keep their numbers, so the posting lists stay as they are. An array that holds nothing of the
removed records is returned as the same object, which is how a save knows not to write it again.
"""

import numpy as np

from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.records.columns import Records, is_blank
from alphaembed.records.segment import Lookup, Segment
from alphaembed.retrieval.prefix import without_entries
from graphs.kernels import Ints, offsets


def erase(segment: Segment, removed: Ints, hidden: Ints) -> Segment:
    """`removed` has a flag for each record, and `hidden` one for each entry, set if it has no record left."""
    entries = segment.entries
    return segment._replace(
        records=Records._make(_blank_texts(column, removed) for column in segment.records),
        entries=entries._replace(
            names=_blank_tokens(entries.names, hidden),
            vectors=_zeroed(entries.vectors, hidden),
            identities=_zeroed(entries.identities, hidden),
            marks=_blank_texts(entries.marks, hidden),
        ),
        ids=_without_records(segment.ids, removed),
        keys=_without_records(segment.keys, removed),
        sites=_zeroed(segment.sites, removed),
        prefixes=without_entries(segment.prefixes, hidden),
    )


def _blank_texts(texts: Texts, flags: Ints) -> Texts:
    """The texts with each flagged row cut down to the NUL that ends it."""
    lengths = np.diff(texts.starts)
    has_text = lengths > 1
    if is_blank(texts) or not has_text[flags].any():
        return texts
    staying = np.repeat(~flags, lengths)
    last_bytes = texts.starts[1:] - 1
    staying[last_bytes[flags]] = True
    return Texts(texts.data[staying], offsets(np.where(flags, 1, lengths)))


def _blank_tokens(names: Names, flags: Ints) -> Names:
    """The tokens are zeroed rather than cut out, because kernels count on every entry having a token."""
    return names._replace(tokens=_zeroed(names.tokens, np.repeat(flags, np.diff(names.starts))))


def _zeroed(values: Ints, flags: Ints) -> Ints:
    """`values` has a row for each flag, or none at all, as the sites of a list without places do."""
    if not len(values) or not values[flags].any():
        return values
    zeroed = values.copy()
    zeroed[flags] = 0
    return zeroed


def _without_records(lookup: Lookup, removed: Ints) -> Lookup:
    """The hashes go too, since an id or a key is short enough to be found from its hash by trial."""
    staying = ~removed[lookup.records]
    return lookup if staying.all() else Lookup(lookup.hashes[staying], lookup.records[staying])
