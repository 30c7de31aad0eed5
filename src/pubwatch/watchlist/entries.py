"""The contents of a list of sites, independent of its format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, cast, get_args

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, site_key
from pubwatch.fetch.orcid_ids import parse_id
from pubwatch.formats.records import one_line
from pubwatch.settings import ScopeName
from pubwatch.watchlist.addresses import MAX_URL_LENGTH, TypedAddress, find_addresses, parse_address
from pubwatch.watchlist.labels import MAX_LABEL_LENGTH, MAX_TAGS, clean_name, clean_tags, distinct_tags

YES, NO = ("true", "yes", "1"), ("false", "no", "0")
MAX_BUDGET_DIGITS = 18
MAX_LINES = 50_000
MAX_MARKS = 100


@dataclass(frozen=True, slots=True)
class SiteEntry:
    """A site to watch."""

    #: The URL as written in the file.
    url: str
    name: str = ""
    tags: tuple[str, ...] = ()
    scope: ScopeName | None = None
    #: This option and the next two are None if the file does not set them.
    external: bool | None = None
    max_pages: int | None = None
    render: bool | None = None
    paused: bool = False
    #: The pages that the user has marked as not being lists, and as being lists.
    not_lists: tuple[str, ...] = ()
    marked_lists: tuple[str, ...] = ()

    def completed_by(self, other: "SiteEntry") -> "SiteEntry":
        """Return a copy with the other entry's tags added, and with its values for the options that are unset here."""
        return SiteEntry(
            self.url,
            self.name or other.name,
            tuple(distinct_tags([*self.tags, *other.tags])),
            self.scope or other.scope,
            other.external if self.external is None else self.external,
            self.max_pages or other.max_pages,
            other.render if self.render is None else self.render,
            self.paused or other.paused,
            self.not_lists or other.not_lists,
            self.marked_lists or other.marked_lists,
        )


class Row(NamedTuple):
    """One row of a file, and how it was read."""

    sheet: str
    line: int
    name: str
    url: str
    #: Why it gives no site, or which row it repeats.
    remark: str = ""
    is_refused: bool = False
    #: The key of its site in `Watchlist.keys`, if it gives one.
    key: object = None

    @property
    def place(self) -> str:
        return f"sheet {self.sheet!r}, row {self.line}" if self.sheet else f"line {self.line}"


class Watchlist:
    """The distinct sites of one file, and an account of each of its rows."""

    def __init__(self) -> None:
        self._entries: dict[object, SiteEntry] = {}
        self._first_rows: dict[object, Row] = {}
        self.rows: list[Row] = []
        #: Sentences about the whole file, such as which columns were read.
        self.notes: list[str] = []
        #: The sheet that is being read, if the file has several.
        self.sheet = ""

    @property
    def entries(self) -> list[SiteEntry]:
        return list(self._entries.values())

    @property
    def keys(self) -> list[object]:
        """A key for each of the entries, in their order."""
        return list(self._entries)

    @property
    def refusals(self) -> list[Row]:
        return [row for row in self.rows if row.is_refused]

    @property
    def warnings(self) -> list[Row]:
        """The rows that were skipped without losing a site."""
        return [row for row in self.rows if not row.is_refused and row.key is None]

    def refuse(self, line: int, sentence: str, name: str = "", url: str = "") -> None:
        self.rows.append(Row(self.sheet, line, _excerpt(name), _excerpt(url), sentence, is_refused=True))

    def warn(self, line: int, sentence: str, text: str = "") -> None:
        self.rows.append(Row(self.sheet, line, _excerpt(text), "", sentence))

    def note(self, sentence: str) -> None:
        self.notes.append(f"Sheet {self.sheet!r}: {sentence}" if self.sheet else sentence)

    def take(
        self,
        line: int,
        url: str,
        name: str = "",
        tags: Iterable[str] = (),
        *,
        scope: str = "",
        external: str = "",
        max_pages: str = "",
        render: str = "",
        paused: str = "",
        not_lists: str = "",
        marked_lists: str = "",
    ) -> None:
        """Add a row, or record why it is rejected. A repeated site keeps its first name and gains the new tags."""
        labels = tuple(filter(None, map(one_line, tags)))
        try:
            _check_letters(url, name, *labels)
            address = _parse_url(url)
            entry = SiteEntry(
                address.url,
                clean_name(name) or clean_name(address.name),
                tuple(clean_tags(labels)),
                _parse_scope(scope),
                _parse_flag(external, "follow external links"),
                _parse_max_pages(max_pages),
                _parse_flag(render, "render the site"),
                bool(_parse_flag(paused, "pause the site")),
                _parse_marks(not_lists),
                _parse_marks(marked_lists),
            )
            self._add(line, entry, (site_key(address.canonical), entry.scope))
        except InputError as error:
            self.refuse(line, str(error), name, url)

    def _add(self, line: int, entry: SiteEntry, key: object) -> None:
        row, earlier = Row(self.sheet, line, entry.name, entry.url, key=key), self._entries.get(key, entry)
        if first := self._first_rows.get(key):
            if not _may_be_one_name(earlier.name, entry.name):
                raise InputError(f"It repeats the address of {earlier.name} ({first.place}): give each their own.")
            row = row._replace(remark=f"It is the same site as {first.place}, which gains its tags.")
        entry = earlier.completed_by(entry)
        if len(entry.tags) > MAX_TAGS:
            raise InputError(f"It gives its site more than {MAX_TAGS} tags, the limit.")
        self._entries[key] = entry
        self._first_rows.setdefault(key, row)
        self.rows.append(row)


def _may_be_one_name(first: str, second: str) -> bool:
    """Return whether one name has all the words of the other, as "Berg, Nils" has of "Nils Berg"."""
    one, other = (set(re.findall(r"\w+", name.casefold())) for name in (first, second))
    return one <= other or other <= one


def _excerpt(text: str) -> str:
    return one_line(text)[:MAX_LABEL_LENGTH]


def _check_letters(*texts: str) -> None:
    if any("\N{REPLACEMENT CHARACTER}" in text for text in texts):
        raise InputError("Some of its letters cannot be read: save the file as UTF-8.")


def _parse_url(text: str) -> TypedAddress:
    if not (url := one_line(text)):
        raise InputError("It has no web address.")
    if len(url) > MAX_URL_LENGTH:
        raise InputError(f"Its address is longer than {MAX_URL_LENGTH:,} characters, the limit.")
    if not (addresses := find_addresses(url)):
        parse_id(url)  # says what is wrong with an iD that lacks digits
        raise InputError(f"{url!r} is not a web address such as https://example.org/lab/.")
    if len(addresses) > 1:
        raise InputError("It has several addresses in one cell: give each a row of its own.")
    return parse_address(url)


def _parse_marks(text: str) -> tuple[str, ...]:
    if len(urls := text.split()) > MAX_MARKS:
        raise InputError(f"It marks more than {MAX_MARKS} pages, the limit.")
    return tuple(map(canonical_url, urls))


def _parse_scope(text: str) -> ScopeName | None:
    if (scope := text.strip().lower()) not in ("", *get_args(ScopeName)):
        raise InputError(f"The scope must be list, page, folder or host, not {text!r}.")
    return cast("ScopeName | None", scope or None)


def _parse_flag(text: str, question: str) -> bool | None:
    if (answer := text.strip().lower()) not in ("", *YES, *NO):
        raise InputError(f"Whether to {question} must be yes or no, not {text!r}.")
    return answer in YES if answer else None


def _parse_max_pages(text: str) -> int | None:
    if not (digits := text.strip().removesuffix(".0")):
        return None
    if not digits.isdecimal() or len(digits) > MAX_BUDGET_DIGITS or not int(digits):
        raise InputError(f"The page budget must be a whole number from 1 up, not {text!r}.")
    return int(digits)
