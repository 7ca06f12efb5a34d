"""Who each row's key says it is. A party is a key, together with names that could be one company's."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations

import networkx
import polars as pl

from alphaembed.embedding.model import Model
from alphaembed.matching.agreement import names_agree
from alphaembed.records.keys import as_keys, clean_keys, placeholders, report_ignored

# Past this many unrelated names under one key, each further name is a party of its own without being compared.
_MOST_PARTIES = 8
# There are only so many schemes, so a name under more keys than this has two of one scheme.
_MOST_SCHEMES = 5


def usable_keys(names: list[str], cells: list[str]) -> pl.Series:
    """For each row, one text for its key however that is written, or null if it has none that says anything."""
    texts = clean_keys(cells)
    keys = as_keys(sorted(set(texts) - placeholders(names, texts) - {""}, key=lambda text: (len(text), text)))
    longest = {key.core: key for key in keys}
    separated = Counter(key.core for key in keys if "-" in key.text)
    usable: dict[str, str] = {}
    for key in keys:
        # 123 may be 1-23 without its separator, unless 12-3 is a key too.
        is_short_form = key.same_as(longest[key.core]) and separated[key.core] < 2
        usable[key.text] = longest[key.core].text if is_short_form else key.text
    report_ignored(cells, [usable.get(text, "") for text in texts])

    # A code that fails its check still links two names that both have it. Under one name, it is only a slip.
    mistyped = {key.text for key in keys if key.is_mistyped}
    named_slips = {(text, name) for text, name in zip(texts, names, strict=True) if text in mistyped}
    names_per_slip = Counter(text for text, _ in named_slips)
    return pl.Series([None if names_per_slip[text] == 1 else usable.get(text) for text in texts], dtype=pl.String)


def with_parties(model: Callable[[], Model], rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `party`, which is null for a row with no key or a masked one."""
    is_unmasked = ~pl.col("key").str.contains("*", literal=True)
    rounds = _rounds_of_shared_keys(model, rows.filter(is_unmasked))
    rows = rows.join(rounds, ["key", "company"], "left", maintain_order="left")
    # A row without a name goes with its key's only party. If the key has several, it stays out of the dispute.
    has_one_party = pl.col("round").max().over("key").fill_null(1) == 1
    party_of_key = pl.col("round").fill_null(pl.when(has_one_party).then(1).otherwise(0))
    party = pl.when(is_unmasked).then(pl.struct("key", party_of_key).rank("dense"))
    return _merged_across_schemes(rows.with_columns(party=party.cast(pl.Int64)).drop("round"))


def _rounds_of_shared_keys(model: Callable[[], Model], keyed: pl.DataFrame) -> pl.DataFrame:
    """For each `key` that several companies have, the `round` in which each `company` found its party, from 1.

    In each round, a key's longest remaining name takes the names that agree with it. So no chain of look-alikes joins
    two strangers.
    """
    names = keyed.drop_nulls("company").sort("length", "name", descending=[True, False])
    names = names.unique(["key", "company"], keep="first", maintain_order=True).select("key", "company", "name")
    remaining = names.filter(pl.len().over("key") > 1)
    settled = []
    for number in range(1, _MOST_PARTIES + 1):
        if remaining.is_empty():
            break
        longest = remaining.select(pl.col("name").first().over("key"))["name"]
        agrees = pl.Series(names_agree(model(), remaining["name"].to_list(), longest.to_list()))
        settled.append(remaining.filter(agrees).with_columns(round=pl.lit(number, pl.Int64)))
        remaining = remaining.filter(~agrees)
    uncompared = remaining.with_columns(round=pl.col("company").cast(pl.Int64) + _MOST_PARTIES + 1)
    return pl.concat([*settled, uncompared]).drop("name")


def _merged_across_schemes(rows: pl.DataFrame) -> pl.DataFrame:
    """One name under a credit code and an old registration number is one party: neither rules the other out."""
    keyed = rows.drop_nulls(["party", "company"]).unique(["company", "site", "party"])
    keyed = keyed.filter(pl.len().over("company", "site").is_between(2, _MOST_SCHEMES))
    key_of = dict(zip(keyed["party"], as_keys(keyed["key"].to_list()), strict=True))
    links: networkx.Graph[int] = networkx.Graph()
    for parties in keyed.group_by("company", "site").agg("party")["party"].to_list():
        networkx.add_star(links, parties)
    merged: dict[int, int] = {}
    for parties in networkx.connected_components(links):
        pairs = combinations([key_of[party] for party in parties], 2)
        # Two parties with one key were parted because their names disagree, so they stay apart too.
        if not any(key == other or key.differs_from(other) for key, other in pairs):
            merged |= dict.fromkeys(parties, min(parties))
    return rows.with_columns(pl.col("party").replace(merged))
