"""Finds the links on a page that lead to a CV or a list of publications in PDF or Word, and whose each is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from pubwatch.citations import Citation
from pubwatch.fetch import page_key
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.lists.items.headings import find_headings, heading_stacks, section_kinds
from pubwatch.lists.owner import parse_person_name
from pubwatch.page import Line, Link, Page, Style
from pubwatch.scan.files.names import names_cv, names_list, other_words, split_name, split_words
from pubwatch.scan.state import FileLink
from pubwatch.text import words
from pubwatch.text.titles import letters_only

DOCUMENT_ENDINGS = frozenset({"pdf", "docx"})
#: The file that a viewer shows: "viewer.html?file=cv.pdf", "gview?url=https://example.org/cv.pdf&embedded=true".
VIEWED_FILE = re.compile(r"[?&](?:file|url|src)=([^&]+\.(?:pdf|docx))(?:&|$)", re.IGNORECASE)
#: "limacv" and "cvlima", but not "cvpr" or "opencv".
JOINED_NAME = re.compile(r"cv(?!pr|iu)[a-z]{3,}|[a-z]{3,}(?<![ieac]c)(?<!open)(?<![wi][aj])cv")
#: A label may have this many other words, for a name and a date. One with more is the title of something.
MAX_OTHER_WORDS = 4
#: A page with more CVs than this is about several people.
MAX_OWN_CVS = 3
#: How far before a link such as "here" the words "my CV" may stand.
CONTEXT_CHARACTERS = 60
MAX_LINKS = 50
#: Kinds of heading under which a CV or a list is somebody else's, or a model for students.
FOREIGN_KINDS = frozenset({"people", "teaching", "references"})
#: What is said of a link whose page lists several people without telling whose it is. It matches no owner.
SOMEBODY = "?"


def find_cv_links(page: Page, citations: Sequence[Citation], *, label: str) -> list[FileLink]:
    """Return the links that may lead to the owner's CV. `label` is what the page itself is called."""
    of_papers = {url for each in citations for url in (each.pdf_url, *(link.url for link in each.links))}
    labels = _find_documents(page)
    named = {url for url, text in labels.items() if _is_label(text) or _is_named_file(url, of_papers)}
    unnamed = [
        url for url, text in labels.items() if url not in named and url not in of_papers and not other_words(text)
    ]
    if len(unnamed) <= MAX_OWN_CVS and _is_label(label) and (names_cv(label) or not citations):
        named.update(url for url in unnamed if split_name(url)[1] in DOCUMENT_ENDINGS)
    if not named and not (unnamed and (names_cv(page.text) or names_list(page.text))):
        return []
    people: dict[str, str] = {}
    for url, before, above, kinds in _locate(page, {*named, *unnamed}):
        phrase = re.split(r"[.!?。]\s", before[-CONTEXT_CHARACTERS:])[-1]
        if url not in named and (names_cv(phrase) or _is_label(phrase or above)):
            named.add(url)
        is_foreign = bool(kinds & FOREIGN_KINDS) and not kinds & words.LIST_KINDS
        opening = re.split(r"[,(\[:|–—]", before)[0]
        person = ("" if opening.islower() or len(before) > CONTEXT_CHARACTERS else _find_person(opening)) or (
            SOMEBODY if is_foreign else ""
        )
        people[url] = person and people.get(url, person)  # one plain link, as in the menu, makes it the owner's
    links = []
    for url in [url for url in labels if url in named][:MAX_LINKS]:
        in_label = "" if labels[url].islower() else _find_person(labels[url])  # an icon's label is in lower case
        person, in_name = in_label or people.get(url, ""), other_words(split_name(url)[0])
        if len(named) > MAX_OWN_CVS or person == SOMEBODY:
            person = person if person not in ("", SOMEBODY) else in_name or SOMEBODY
        elif not person and (len(named) > 1 or not _is_label(labels[url])):
            person = _find_person(in_name)
        links.append(FileLink(url, "cv", person))
    return links


def is_named_among(person: str, names: Iterable[str]) -> bool:
    """Return whether a person's last name is in one of the names, which may be run together as in a host's name."""
    parts, spelt = split_words(person).split(), [letters_only(name) for name in names]
    if not parts:
        return False
    last = letters_only(parts[-1])
    whole_words = {letters_only(word) for name in names for word in split_words(name).split()}
    return last in whole_words or any(
        len(each) > 3 and each in name for name in spelt for each in (last, letters_only(person))
    )


def _find_documents(page: Page) -> dict[str, str]:
    """Return the best label of each link to a document, and of each link worded as a CV that may be a download."""
    embedded = (Link(url, each.text, "frame") for each in page.outline.embeds if (url := page.resolve(each.href)))
    labels: dict[str, str] = {}
    for link in (*page.links, *embedded):
        url = link.url.partition("#")[0]
        if "?" in url and (viewed := VIEWED_FILE.search(url)) and link.kind == "frame":
            url = page.resolve(unquote(viewed[1])) or url
        if not url.startswith(("http://", "https://")):
            continue
        is_document = url.partition("?")[0].lower().endswith((".pdf", ".docx"))
        if is_document or (len(link.text) < CONTEXT_CHARACTERS and names_cv(link.text) and _may_be_download(url)):
            labels[url] = labels[url] if _is_label(labels.get(url, "")) else link.text
    return labels


def _may_be_download(url: str) -> bool:
    path = page_key(url).path
    return not (OTHER_FILE.search(path) or path.endswith((".html", ".htm", "/")))


def _is_label(text: str) -> bool:
    """Return whether a text says "CV" or "list of publications", and little else."""
    if not (names_cv(text) or names_list(text)):
        return False
    rest = other_words(text)
    if words.find_kinds("heading", rest) & FOREIGN_KINDS or len(rest.split()) > MAX_OTHER_WORDS:
        return False
    return names_cv(text) or len(rest.split()) < 2 or bool(_find_person(rest))  # not "Call for workshop papers"


def _is_named_file(url: str, of_papers: set[str | None]) -> bool:
    name = split_name(url)[0]
    if url in of_papers:
        return _is_label(name) and not other_words(name)
    return _is_label(name) or bool(JOINED_NAME.fullmatch(name))


def _find_person(text: str) -> str:
    rest = other_words(text)
    return (parse_person_name(rest) or "") if 0 < len(rest.split()) <= MAX_OTHER_WORDS else ""


def _locate(page: Page, urls: set[str]) -> Iterator[tuple[str, str, str, frozenset[str]]]:
    """Yield each link to one of the URLs with the text before it, the line above, and the kinds of its section."""
    lines: Sequence[Line] = page.lines
    stacks = None
    for number, line in enumerate(lines):
        start = 0
        for run in line.runs:
            if run.href and (url := (page.resolve(run.href) or "").partition("#")[0]) in urls:
                stacks = stacks or heading_stacks(find_headings(lines))
                kinds = words.NO_KINDS if run.style & Style.CHROME else section_kinds(stacks[number])
                above = lines[number - 1].text if number else ""
                yield url, line.text[max(0, start - 200) : start].strip(" ([:"), above, kinds
            start += len(run.text)
