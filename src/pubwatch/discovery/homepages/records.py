"""What discovery keeps of a page, and what it reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pubwatch.discovery.homepages.addresses import Address

Standing = Literal["homepage", "uncertain", "rejected"]


class Profile(NamedTuple):
    """What a homepage prints of its researcher. It never holds a mail address or a phone number."""

    name: str | None = None
    affiliation: str | None = None
    orcid: str | None = None
    #: The pages that it presents as the researcher's publications. It may be one of them.
    lists: tuple[str, ...] = ()


class Sketch(NamedTuple):
    """All that is kept of a page until the rest of its site has been read."""

    #: As the input gave it.
    url: str
    address: Address
    #: A bit for each keyword list.
    vector: int
    #: The ids of the pages that it links to on its own site, end to end, each once.
    links: bytes
    #: The log-odds that it is a homepage, by its own words, title and URL. 0 where no model is run.
    score: float = 0.0
    #: The rest is for the second stage. First a byte for each link, which says how it is worded.
    anchors: bytes = b""
    #: What the page shows of itself, as 32-bit floats. Empty if its score is hopeless.
    signs: bytes = b""
    profile: Profile = Profile()


@dataclass(frozen=True, slots=True)
class Evidence:
    """The keyword lists that one page supplied."""

    page: str
    properties: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A page that passed the first stage."""

    url: str
    #: The chance that it is a homepage. After the paper's filter alone, the number of keyword lists that it has.
    score: float
    #: After the first stage alone, always "uncertain".
    verdict: Standing
    name: str | None = None
    affiliation: str | None = None
    orcid: str | None = None
    lists: tuple[str, ...] = ()
    #: The page's own comes first.
    evidence: tuple[Evidence, ...] = ()
