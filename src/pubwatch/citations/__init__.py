"""One item to a `Citation`."""

from pubwatch.citations.citation import Citation
from pubwatch.citations.parser.references import parse_references

__all__ = ["Citation", "parse_references"]
