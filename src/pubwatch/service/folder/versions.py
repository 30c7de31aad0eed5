"""The versions of a paper: its citations on the sites that a user follows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from pubwatch.citations import Citation
from pubwatch.lists.owner import parse_person_name
from pubwatch.service import models


class Version(NamedTuple):
    row: models.Citation
    subscription: models.Subscription
    #: The user has parted it from the publication that pubwatch takes it for.
    is_parted: bool
    #: What the indexes have answered about its publication.
    completion: models.Completion | None

    @property
    def citation(self) -> Citation:
        return self.add_owner(self.row.printed)

    def add_owner(self, citation: Citation) -> Citation:
        """Take the user's name for the site as the omitted author, if it is a person's and the page names nobody."""
        name = self.subscription.researcher
        if not (name and citation.omits_owner) or citation.owner or self.row.is_on_shared_page:
            return citation
        return replace(citation, owner=parse_person_name(name))


def load(user_id: int, publications: Collection[UUID]) -> dict[UUID, list[Version]]:
    """Return each publication's versions, earliest first, except on excluded pages and in other people's lists.

    A version that the user has parted from one of them is included, under its own publication.
    """
    partings = models.Parting.objects.filter(user=user_id)
    parted = dict(partings.values_list("citation", "publication"))
    wanted = set(publications)
    joined = [citation for citation, publication in parted.items() if publication in wanted]
    citations = models.Citation.objects.filter(Q(publication__in=wanted) | Q(id__in=joined), is_set_aside=False)
    rows = list(citations.order_by("first_seen", "id"))
    followed = models.Subscription.objects.filter(user=user_id, site__in={row.site_id for row in rows})
    by_site, found = {each.site_id: each for each in followed}, defaultdict(list)
    completions = {each.publication_id: each for each in models.Completion.objects.filter(publication__in=wanted)}
    for row in rows:
        if (subscription := by_site.get(row.site_id)) and not subscription.excludes(row.data.get("source")):
            publication = parted.get(row.id, row.publication_id)
            found[publication].append(Version(row, subscription, row.id in parted, completions.get(publication)))
    return dict(found)


def list_completions(seen: Iterable[Version]) -> list[models.Completion]:
    """Return the indexes' answers about these versions. A paper that the user has merged may have several."""
    return list(dict.fromkeys(each.completion for each in seen if each.completion))


def collect(by_publication: Mapping[UUID, Sequence[Version]], publications: Iterable[UUID]) -> list[Version]:
    """Return the versions of several publications, earliest first."""
    found = (version for publication in publications for version in by_publication.get(publication, ()))
    return sorted(found, key=lambda version: (version.row.first_seen, version.row.id))
