"""Lists of sites to watch, as files: text, CSV, Excel and OPML."""

from pubwatch.watchlist.entries import SiteEntry, Watchlist
from pubwatch.watchlist.opml import write_opml
from pubwatch.watchlist.reading import MAX_BYTES, read
from pubwatch.watchlist.spreadsheet import write_csv

__all__ = ["MAX_BYTES", "SiteEntry", "Watchlist", "read", "write_csv", "write_opml"]
