"""Fetches the .bib files of a site's lists. Each is requested once in a scan, and a failure keeps the last copy."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pubwatch.changes.sections import Sections
from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.fetch.failures import Failure, is_gone
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.lists import Block, Verdict, extractor_version
from pubwatch.lists.completion import has_bibtex
from pubwatch.metadata.bibtex import read_bibtex
from pubwatch.page.limits import LimitError, check_bibtex
from pubwatch.scan.state import Bibliography, Extraction, PageState, Route, Validators
from pubwatch.text.decoding import decode, find_invalid_line
from pubwatch.text.titles import letters_only


class Bibliographies:
    def __init__(
        self, fetcher: Fetcher, scope: Scope, last: Iterable[PageState], *, is_conditional: bool = True
    ) -> None:
        self._fetcher, self._scope, self._is_conditional = fetcher, scope, is_conditional
        self._known = {file.url: file for page in last for file in page.bibliographies if file.text}
        self._fetched: dict[str, Bibliography] = {}
        self.failures: list[Failure] = []

    async def fetch_for(self, page: PageState) -> tuple[Bibliography, ...]:
        """Return the files that a list links to, as they are now or else as they last were."""
        for url in (file.url for file in page.bibliographies):
            if url not in self._fetched and self._scope.admits_file(url, page.url):
                self._fetched[url] = await self._fetch(self._known.get(url, Bibliography(url)), page.url)
        return tuple(replace(self._fetched.get(file.url, file), papers=file.papers) for file in page.bibliographies)

    async def _fetch(self, old: Bibliography, source: str) -> Bibliography:
        known = {old.found_at: old.validators} if old.text and self._is_conditional else {}
        try:
            response = await self._fetcher.fetch(
                old.url, known, lambda target: self._scope.admits_file(target, source), any_type=True
            )
            is_unchanged = response.body_hash == old.validators.body_hash
            text = old.text if is_unchanged else decode(response.body, response.content_type).replace("\0", "")
            check_bibtex(old.url, text)
        except (FetchError, LimitError) as error:
            self.failures.append(Failure(old.url, str(error), is_gone(error)))
            return old
        if not has_bibtex(text):  # an error page or a login wall that answers "200 OK"
            self.failures.append(Failure(old.url, f"{old.url} holds no BibTeX.", gone=False))
            return old
        if line := find_invalid_line(text):
            sentence = f"Line {line} of {old.url} has letters that could not be read: the file is not valid UTF-8."
            self.failures.append(Failure(old.url, sentence, gone=False))
        validators = Validators(response.etag, response.last_modified, response.body_hash)
        return Bibliography(old.url, response.url, validators, text)


def list_bibliographies(pages: Sequence[PageState], last: Sequence[PageState]) -> list[PageState]:
    """Return a list for each .bib file, of the papers that none of the lists which link to it shows."""
    taken, known = {page.url for page in pages}, {page.url: page for page in last if page.format == "bibliography"}
    linked: dict[str, list[tuple[PageState, Bibliography]]] = {}
    for page in pages:
        for file in page.bibliographies if page.verdict.index else ():
            if file.text and taken.isdisjoint((file.url, file.found_at)):
                linked.setdefault(file.url, []).append((page, file))
    states = []
    for url, [(page, file), *others] in linked.items():
        titles = [{paper.title for paper in other.papers} for _, other in others]
        papers = tuple(replace(each, source=url) for each in file.papers if all(each.title in some for some in titles))
        verdict = Verdict("mixed", ("it has papers that its list does not show",), (Block(None, papers),))
        old = known.get(url)
        if old and old.validators.body_hash == file.validators.body_hash:
            sections = old.extraction.sections
        else:
            sections = Sections(" ".join(letters_only(record.title) for record in read_bibtex(file.text)))
        states.append(
            PageState(
                url,
                verdict if papers else Verdict(None, ("it completes a list, and adds no paper to it",)),
                validators=file.validators,
                route=Route(linked_as=url, linked_from=page.url),
                extraction=Extraction(extractor_version(), sections=sections, is_shared=page.extraction.is_shared),
                format="bibliography",
            )
        )
    return states
