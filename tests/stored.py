"""Sites, citations and events, stored directly as a check would store them."""

from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.codec import to_json
from pubwatch.comparison.findings import SiteLists
from pubwatch.scan.snapshot import Snapshot
from pubwatch.service import models
from pubwatch.service.accounts import tokens
from pubwatch.service.catalogue.publications import create_publications
from pubwatch.service.catalogue.update import SiteUpdate, update_catalogue
from pubwatch.service.delivery import Channels, outbox
from pubwatch.service.folder import entries, sync
from pubwatch.settings import Settings


def paper(title, year, confidence=0.9):
    text = f"M. Li. {title}. Marine Geology, {year}."
    return Citation(
        title=title, authors=("M. Li",), year=year, venue="Marine Geology", text=text, confidence=confidence
    )


TIDES, DUNES = paper("Tidal mixing in shallow estuaries", 2021), paper("How dunes recover after storms", 2019)
NOTE = paper("Slides are available on request", 2022, confidence=0.05)


def site_of(*followers, name=""):
    """A site that is never due, so nothing fetches it."""
    host = f"site{models.Site.objects.count()}.example"
    site = models.Site.objects.create(
        url=f"https://{host}/", host=host, has_baseline=True, due_at=timezone.now().replace(year=2999, day=1)
    )
    for user in followers:
        user.subscriptions.create(site=site, url=site.url, researcher=name)
    return site


def add(site, citation, kind=None, *, publication=None, **fields):
    """List a citation on the site, with an event of that kind, if one is given."""
    publication, now, data = publication or create_publications([citation])[0], timezone.now(), to_json(citation)
    row = site.citations.create(publication=publication, data=data, first_seen=now, **fields)
    events = [site.events.create(kind=kind, at=now, publication=publication, data=data)] if kind else []
    sync.update_followers({site.id: [publication.id]})
    outbox.add(site, events, Channels(Settings.from_environment()))
    return row


def store_pages(site, pages, earlier=None):
    """Store a check that found these pages, and return its events. Without the lists' `earlier` text, none is news."""
    [events] = update_catalogue([SiteUpdate(site, SiteLists.from_snapshot(Snapshot(pages), earlier))], timezone.now())
    return events


def count_listed(site):
    return len(set(site.citations.filter(listed=True, is_set_aside=False).values_list("publication")))


def titles(user, shown="all", **filters):
    return [entry.citation.title for entry in entries.iter_entries(entries.select(user, shown, **filters))]


def api_events(client, user, after=0):
    headers = {"authorization": f"Bearer {tokens.create(user, 'api')[1]}"}
    events = client.get(f"/api/v1/events?after={after}", headers=headers).json()["events"]
    return [(event["event"], event["publication"]["id"]) for event in events]


def list_entries(user):
    """Return the whole folder, the last found first."""
    return list(entries.iter_entries(entries.last_found_first(entries.select(user))))
