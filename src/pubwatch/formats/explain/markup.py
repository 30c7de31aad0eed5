"""HTML in which text stays text: a plain string is always escaped, and only `element` makes markup."""

from html import escape

LINKABLE = ("http://", "https://")


class Html(str):
    """Markup that is safe as it stands."""


def element(tag: str, *children: object, **attributes: str) -> Html:
    """`tag` may name classes, as in "li.item.dropped". A child that is None is left out."""
    name, *classes = tag.split(".")
    named = attributes | ({"class": " ".join(classes)} if classes else {})
    opening = "".join([name, *(f' {attribute}="{escape(value)}"' for attribute, value in named.items())])
    return Html(f"<{opening}>{joined(*children)}</{name}>")


def joined(*children: object) -> Html:
    shown = (child for child in children if child is not None)
    return Html("".join(child if isinstance(child, Html) else escape(str(child)) for child in shown))


def link(url: str) -> Html:
    """Anything but a web address, such as "javascript:...", is only shown."""
    return element("a", url, href=url, rel="noreferrer") if url.lower().startswith(LINKABLE) else joined(url)
