"""The filters that every template has."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html

register = template.Library()


@register.filter
def web_link(url: str | None) -> str:
    """An address from a page or a user, fit for an href: empty unless it is http or https."""
    return url if url and url.lower().startswith(("http://", "https://")) else ""


@register.filter
def number(value: int) -> str:
    return f"{value:,}"


@register.filter
def counted(value: int, noun: str) -> str:
    """As in "1 paper" and "1,200 papers"."""
    return f"{value:,} {noun}{'' if value == 1 else 's'}"


@register.filter
def when(moment: datetime) -> str:
    """As in "today 03:00", "tomorrow 03:00" and "4 Nov 2025"."""
    local, today = timezone.localtime(moment), timezone.localdate()
    near = {today + timedelta(days): word for days, word in enumerate(("yesterday", "today", "tomorrow"), -1)}
    text = f"{near[local.date()]} {local:%H:%M}" if local.date() in near else f"{local.day} {local:%b %Y}"
    return format_html('<time datetime="{}">{}</time>', local.isoformat(timespec="minutes"), text)
