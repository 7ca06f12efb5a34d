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
    """One text for each key, however it is written. A mistyped code that no other name has says nothing."""
    texts = clean_keys(cells)
    keys = as_keys(sorted(set(texts) - placeholders(names, texts) - {""}, key=lambda text: (len(text), text)))
    longest, separated = {key.core: key for key in keys}, Counter(key.core for key in keys if "-" in key.text)
    # 123 may be 1-23 without its separator, unless 12-3 is a key too.
    usable = {
        key.text: (longest[key.core] if key.same_as(longest[key.core]) and separated[key.core] < 2 else key).text
        for key in keys
    }
    report_ignored(cells, [usable.get(text, "") for text in texts])
    mistyped = {key.text for key in keys if key.is_mistyped}
    holders = Counter(text for text, _ in {pair for pair in zip(texts, names, strict=True) if pair[0] in mistyped})
    return pl.Series([None if holders[text] == 1 else usable.get(text) for text in texts], dtype=pl.String)


def with_parties(model: Callable[[], Model], rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `party`, which is null for a row with no key or a masked one."""
    is_unmasked = ~pl.col("key").str.contains("*", literal=True)
    keyed = rows.filter(is_unmasked)
    names = keyed.drop_nulls("company").sort("size", "name", descending=[True, False])
    names = names.unique(["key", "company"], keep="first", maintain_order=True).select("key", "company", "name")
    unsettled, turns = names.filter(pl.len().over("key") > 1), [names.clear().with_columns(turn=pl.lit(0, pl.Int64))]
    # In each turn, a key's fullest name takes those that agree with it, so no chain of look-alikes joins two strangers.
    while unsettled.height and len(turns) <= _MOST_PARTIES:
        fullest = unsettled.select(pl.col("name").first().over("key"))["name"]
        agrees = pl.Series(names_agree(model(), unsettled["name"].to_list(), fullest.to_list()))
        turns.append(unsettled.filter(agrees).with_columns(turn=pl.lit(len(turns), pl.Int64)))
        unsettled = unsettled.filter(~agrees)
    turns.append(unsettled.with_columns(turn=pl.col("company").cast(pl.Int64) + len(turns)))
    rows = rows.join(pl.concat(turns).drop("name"), ["key", "company"], "left", maintain_order="left")
    # A row without a name goes with its key's only party, and stays out of a dispute.
    turn = pl.col("turn").fill_null((pl.col("turn").max().over("key").fill_null(1) == 1).cast(pl.Int64))
    party = pl.when(is_unmasked).then(pl.struct("key", turn).rank("dense"))
    return _across_schemes(rows.with_columns(party=party.cast(pl.Int64)).drop("turn"))


def _across_schemes(rows: pl.DataFrame) -> pl.DataFrame:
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
        if not any(key == other or key.differs_from(other) for key, other in pairs):
            merged |= dict.fromkeys(parties, min(parties))
    return rows.with_columns(pl.col("party").replace(merged))
