"""Find publication lists, turn them into citations, and report the new papers."""
