"""The report as one file, which runs no script and loads nothing."""

from collections.abc import Sequence
from importlib.resources import files

from pubwatch.formats.explain.items import COLOURS
from pubwatch.formats.explain.markup import Html, element

HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="pubwatch extract --explain">
"""
SETTINGS = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
"""
TITLE = "What pubwatch read"


def report(explanations: Sequence[Html]) -> str:
    style = Html((files(__package__) / "style.css").read_text("utf-8"))
    legend = element("p.legend", *(element(f"mark.{colour}", colour) for colour in COLOURS))
    body = element("body", element("nav", element("h1", TITLE), legend), element("main", *explanations))
    return f"{HEAD}{SETTINGS}{element('title', TITLE)}\n{element('style', style)}\n{body}\n</html>\n"


def is_report(content: bytes) -> bool:
    return content.splitlines()[:4] == HEAD.encode().splitlines()
