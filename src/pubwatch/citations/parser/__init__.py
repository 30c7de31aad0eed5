"""Parses one item: tokenizes it, tags each token with a field, and builds a `Citation` from the spans."""
