"""The `Citation` record, and the parser that builds one from an item's text."""

from pubwatch.citations.citation import Citation
from pubwatch.citations.parser.references import parse_references

__all__ = ["Citation", "parse_references"]
