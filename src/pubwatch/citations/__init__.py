"""One item to a `Citation`."""

from pubwatch.citations.record import Citation

__all__ = ["Citation"]
