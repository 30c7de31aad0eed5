"""Tell the WARC files among a user's sources from the URLs."""

import os
from collections.abc import Callable, Sequence

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, looks_like_url, page_key

#: Enough for some 250 members, each with a profile, a site and its list.
DEPARTMENT_PAGES = 1000
#: A mistyped file name with one of these endings must not be looked up as a host.
ARCHIVE_SUFFIXES = (".warc", ".arc", ".wacz", ".gz", ".zst", ".lz4")
WARC_SUFFIXES = (".warc", ".warc.gz")


def is_file(source: str) -> bool:
    """A source that could be a path or a URL without a scheme is a path if that file exists."""
    if source.lower().startswith(("http://", "https://")):
        return source.partition("?")[0].lower().endswith(WARC_SUFFIXES)
    if "://" in source:
        return True
    return source.lower().endswith(ARCHIVE_SUFFIXES) or not looks_like_url(source) or os.path.isfile(source)  # noqa: PTH113 (a long name must not raise)


def is_archive(source: str) -> bool:
    """Like `is_file`, for a command that mostly takes URLs: a mistyped URL is not taken for a file."""
    is_named = source.lower().endswith(ARCHIVE_SUFFIXES) or "*" in source or ".warc" in source.lower()
    return is_file(source) and (is_named or os.path.isfile(source))  # noqa: PTH113


def parse_urls(sources: Sequence[str], fail: Callable[[str], None]) -> list[str]:
    urls: dict[object, str] = {}
    for source in sources:
        try:
            url = canonical_url(source)
        except InputError as error:
            fail(str(error))
            continue
        if url.lower().endswith(ARCHIVE_SUFFIXES):
            fail(f"{source} is an archive, but only those that end in .warc or .warc.gz are read from the web.")
        else:
            urls.setdefault(page_key(url), url)
    return list(urls.values())
