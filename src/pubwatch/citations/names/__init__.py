"""Splits printed names into family and given names for export."""

from pubwatch.citations.names.name import Name
from pubwatch.citations.names.splitting import all_authors, split_names

__all__ = ["Name", "all_authors", "split_names"]
