"""Turn a typed reference, DOI or arXiv number into a citation."""

import re
from dataclasses import replace

from pubwatch.citations import Citation, parse_references
from pubwatch.errors import FetchError, InputError
from pubwatch.formats.records import one_line
from pubwatch.identity.features import ARXIV_DOI
from pubwatch.indexes import Indexes, complete, crossref, datacite, openalex
from pubwatch.indexes.results import LABELS
from pubwatch.service.corrections.validation import DOI_PREFIX, RULES, clean
from pubwatch.settings import Settings

MAX_LENGTH = 5000
BY_DOI = {"crossref": crossref.by_doi, "datacite": datacite.by_doi, "openalex": openalex.by_doi}
#: They are asked about a DOI if no index is turned on.
REGISTRIES = ("crossref", "datacite")
#: "arXiv:2101.00010", "https://arxiv.org/abs/2101.00010v2" or "2101.00010".
ARXIV_ALONE = re.compile(r"(arxiv: ?|https?://arxiv\.org/)\S+|\d{4}\.\d{4,5}(v\d+)?", re.IGNORECASE)


def read_reference(text: str, settings: Settings) -> Citation:
    """Look up a DOI or an arXiv number, or parse a reference. That is sent only to indexes that are turned on."""
    if len(text := one_line(text)) > MAX_LENGTH:
        raise InputError(f"A reference may have at most {MAX_LENGTH:,} characters.")
    if ARXIV_ALONE.fullmatch(text):
        return _look_up(ARXIV_DOI + clean("arxiv", text), settings)
    if (bare := DOI_PREFIX.sub("", text)).startswith("10.") and " " not in bare:
        return _look_up(clean("doi", text.rstrip(".,")), settings)
    [citation] = parse_references([text])
    if not (citation.title and (citation.authors or citation.editors or citation.year)):
        if citation.doi:
            return _look_up(citation.doi, settings)
        raise InputError("That is neither a DOI nor a reference with a title and its authors or year.")
    return complete(citation, Indexes(settings).look_up(citation)) if settings.indexes else citation


def _look_up(doi: str, settings: Settings) -> Citation:
    names = [name for name in settings.indexes or REGISTRIES if name in BY_DOI]
    if not names:
        raise InputError("No index that knows DOIs is in PUBWATCH_INDEXES. Give the whole reference instead.")
    indexes = Indexes(replace(settings, indexes=tuple(names)))
    for name in names:
        if works := indexes.ask(name, BY_DOI[name], doi.lower()):
            found = works[0].citation
            sources = tuple((field, name) for field in RULES if getattr(found, field))
            return replace(found, confidence=1.0, completed_from=sources)
    if indexes.errors:
        raise FetchError(f"{' '.join(indexes.errors.values())} Try again later, or give the whole reference.")
    asked = " or ".join(LABELS[name] for name in names)
    raise InputError(f"{doi} was not found in {asked}. Check it, or give the whole reference.")
