"""Splits printed names into family and given names for export, and typed lists of authors into names."""

from pubwatch.citations.names.author_list import parse_authors
from pubwatch.citations.names.name import Name
from pubwatch.citations.names.splitting import all_authors, split_names

__all__ = ["Name", "all_authors", "parse_authors", "split_names"]
