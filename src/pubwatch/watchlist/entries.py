"""The contents of a list of sites, independent of its format."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, cast, get_args

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, page_key
from pubwatch.formats.records import one_line
from pubwatch.settings import ScopeName
from pubwatch.watchlist.addresses import is_address

YES, NO = ("true", "yes", "1"), ("false", "no", "0")
MAX_BUDGET_DIGITS = 18
MAX_URL_LENGTH = 2_000
MAX_TAGS = 100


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

    def completed_by(self, other: "SiteEntry") -> "SiteEntry":
        """Return a copy with the other entry's tags added, and with its values for the options that are unset here."""
        return SiteEntry(
            self.url,
            self.name or other.name,
            tuple(sorted({*self.tags, *other.tags})),
            self.scope or other.scope,
            other.external if self.external is None else self.external,
            self.max_pages or other.max_pages,
            other.render if self.render is None else self.render,
        )


class LineMessage(NamedTuple):
    line: int
    sentence: str


class Watchlist:
    """The distinct sites of one file, and the problems found while reading it."""

    def __init__(self) -> None:
        self._entries: dict[object, SiteEntry] = {}
        #: The rows that were rejected.
        self.refusals: list[LineMessage] = []
        #: Content that was skipped without losing a site.
        self.warnings: list[LineMessage] = []

    @property
    def entries(self) -> list[SiteEntry]:
        return list(self._entries.values())

    def refuse(self, line: int, sentence: str) -> None:
        self.refusals.append(LineMessage(line, sentence))

    def warn(self, line: int, sentence: str) -> None:
        self.warnings.append(LineMessage(line, sentence))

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
    ) -> None:
        """Add a row, or record why it is rejected. A repeated site keeps its first name and gains the new tags."""
        labels = tuple(filter(None, map(one_line, tags)))
        try:
            _check_letters(url, name, *labels)
            entry = SiteEntry(
                _parse_url(url),
                one_line(name),
                labels,
                _parse_scope(scope),
                _parse_flag(external, "follow external links"),
                _parse_max_pages(max_pages),
                _parse_flag(render, "render the site"),
            )
            key = page_key(canonical_url(entry.url)), entry.scope
        except InputError as error:
            self.refuse(line, str(error))
            return
        entry = self._entries.get(key, entry).completed_by(entry)
        if len(entry.tags) > MAX_TAGS:
            self.refuse(line, f"It gives its site more than {MAX_TAGS} tags, the limit.")
        else:
            self._entries[key] = entry


def _check_letters(*texts: str) -> None:
    if any("\N{REPLACEMENT CHARACTER}" in text for text in texts):
        raise InputError("Some of its letters cannot be read: save the file as UTF-8.")


def _parse_url(text: str) -> str:
    if not (url := one_line(text)):
        raise InputError("It has no web address.")
    if len(url) > MAX_URL_LENGTH:
        raise InputError(f"Its address is longer than {MAX_URL_LENGTH:,} characters, the limit.")
    if sum(map(is_address, url.split())) > 1:
        raise InputError("It has several addresses in one cell: give each a row of its own.")
    if not is_address(url):
        raise InputError(f"{url!r} is not a web address such as https://example.org/lab/.")
    if " " in url:
        raise InputError(f"The address {url!r} has a space in it: remove what follows, or write the space as %20.")
    return url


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
