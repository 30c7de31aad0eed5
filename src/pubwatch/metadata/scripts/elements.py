"""Turns the calls that JSX and Vue templates compile to into the HTML that they would draw."""

import re
from collections.abc import Sequence
from html import escape

TAG = re.compile(
    "a|article|b|blockquote|br|button|cite|d[dlt]|details|div|em|font|footer|h[1-6]|header|hr|i|li|main|nav|[ou]l|p"
    "|section|small|span|strong|su[bp]|summary|t(?:able|body|head|[dhr])|u"
)
ATTRIBUTES = {"href": "href", "to": "href", "class": "class", "className": "class", "staticClass": "class"}
MAX_NESTED_LISTS = 3


class Element(str):
    """HTML that was built from calls. Unlike other text, it is not escaped inside another element."""

    __slots__ = ()


def render_element(arguments: Sequence[object]) -> Element | None:
    """Render `f("li", {children})` or `f("li", props, ...children)`. Return None for any other call."""
    if not arguments:
        return None
    first, *rest = arguments
    props = rest.pop(0) if rest and (rest[0] is None or isinstance(rest[0], dict)) else None
    props = props if isinstance(props, dict) else {}
    if isinstance(first, str) and TAG.fullmatch(first):
        tag = first
    elif first is None and "children" in props and "title" not in props:  # a component, such as a link or a card
        tag = "a" if "href" in props else "span" if props.get("component") == "span" else "div"
    else:
        return None
    attributes = props["attrs"] if isinstance(props.get("attrs"), dict) else props
    written = "".join(
        f' {name}="{escape(value)}"'
        for key, name in ATTRIBUTES.items()
        if isinstance(value := attributes.get(key), str)
    )
    content = _render_children(props.get("children", rest))
    return Element("<br>" if tag == "br" else f"<{tag}{written}>{content}</{tag}>")


def _render_children(value: object, depth: int = 0) -> str:
    if isinstance(value, list) and depth < MAX_NESTED_LISTS:
        return "".join(_render_children(child, depth + 1) for child in value)
    return value if isinstance(value, Element) else escape(value, quote=False) if isinstance(value, str) else ""
