"""One item to a `Citation`."""

from pubwatch.citations.record import Citation
from pubwatch.citations.references import parse_references

__all__ = ["Citation", "parse_references"]
