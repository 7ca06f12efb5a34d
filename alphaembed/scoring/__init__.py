"""From candidates to scores: alignment, features, the ranker and confidence."""
