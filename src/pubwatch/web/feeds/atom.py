"""Write papers as Atom entries. Text from pages is escaped."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID, uuid5
from xml.sax.xmlreader import AttributesImpl

from django.utils.encoding import iri_to_uri
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html, format_html_join
from django.utils.xmlutils import SimplerXMLGenerator

from pubwatch.service.display_text import format_authors, format_venue, printable_line
from pubwatch.service.folder.entries import FolderEntry
from pubwatch.web.filters import best_link, web_link

MAX_AUTHORS = 30


class Notice(NamedTuple):
    """Says why a feed has no papers. A feed reader shows each `kind` once."""

    kind: str
    title: str
    text: str


class PaperFeed(Atom1Feed):
    """An Atom feed without a self link.

    That link would contain the secret, which readers leak when sharing an entry.
    """

    def __init__(self, id_: UUID, *, title: str, link: str) -> None:
        super().__init__(printable_line(title), link, "", author_name="pubwatch", feed_guid=id_.urn)
        self._id = id_

    def add_paper(self, entry: FolderEntry, page: str) -> None:
        """Add an entry. `page` is the paper's URL in the app."""
        citation, site = entry.citation, entry.subscription
        pdf, source = _link(citation.pdf_url), _link(citation.source)
        links = {
            "PDF": pdf,
            f"Listed by {printable_line(site.name)}" if site else "Source": source,
            "Open in pubwatch": page,
        }
        anchors = format_html_join(" · ", '<a href="{}">{}</a>', ((url, text) for text, url in links.items() if url))
        names = [
            printable_line(name)
            for name in (citation.owner if citation.omits_owner else None, *citation.authors)
            if name
        ]
        texts = (format_authors(citation), format_venue(citation), citation.abstract or "")
        paragraphs = ("Retracted." if citation.is_retracted else "", *map(printable_line, texts), anchors)
        self.add_item(
            printable_line(citation.title or citation.text),
            _link(best_link(citation)) or page,
            format_html_join("", "<p>{}</p>", ([part] for part in paragraphs if part)),
            pubdate=entry.row.announced_at or entry.first_seen,
            updateddate=entry.row.announced_at or entry.first_seen,
            unique_id=entry.id.urn,
            categories=[printable_line(tag) for tag in site.tags] if site else [],
            authors=names[:MAX_AUTHORS],
            pdf=pdf,
        )

    def add_notice(self, notice: Notice, at: datetime) -> None:
        """Add a placeholder entry. An empty feed looks broken, and old papers would look like news."""
        id_, text = uuid5(self._id, notice.kind).urn, format_html("<p>{}</p>", notice.text)
        self.add_item(
            printable_line(notice.title), self.feed["link"], text, updateddate=at, unique_id=id_, authors=[], pdf=""
        )

    def add_item_elements(self, handler: SimplerXMLGenerator, item: dict[str, Any]) -> None:
        super().add_item_elements(handler, item)
        for name in item["authors"]:
            handler.startElement("author", AttributesImpl({}))
            handler.addQuickElement("name", name)
            handler.endElement("author")
        if item["pdf"]:
            handler.addQuickElement("link", "", {"rel": "related", "type": "application/pdf", "href": item["pdf"]})


def _link(url: str | None) -> str:
    return iri_to_uri(printable_line(web_link(url)))
