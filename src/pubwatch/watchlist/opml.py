"""Read and write OPML, the format in which feed readers exchange subscriptions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.parsers import expat

from pubwatch.errors import InputError
from pubwatch.formats.records import one_line
from pubwatch.text.printable import UNPRINTABLE
from pubwatch.watchlist.addresses import is_address
from pubwatch.watchlist.entries import SiteEntry, Watchlist

MAX_DEPTH = 50
#: Many exporters and most people leave the "&" of "?a=1&b=2" unescaped.
BARE_AMPERSAND = re.compile(r"&(?!(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
#: The XML declaration is removed: expat accepts it only on the first line, and the text is already decoded.
DECLARATION = re.compile(r"\A(\s*)<\?xml\s[^>\n]*>")
#: In `category`, commas separate tags and slashes separate levels, so both are percent-encoded inside a tag.
CATEGORY_MARK = re.compile(r"[,/%]")


def read_opml(text: str, name: str) -> Watchlist:
    reader = _OpmlParser(name)
    try:
        reader.parser.Parse(BARE_AMPERSAND.sub("&amp;", DECLARATION.sub(r"\1", text)), True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        reader.found.refuse(error.lineno, f"The OPML is broken or cut short here ({cause}), so no more was read.")
    return reader.found


def write_opml(entries: Iterable[SiteEntry]) -> str:
    opml = Element("opml", version="2.0")
    SubElement(SubElement(opml, "head"), "title").text = "Sites watched by pubwatch"
    SubElement(opml, "body").extend([Element("outline", _attributes(entry)) for entry in entries])
    indent(opml)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(opml, encoding="unicode")}\n'


def _attributes(entry: SiteEntry) -> dict[str, str]:
    attributes = {
        "text": entry.name or entry.url,
        "type": "link",
        "url": entry.url,
        "htmlUrl": entry.url,
        "category": ",".join(CATEGORY_MARK.sub(lambda mark: quote(mark[0], safe=""), tag) for tag in entry.tags),
        "scope": entry.scope,
        "external": None if entry.external is None else str(entry.external).lower(),
        "maxPages": entry.max_pages,
        "render": None if entry.render is None else str(entry.render).lower(),
        "paused": "true" if entry.paused else None,
        "notLists": " ".join(entry.not_lists),
        "markedLists": " ".join(entry.marked_lists),
    }
    return {name: UNPRINTABLE.sub("", one_line(value)) for name, value in attributes.items() if value}


@dataclass(slots=True)
class _Outline:
    line: int
    #: The tag that the outlines inside this one inherit.
    folder: str
    is_comment: bool
    is_empty: bool


class _OpmlParser:
    def __init__(self, name: str) -> None:
        self.found = Watchlist()
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start_document
        self.parser.EndElementHandler = self._end
        self._name = name
        self._open: list[_Outline] = []

    def _start_document(self, tag: str, _: dict[str, str]) -> None:
        if tag.lower() != "opml":
            raise InputError(f"{self._name} is HTML or XML, but not OPML: list the sites as text, CSV or OPML.")
        self.parser.StartElementHandler = self._start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.lower() != "outline":
            return
        if len(self._open) == MAX_DEPTH:
            raise InputError(f"{self._name} has folders more than {MAX_DEPTH} deep, the limit for a list of sites.")
        value = {name.lower(): text.strip() for name, text in attributes.items()}.get
        line, text = self.parser.CurrentLineNumber, value("text") or value("title", "")
        url = value("htmlurl") or value("url") or value("xmlurl", "")
        is_comment = value("iscomment") == "true" or any(outline.is_comment for outline in self._open)
        if self._open:
            self._open[-1].is_empty = False
        if url and not is_comment:
            categories = map(unquote, re.split("[,/]", value("category", "")))
            self.found.take(
                line,
                url,
                "" if text == url else text,
                [*(outline.folder for outline in self._open), *categories],
                scope=value("scope", ""),
                external=value("external", ""),
                max_pages=value("maxpages", ""),
                render=value("render", ""),
                paused=value("paused", ""),
                not_lists=value("notlists", ""),
                marked_lists=value("markedlists", ""),
            )
        self._open.append(_Outline(line, "" if url else text, is_comment, is_empty=not url))

    def _end(self, tag: str) -> None:
        if tag.lower() != "outline" or not (outline := self._open.pop()).is_empty or outline.is_comment:
            return
        if is_address(outline.folder):  # an outliner keeps a pasted address as the text
            self.found.take(outline.line, outline.folder, tags=[each.folder for each in self._open])
        else:
            self.found.refuse(outline.line, f"{outline.folder[:80]!r} has no web address.", outline.folder)
