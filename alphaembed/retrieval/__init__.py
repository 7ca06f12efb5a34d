"""From a query to candidates: terms and inverted lists."""
