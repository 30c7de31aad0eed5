"""Template filters."""

from datetime import datetime, timedelta
from urllib.parse import quote

from django import template
from django.utils import timezone
from django.utils.html import format_html

from pubwatch.citations import Citation
from pubwatch.service.display_text import format_authors, format_venue, pluralize

register = template.Library()
register.filter("counted", pluralize)
register.filter("byline", format_authors)
register.filter("venue", format_venue)


@register.filter
def web_link(url: str | None) -> str:
    """Return an untrusted URL if it is http or https, and so safe in an href. Otherwise return ""."""
    return url if url and url.lower().startswith(("http://", "https://")) else ""


@register.filter
def number(value: int) -> str:
    return f"{value:,}"


@register.filter
def when(moment: datetime) -> str:
    """Format a time, as in "today 03:00", "tomorrow 03:00" and "4 Nov 2025"."""
    local, today = timezone.localtime(moment), timezone.localdate()
    near = {today + timedelta(days): word for days, word in enumerate(("yesterday", "today", "tomorrow"), -1)}
    text = f"{near[local.date()]} {local:%H:%M}" if local.date() in near else f"{local.day} {local:%b %Y}"
    return format_html('<time datetime="{}">{}</time>', local.isoformat(timespec="minutes"), text)


@register.filter
def day(moment: datetime) -> str:
    """Format a date, as in "today" and "on 4 November 2025"."""
    date = timezone.localdate(moment)
    return {0: "today", 1: "yesterday"}.get((timezone.localdate() - date).days, f"on {date.day} {date:%B %Y}")


@register.filter
def best_link(citation: Citation) -> str:
    """Return the URL that a paper's title links to."""
    doi = citation.doi and f"https://doi.org/{quote(citation.doi)}"
    arxiv = citation.arxiv and f"https://arxiv.org/abs/{quote(citation.arxiv)}"
    return next(filter(None, map(web_link, (citation.url, doi, arxiv, citation.pdf_url, citation.source))), "")
