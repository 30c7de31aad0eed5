"""Lists of sites to watch, as files: text, CSV and OPML."""

from pubwatch.watchlist.entries import LineMessage, SiteEntry, Watchlist
from pubwatch.watchlist.opml import write_opml
from pubwatch.watchlist.reading import MAX_BYTES, read
from pubwatch.watchlist.spreadsheet import write_csv

__all__ = ["MAX_BYTES", "LineMessage", "SiteEntry", "Watchlist", "read", "write_csv", "write_opml"]
