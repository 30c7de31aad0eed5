"""Sets aside the stored citations that have proved to be other people's papers."""

from collections.abc import Sequence
from uuid import UUID

from pubwatch.scan import PageState
from pubwatch.service import models
from pubwatch.service.folder import sync


def mark_pages(site: models.Site, pages: Sequence[PageState]) -> list[UUID]:
    """Update what the site's citations say of their pages, and return the publications of those that changed.

    A citation that is set aside comes back if its page is taken for the site's own list again.
    """
    by_url = {page.url: page for page in pages}
    others = {(page.url, citation.text) for page in pages for citation in page.others}
    own = {citation.text for page in pages for citation in page.verdict.citations}
    changed = []
    for row in site.citations.all():
        source, text = row.data.get("source"), row.data.get("text")
        page = by_url.get(source)
        is_other = (source, text) in others or row.is_set_aside
        marks = is_other and text not in own, page.extraction.is_shared if page else row.is_on_shared_page
        if marks != (row.is_set_aside, row.is_on_shared_page):
            row.is_set_aside, row.is_on_shared_page = marks
            changed.append(row)
    if any(row.is_set_aside for row in changed):
        for subscription in site.subscriptions.all():
            sync.keep_starred(subscription)
    models.Citation.objects.bulk_update(changed, ["is_set_aside", "is_on_shared_page"], batch_size=200)
    return [row.publication_id for row in changed]
