"""Recognises a list that came cut off or garbled. Its damaged titles would look like new papers."""

import re
import unicodedata
from dataclasses import replace

from ahocorasick_rs import AhoCorasick
from w3lib.encoding import html_to_unicode

from pubwatch.fetch.failures import Failure
from pubwatch.fetch.fetcher import Response
from pubwatch.scan.results import Scan
from pubwatch.scan.snapshot import Snapshot
from pubwatch.scan.state import PageState, collect_titles

END_OF_PAGE = re.compile(rb"</(body|html)\s*>", re.IGNORECASE)
#: Runs that no language writes: "????", "Ïðèâåò", and the half-width kana of "譁ｰ縺励＞".
NOISE = re.compile(r"\?{2,}|[\x80-\xff]{3,}|.?[\uff61-\uff9f]")
#: A title is garbage if this share of it is noise, and a list if this share of its titles has turned into garbage.
NOISY_SHARE, GARBLED_SHARE = 0.2, 0.25


def drop_damaged_lists(before: Snapshot, scan: Scan) -> Scan:
    """Treat a known list that came damaged as not fetched."""
    lists = {page.url: page for page in before.pages if page.verdict.index}
    causes = {page.url: _find_damage(lists[page.url], page) for page in scan.pages if page.url in lists}
    failures = (Failure(url, f"{url} {cause}", gone=False) for url, cause in causes.items() if cause)
    pages = tuple(page for page in scan.pages if not causes.get(page.url))
    return replace(scan, pages=pages, failures=(*scan.failures, *failures))


def keep_encoding(last: PageState | None, response: Response) -> Response:
    """Read a list in the encoding that it had, if more of its known titles are found that way.

    A stray byte or a server's new default would otherwise garble all of it.
    """
    titles = [title for each in last.verdict.citations if not (title := each.title or "").isascii()] if last else []
    if not (last and last.content and titles) or last.format:
        return response
    was = html_to_unicode(last.content_type, last.content)[0]
    now, text = html_to_unicode(response.content_type, response.body)
    if was == now:
        return response
    as_before = replace(response, content_type=f"text/html; charset={was}")
    find = AhoCorasick(titles).find_matches_as_indexes
    is_better = len(find(html_to_unicode(as_before.content_type, response.body)[1])) > len(find(text))
    return as_before if is_better else response


def _find_damage(last: PageState, page: PageState) -> str:
    if _is_truncated(last, page):
        return "came cut off: the end of the page is missing."
    return "came garbled: its character encoding is broken." if _is_garbled(last, page) else ""


def _is_garbled(last: PageState, page: PageState) -> bool:
    """Return whether known titles have given way to garbage. A page that is repaired has less of it, and passes."""
    least = max(2, GARBLED_SHARE * len(last.verdict.citations))
    if len(collect_titles([last]) - collect_titles([page])) < least:
        return False
    return _count_garbage(page) - _count_garbage(last) >= least


def _count_garbage(page: PageState) -> int:
    return sum(_is_garbage(each.title or "") or _is_garbage(each.text) for each in page.verdict.citations)


def _is_garbage(title: str) -> bool:
    rest = NOISE.sub("", title)
    noise = len(title) - len(rest)
    for previous, character in zip(f" {rest}", rest, strict=False):
        if not character.isascii():
            is_stray_capital = character.isupper() and previous.isalpha() and not rest.isupper()
            noise += is_stray_capital or unicodedata.category(character)[0] in "SC"
    return noise > NOISY_SHARE * len(title)


def _is_truncated(last: PageState, page: PageState) -> bool:
    """A page may drop its end tags on purpose, so it must also stop mid-text or be a prefix of what it was."""
    old, new = last.content, page.content
    if not (old and new) or page.format or END_OF_PAGE.search(new):
        return False
    if END_OF_PAGE.search(old):
        return old.startswith(new) or not new.rstrip().endswith(b">")
    # Without end tags, a page that has lost its last items is a prefix of the old one too, but it stops between two.
    return old.startswith(new) and not new.endswith((b">", b"\n")) and old[len(new) :].lstrip()[:1] not in b"<"
