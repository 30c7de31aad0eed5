"""What a report cannot see: sites that give no papers or stale ones, and people who are not followed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, Q

from pubwatch.service import models
from pubwatch.service.display_text import pluralize
from pubwatch.service.reports.scope import Scope
from pubwatch.service.sites import health
from pubwatch.text.search import fold

MEMBER_STATES = {"found": "not followed yet", "uncertain": "uncertain", "unfollowable": "cannot be followed"}
MEMBER_REASONS = {
    "found": "The directory lists them, but they are not followed.",
    "uncertain": "It is not certain that this is a researcher's page.",
}


class Gap(NamedTuple):
    name: str
    url: str
    state: str
    reason: str
    #: The id of the researcher whom it concerns, if there is one.
    person: int | None


def find_site_gaps(scope: Scope) -> list[Gap]:
    """Return the sites of the tags, and of their researchers, that cannot be relied on."""
    followed = scope.user.subscriptions.select_related("site").in_bulk()
    chosen = {id_ for id_, each in followed.items() if id_ in scope.sites or each.person_id in scope.researchers}
    papers, gaps = health.paper_counts(chosen), []
    for summary in (each for each in health.summarize_sites(scope.user) if each.id in chosen):
        site = followed[summary.id]
        if problem := _find_problem(site, summary, papers.get(site.id, 0)):
            gaps.append(Gap(site.name, site.current_url, *problem, site.person_id))
    return sorted(gaps, key=lambda gap: fold(gap.name))


def _find_problem(
    subscription: models.Subscription, summary: health.SiteSummary, papers: int
) -> tuple[str, str] | None:
    if summary.state == "paused":
        return summary.state, "It is not being checked, so newer papers may be missing."
    if summary.state in ("failing", "main list lost"):
        trouble = subscription.trouble or "A page that is marked as one of its lists cannot be read."
        return summary.state, trouble + (" Newer papers may be missing." if papers else "")
    if summary.state == "no list found" and papers:
        return summary.state, "Its papers were found earlier, so newer ones may be missing."
    if summary.state != "ok" or not papers:
        state = "no papers" if summary.state == "ok" else summary.state
        return state, health.why_no_papers(subscription, summary.lists)
    if unread := subscription.site.unread:
        return "partly read", f"{pluralize(len(unread), 'page')} could not be fetched, such as {unread[0]}"
    return None


def find_member_gaps(scope: Scope) -> list[Gap]:
    """Return the people in the departments' directories who are not followed, unless the user has rejected them."""
    members = models.Member.objects.filter(department__in=scope.departments, left_at=None, status__in=MEMBER_STATES)
    gaps = (
        Gap(
            each.name or each.url,
            each.url,
            MEMBER_STATES[each.status],
            each.reason or MEMBER_REASONS.get(each.status, ""),
            each.person_id,
        )
        for each in members.order_by("id")
    )
    return sorted(dict.fromkeys(gaps), key=lambda gap: fold(gap.name))


def find_other_sources(scope: Scope, gaps: Iterable[Gap]) -> dict[int, str]:
    """Say where the papers are of each researcher who has a gap or no site of their own, by their id."""
    followed = scope.user.subscriptions.select_related("site").in_bulk()
    owners = {each.person_id for each in followed.values()}
    people = {gap.person for gap in gaps if gap.person} | (scope.researchers.keys() - owners)
    is_shown = Q(entry__is_present=True, entry__is_hidden=False, entry__is_doubtful=False)
    credits = models.Credit.objects.filter(is_shown, researcher__in=people, state=models.Credit.State.CREDITED)
    counts = credits.values_list("researcher", "entry__listings__subscription").annotate(Count("id"))
    sources: defaultdict[int, list[models.Subscription]] = defaultdict(list)
    for person, id_, _ in sorted(counts, key=lambda row: (-row[2], row[1] or 0)):
        if (listed_on := followed.get(id_)) and (site := followed[listed_on.part_of_id or id_]).person_id != person:
            sources[person].append(site)
    return {person: _name_source(sites) for person, sites in sources.items()}


def _name_source(sites: list[models.Subscription]) -> str:
    shared = [each for each in sites if each.person_id is None]
    return f"the shared list of {shared[0].name}" if shared else "colleagues' lists"
