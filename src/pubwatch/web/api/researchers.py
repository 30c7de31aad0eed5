"""The researchers whom a user follows, and the user's answers about their papers."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from pubwatch.service import models
from pubwatch.service.researchers import credits, editing, overview, queries
from pubwatch.web.api.bodies import NO_NULL, Body, Limit, Offset
from pubwatch.web.api.errors import responses
from pubwatch.web.api.records import Id
from pubwatch.web.ownership import current_user, own_entry, own_researcher

router = Router(tags=["Researchers"])
MAX_PAPERS = 500


class Researcher(BaseModel):
    """A person whom you follow."""

    id: int
    name: str
    variants: list[str] = Field(description="Other forms of the name, which are always taken for them.")
    orcid: str | None
    sites: list[str] = Field(description="Their own sites, as you added them.")
    papers: int = Field(description="How many papers of your folder are credited to them.")
    waiting: int = Field(description="How many more wait for you to claim or reject them.")


class WaitingPaper(BaseModel):
    """A paper that may be a researcher's."""

    id: Id
    key: str
    title: str | None
    author: str = Field(description="The printed name that may be theirs.")


class ResearcherInFull(Researcher):
    """A person, with the papers that may be theirs."""

    waiting_papers: list[WaitingPaper] = Field(description=f"The first {MAX_PAPERS}.")


class Researchers(BaseModel):
    count: int = Field(description="How many there are on all pages.")
    researchers: list[Researcher]


class WantedResearchers(BaseModel):
    tag: str = Field("", pattern=NO_NULL, description="Only those with a site or a department that has this tag.")
    limit: Limit = 50
    offset: Offset = 0


class ResearcherChanges(Body):
    name: str | None = None
    variants: list[str] | None = Field(None, description="They replace those that it has.", examples=[["Mei Okoro"]])
    orcid: str | None = Field(None, description="An empty text removes it.")
    claim: list[str] = Field([], max_length=MAX_PAPERS, description="The ids or keys of papers that are theirs.")
    reject: list[str] = Field([], max_length=MAX_PAPERS, description="Those of papers that are not.")
    forget: list[str] = Field([], max_length=MAX_PAPERS, description="Those whose claim or rejection is undone.")


@router.get("/researchers", response=responses(200, Researchers), summary="List researchers", url_name="researchers")
def list_researchers(request: HttpRequest, wanted: Annotated[WantedResearchers, Query(...)]) -> object:
    """By name."""
    found = queries.list_researchers(current_user(request), [wanted.tag] if wanted.tag else ())
    page = overview.summarize(found[wanted.offset : wanted.offset + wanted.limit])
    return {"count": len(found), "researchers": [each.json for each in page]}


@router.get(
    "/researchers/{id}",
    response=responses(200, ResearcherInFull, 404),
    summary="Get a researcher",
    url_name="researcher",
)
def get_researcher(request: HttpRequest, id: int) -> object:
    """One researcher, and the papers that wait for you to claim or reject them."""
    return _record(own_researcher(current_user(request), id))


@router.patch(
    "/researchers/{id}",
    response=responses(200, ResearcherInFull, 404, 422),
    summary="Change a researcher",
    url_name="researcher",
)
def change_researcher(request: HttpRequest, id: int, changes: ResearcherChanges) -> object:
    """Change their names, or answer for papers. What is left out stays as it is."""
    user = current_user(request)
    researcher = own_researcher(user, id)
    given = {None: changes.forget, False: changes.reject, True: changes.claim}
    answers = {answer: list({own_entry(user, each) for each in keys}) for answer, keys in given.items()}
    if (changes.name, changes.variants, changes.orcid) != (None, None, None):
        editing.edit(researcher, name=changes.name, variants=changes.variants, orcid=changes.orcid)
    researcher = own_researcher(user, id)  # the new name may have merged them with another
    for answer, rows in answers.items():
        credits.decide_all(rows, researcher, answer)
    return _record(researcher)


def _record(researcher: models.Researcher) -> dict[str, object]:
    claims = overview.list_claims(researcher, models.Credit.State.WAITING, MAX_PAPERS)
    return overview.summarize([researcher])[0].json | {"waiting_papers": [claim.json for claim in claims]}
