"""Makes a tuning that was fitted against another ranker good for today's."""

from dataclasses import replace
from pathlib import Path

from alphaembed.embedding.model import Model, Tuning
from alphaembed.errors import InputError
from alphaembed.messages import Notice
from alphaembed.records.listing import Listing
from alphaembed.scoring.network import ranker_digest
from alphaembed.tuning.judging import guard
from alphaembed.tuning.learning import learn
from alphaembed.tuning.probes import probes, short_forms

# Changes that cannot be fitted again are tried at these strengths.
_STRENGTHS = (1.0, 0.75, 0.5, 0.25)


def renew(path: Path, model: Model, tuning: Tuning, listing: Listing) -> tuple[Model, str]:
    """The model with this tuning made good, and a notice that says how. The list must have records."""
    pairs, tuning = tuning.pairs(), replace(tuning, ranker=ranker_digest())
    try:
        learnt = learn(model, listing, pairs)
    except InputError:  # 0.2.0 kept no pairs, and `remove` may have left too few
        strength = _safe_strength(model, tuning, listing)
        notice = Notice.TUNING_CARRIED(path=path, percent=round(100 * strength))
        return replace(model, tuning=replace(tuning, strength=strength)), notice
    if not learnt:
        return replace(model, tuning=replace(tuning, strength=0.0)), Notice.TUNING_NOT_NEEDED(path=path)
    tuning = replace(tuning, changes=learnt.changes, strength=1.0)
    return replace(model, tuning=tuning), Notice.TUNED_AGAIN(path=path, pairs=len(pairs))


def _safe_strength(model: Model, tuning: Tuning, listing: Listing) -> float:
    """Today's ranker may have learnt the same lesson, and counting it twice would accept other companies' names.

    What the changes gain is in the user's own style, which is not known, so the checks need only be no worse.
    """
    plain = replace(model, tuning=None)
    does_no_harm = guard(plain, listing, probes(plain, listing), short_forms(plain, listing))
    for strength in _STRENGTHS:
        if does_no_harm(replace(model, tuning=replace(tuning, strength=strength))):
            return strength
    return 0.0
