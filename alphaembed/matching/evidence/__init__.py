"""What a row knows besides its name. Each kind of evidence is a function from `Rows` to `Rows`."""

from collections.abc import Callable

from alphaembed.matching.evidence.listed_key import weigh_listed_key
from alphaembed.matching.evidence.other_key import weigh_other_key
from alphaembed.matching.evidence.place import weigh_place
from alphaembed.matching.rows import Rows

# The strongest comes first, since each sees only the candidates that those before it have left.
EVIDENCE: tuple[Callable[[Rows], Rows], ...] = (weigh_listed_key, weigh_other_key, weigh_place)
