"""The data that discovery keeps about a page, and the data that it reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pubwatch.discovery.homepages.addresses import PageAddress

HomepageVerdict = Literal["homepage", "uncertain", "rejected"]


class Profile(NamedTuple):
    """The details that a homepage gives about its researcher. It never holds a mail address or a phone number."""

    name: str | None = None
    affiliation: str | None = None
    orcid: str | None = None
    #: The URLs of the researcher's publication lists, which may include the homepage itself.
    lists: tuple[str, ...] = ()


class Sketch(NamedTuple):
    """The summary of a page that is kept until the rest of its site has been read."""

    #: The URL as the input gave it.
    url: str
    address: PageAddress
    #: A bit for each keyword list.
    vector: int
    #: The distinct ids of the pages that it links to on its own site, concatenated.
    links: bytes
    #: The log-odds of a homepage, from the page's own words, title and URL. 0 if no model is run.
    score: float = 0.0
    #: One `Anchor` byte for each link. This field and the following ones are for the second stage.
    anchors: bytes = b""
    #: The page's own features, as 32-bit floats. Empty if its score is too low for the second stage.
    features: bytes = b""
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
    #: The probability of a homepage or, after the paper's filter alone, the number of keyword lists that it has.
    score: float
    #: After the first stage alone, always "uncertain".
    verdict: HomepageVerdict
    name: str | None = None
    affiliation: str | None = None
    orcid: str | None = None
    lists: tuple[str, ...] = ()
    #: The page's own evidence comes first.
    evidence: tuple[Evidence, ...] = ()
