"""The result of scanning one researcher's site in a crawl."""

from dataclasses import dataclass, field

from pubwatch.citations import Citation
from pubwatch.scan.state import PageState


@dataclass(frozen=True, slots=True)
class ResearcherScan:
    name: str | None
    homepage: str
    affiliation: str | None = None
    orcid: str | None = None
    #: Each of their papers once.
    citations: tuple[Citation, ...] = field(default=(), repr=False)
    #: The pages that were read, each with only its `url` and `verdict`.
    pages: tuple[PageState, ...] = field(default=(), repr=False)
    #: A sentence for each archived page or file that could not be read, and for a spent page budget.
    warnings: tuple[str, ...] = ()
    #: False if discovery doubted the homepage, and it counts only because its papers have one owner.
    is_certain: bool = True
