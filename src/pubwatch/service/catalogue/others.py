"""Sets aside the stored citations that have proved to be other people's papers."""

from uuid import UUID

from pubwatch.comparison.findings import SiteLists
from pubwatch.service import models
from pubwatch.service.folder import sync


def mark_pages(site: models.Site, lists: SiteLists) -> list[UUID]:
    """Update what the site's citations say of their pages, and return the publications of those that changed.

    A citation that is set aside comes back if its page is taken for the site's own list again.
    """
    own = {citation.text for citation in lists.citations}
    changed = []
    for row in site.citations.all():
        source, text = row.data.get("source"), row.data.get("text")
        is_other = (source, text) in lists.others or row.is_set_aside
        marks = is_other and text not in own, lists.is_shared.get(source, row.is_on_shared_page)
        if marks != (row.is_set_aside, row.is_on_shared_page):
            row.is_set_aside, row.is_on_shared_page = marks
            changed.append(row)
    if any(row.is_set_aside for row in changed):
        for subscription in site.subscriptions.all():
            sync.keep_starred(subscription)
    models.Citation.objects.bulk_update(changed, ["is_set_aside", "is_on_shared_page"], batch_size=200)
    return [row.publication_id for row in changed]
