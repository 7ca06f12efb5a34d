"""The index: candidates, scoring, encoding and storage."""
