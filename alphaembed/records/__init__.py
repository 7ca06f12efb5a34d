"""The list itself: its records, their indexes, and the folder on disk.

`rows` checks what a user hands in, and packs it into `columns`. A `segment` is a run of records with its indexes, a
`part` is a segment less its removed records, and a `listing` is all the parts of one list. `store` saves and loads a
model folder. If the folder has an earlier format or another `fingerprint`, `migrations` indexes its records anew.
"""
