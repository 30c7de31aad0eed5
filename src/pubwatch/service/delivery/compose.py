"""Write the subject, text and HTML of a digest. Text from pages is escaped in the HTML."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from django.template import Context, Engine

from pubwatch.citations import Citation
from pubwatch.service.accounts.keyword_syntax import format_keywords
from pubwatch.service.delivery import links
from pubwatch.service.delivery.message import Message
from pubwatch.service.display_text import describe_waiting, format_authors, format_venue, pluralize, printable_line
from pubwatch.service.folder.events import PaperEvent
from pubwatch.service.models import News, Subscription, User
from pubwatch.settings import Settings

TEMPLATES = Engine(dirs=[str(Path(__file__).with_name("templates"))])
MAX_SUBJECT_LENGTH = 120


@dataclass(frozen=True, slots=True)
class DigestPaper:
    title: str
    authors: str
    #: The venue, the year and the status.
    where: str
    pdf: str
    #: The paper's own page, or else the list that it is on.
    link: str
    is_update: bool


@dataclass(frozen=True, slots=True)
class DigestSection:
    """The part of a digest about one site."""

    name: str
    url: str
    papers: Sequence[DigestPaper] = ()
    remark: str = ""


def digest_message(
    news: Sequence[News],
    events: Mapping[int, PaperEvent],
    doubtful: int,
    subscriptions: Mapping[int, Subscription],
    user: User,
    channel: str,
    settings: Settings,
) -> Message:
    """Write a digest. `events` has the papers by event id, and `doubtful` counts the items that wait for the user."""
    by_site = _papers_by_site(news, events)
    sites = [_section(subscriptions[site], papers=papers) for site, papers in by_site.items()]
    sites.sort(key=lambda section: section.name.casefold())
    failing = [
        _section(subscriptions[each.event.site_id], remark=_describe_failure(each, settings))
        for each in news
        if each.kind == News.Kind.FAILING
    ]
    recovered = [_section(subscriptions[each.event.site_id]) for each in news if each.kind == News.Kind.RECOVERED]
    older = Counter(each.event.site_id for each in news if each.kind == News.Kind.OLDER)
    network = {each.kind: each for each in news if each.kind in (News.Kind.OFFLINE, News.Kind.ONLINE)}
    papers = [paper for section in sites for paper in section.papers]
    new = [paper for paper in papers if not paper.is_update]
    parts = [
        new and pluralize(len(new), "new paper"),
        len(papers) > len(new) and f"{pluralize(len(papers) - len(new), 'paper')} now published",
        failing and f"{pluralize(len(failing), 'site')} failing",
        recovered and f"{pluralize(len(recovered), 'site')} recovered",
        News.Kind.OFFLINE in network and "None of your sites can be read",
        News.Kind.ONLINE in network and "checks work again",
    ]
    headline = ", ".join(part for part in parts if isinstance(part, str)) or describe_waiting(doubtful)
    headline = headline[0].upper() + headline[1:]
    return _render(
        _subject(headline, sites, is_only_papers=bool(sites) and not (failing or recovered or network)),
        headline=headline,
        sites=sites,
        failing=failing,
        recovered=recovered,
        older=[_section(subscriptions[site], remark=pluralize(count, "older paper")) for site, count in older.items()],
        offline=_describe_failure(outage, settings) if (outage := network.get(News.Kind.OFFLINE)) else "",
        online=News.Kind.ONLINE in network,
        doubtful=describe_waiting(doubtful) if doubtful else "",
        user=user.username,
        base_url=settings.base_url,
        unsubscribe=links.unsubscribe_url(user, channel, settings),
        keywords=printable_line(format_keywords(user.keywords)),
    )


def trial_message() -> Message:
    headline = "A test from pubwatch"
    return _render(headline, headline=headline, is_trial=True)


def _papers_by_site(news: Sequence[News], events: Mapping[int, PaperEvent]) -> dict[int, list[DigestPaper]]:
    """Group papers by site. One that is both new and published is shown once, as new, with its latest citation."""
    about_papers = [(each, events[each.event_id]) for each in news if each.kind in (News.Kind.NEW, News.Kind.PUBLISHED)]
    latest = {paper.row.id: paper.citation for _, paper in about_papers}
    by_site = defaultdict(list)
    for each, paper in about_papers:
        if citation := latest.pop(paper.row.id, None):
            by_site[each.event.site_id].append(_format_paper(citation, is_update=each.kind == News.Kind.PUBLISHED))
    return by_site


def _format_paper(citation: Citation, *, is_update: bool) -> DigestPaper:
    doi = citation.doi and f"https://doi.org/{quote(citation.doi)}"
    arxiv = citation.arxiv and f"https://arxiv.org/abs/{citation.arxiv}"
    return DigestPaper(
        title=printable_line(citation.title or ""),
        authors=printable_line(format_authors(citation)),
        where=printable_line(format_venue(citation)),
        pdf=_web_link(citation.pdf_url),
        link=_web_link(doi, citation.url, arxiv, citation.source),
        is_update=is_update,
    )


def _section(subscription: Subscription, *, papers: Sequence[DigestPaper] = (), remark: str = "") -> DigestSection:
    url = _web_link(subscription.site.url)
    return DigestSection(
        printable_line(subscription.researcher) or url.partition("://")[2].rstrip("/"), url, papers, remark
    )


def _describe_failure(news: News, settings: Settings) -> str:
    day = news.event.at.astimezone(settings.time_zone)
    return printable_line(f"Since {day.day} {day:%B %Y}: {news.event.site.trouble or news.event.detail}")


def _subject(headline: str, sites: Sequence[DigestSection], *, is_only_papers: bool) -> str:
    subject = headline
    if is_only_papers and len(sites) == 1 and len(sites[0].papers) == 1:
        subject = f"{'Now published' if sites[0].papers[0].is_update else 'New paper'}: {sites[0].papers[0].title}"
    elif is_only_papers:
        subject += f" from {sites[0].name if len(sites) == 1 else pluralize(len(sites), 'site')}"
    return subject if len(subject) <= MAX_SUBJECT_LENGTH else f"{subject[: MAX_SUBJECT_LENGTH - 1].rstrip()}…"


def _render(subject: str, **values: object) -> Message:
    text = TEMPLATES.get_template("digest.txt").render(Context(values, autoescape=False))
    return Message(subject, text.strip() + "\n", TEMPLATES.get_template("digest.html").render(Context(values)))


def _web_link(*urls: str | None) -> str:
    """Return the first http or https URL. Other schemes could run code in a browser."""
    return next(
        (printable_line(url).replace(" ", "%20") for url in urls if url and url.startswith(("http://", "https://"))), ""
    )
