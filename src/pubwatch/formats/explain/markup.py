"""Build HTML safely: plain strings are always escaped, and only `element` creates markup."""

from html import escape

LINKABLE = ("http://", "https://")
#: A longer address is shortened in a link's text. Nobody would type it from paper.
MAX_LINK_TEXT = 120


class Html(str):
    """Markup that needs no further escaping."""


def element(tag: str, *children: object, **attributes: str) -> Html:
    """Build an element. `tag` may include classes, as in "li.item.dropped". Children that are None are skipped."""
    name, *classes = tag.split(".")
    named = attributes | ({"class": " ".join(classes)} if classes else {})
    opening = "".join([name, *(f' {attribute}="{escape(value)}"' for attribute, value in named.items())])
    return Html(f"<{opening}>{join_html(*children)}</{name}>")


def join_html(*children: object) -> Html:
    shown = (child for child in children if child is not None)
    return Html("".join(child if isinstance(child, Html) else escape(str(child)) for child in shown))


def link(url: str) -> Html:
    """Return a link for a web address. Anything else, such as "javascript:...", is shown as text."""
    if not url.lower().startswith(LINKABLE):
        return join_html(url)
    text = url if len(url) <= MAX_LINK_TEXT else url[: MAX_LINK_TEXT // 2] + "…"
    return element("a", text, href=url, rel="noreferrer")
