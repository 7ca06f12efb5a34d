"""From a query to a shortlist of the entries that are worth scoring. `retriever.Retriever` is the way in.

An entry is one distinct spelling in a list. The query's terms (`terms`) vote for entries through an inverted index
(`postings`). The best voted form a pool, which a linear model (`prefilter`) orders, and the best of the pool are the
shortlist (`shortlist`). `prefix` is a separate index, which completes half-typed names.
"""
