"""From a shortlist to candidates: alignment, features, the ranker and confidence."""
