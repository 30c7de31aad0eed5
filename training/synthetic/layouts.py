"""Lays out the lines of items as lists, tables, paragraphs or cards."""

import re

from pubwatch.citations.parser.tagger import Tag
from training.synthetic.dice import Dice
from training.synthetic.marked import FIRST_MARKER, item, visible_text

TITLE_MARKER = chr(FIRST_MARKER + Tag.TITLE)
#: For each layout: its weight, what surrounds the list, and what surrounds an item.
LAYOUTS = {
    "list": (26, "<ul>{}</ul>", "<li>{}</li>"),
    "numbered": (12, "<ol>{}</ol>", "<li>{}</li>"),
    "spaced list": (3, "<ol>{}</ol>", "<li>{}<br><br></li>"),
    "list of paragraphs": (4, "<ul>{}</ul>", "<li><p>{}</p></li>"),
    "lists of one": (1.5, "{}", "<ul><li>{}</li></ul>"),
    "paragraphs": (20, "{}", "<p>{}</p>"),
    "double breaks": (7, "<div>{}</div>", "{}<br><br>"),
    "single breaks": (2, "<p>{}</p>", "{}<br>"),
    "definitions": (2, "<dl>{}</dl>", "{}"),
    "rows": (7, "<table>{}</table>", "<tr>{}</tr>"),
    "cells": (1.5, "<table>{}</table>", "<tr>{}</tr>"),
    "tables": (1, "{}", "<table><tr>{}</tr></table>"),
    "cards": (14, "<div>{}</div>", "{}"),
    "flat": (5, "{}", "{}"),
    "preformatted": (1.5, "<pre>{}</pre>", "{}\n"),
}
CLASSES = ("publication", "pub-item", "paper", "card", "item", "row", "entry", "col", "post", "media", "flex", "book")


class ListStyle:
    def __init__(self, dice: Dice, *, many_lines: bool, name: str = "") -> None:
        self.dice = dice
        weights = {name: layout[0] for name, layout in LAYOUTS.items()}
        self.name = name or dice.pick(
            weights | ({"single breaks": 0.6, "cells": 2.5} if many_lines else {"cards": 4, "cells": 0, "flat": 1})
        )
        self.title_tag = dice.of("div", "div", "p", "h2", "h3", "h3", "h4", "h5", "h5") if many_lines else "p"
        self.line_tag, self.has_classes = dice.of("div", "p"), dice.chance(0.5)
        self.has_blocks = self.name in ("cards", "flat") or (self.name in ("list", "rows") and dice.chance(0.2))
        self.has_sublist = self.name in ("list", "numbered") and dice.chance(0.1)
        self.card = dice.of(
            "<div class='{0}'>{{}}</div>", "<article>{{}}</article>", "<li><div class='{0}'>{{}}</div></li>"
        )
        self.card = self.card.format(dice.choice(CLASSES))
        self.spacer = dice.of("", "", "<p>&nbsp;</p>", "<hr>", "<br>")
        self.has_linked_headings = dice.chance(0.15)
        self.width, self.indent = dice.randint(60, 95), " " * dice.of(0, 0, 3, 4)
        self.is_sloppy = dice.chance(0.15)
        self.has_loose_title = self.name in ("paragraphs", "cards") and many_lines and dice.chance(0.2)

    def item(self, lines: list[str], side: str, *, is_paper: bool) -> str:
        """Return one item's HTML. `side` stands before the lines: a number, a picture or a badge."""
        mark = item if is_paper else str
        if self.name == "definitions":
            html = mark(f"<dt>{lines[0]}</dt>" + (f"<dd>{self._body(lines[1:])}</dd>" if lines[1:] else ""))
        elif self.name == "preformatted":
            html = mark("\n".join(map(self._hard_wrap, lines)))
        elif self.name == "cells":
            html = mark("".join(f"<td>{line}</td>" for line in lines))
        elif self.name in ("rows", "tables"):
            html = f"<td>{side}</td><td>{mark(self._body(lines))}</td>"
        elif self.name == "cards":
            body = mark(self._body(lines))
            html = self.card.format(f"<div>{side}</div><div>{body}</div>" if side else body)
        else:
            html = mark(self._body(lines)) + (self.spacer if self.name == "flat" else "")
        html = LAYOUTS[self.name][2].format(html)
        if self.is_sloppy and self.name in ("paragraphs", "double breaks", "flat") and self.dice.chance(0.2):
            html = self.dice.of(f"<div>{html}</div>", html + "<br>", html + "<p></p>")
        return html

    def block(self, items: list[str]) -> str:
        if self.name == "cells" and self.has_classes:
            items = ["<tr><th>Title</th><th>Authors</th><th>Venue</th><th>Date</th><th>Links</th></tr>", *items]
        return LAYOUTS[self.name][1].format("\n".join(items))

    def _hard_wrap(self, line: str) -> str:
        html, column = "", 0
        for word in re.findall(r"(?:<[^>]*>|[^ <])+", line):
            length = len(visible_text(word)) + 1
            is_full = column > 0 and column + length > self.width
            html += ("\n" + self.indent if is_full else " " * bool(html)) + word
            column = length if is_full else column + length
        return html

    def _body(self, lines: list[str]) -> str:
        if self.has_sublist and len(lines) > 1:
            return lines[0] + "<ul>" + "".join(f"<li>{line}</li>" for line in lines[1:]) + "</ul>"
        if self.has_loose_title:
            return f"{self._line(lines[0])}<div>{'<br>'.join(lines[1:])}</div>"
        if not self.has_blocks:
            return "<br>".join(lines)
        return "".join(map(self._line, lines))

    def _line(self, line: str) -> str:
        is_title = TITLE_MARKER in line
        tag = self.title_tag if is_title else self.line_tag
        name = "title" if is_title else "authors" if chr(FIRST_MARKER + Tag.NAME) in line else "meta"
        if self.has_linked_headings and line.startswith("<a") and not is_title:
            tag = self.title_tag
        return f'<{tag} class="{name}">{line}</{tag}>' if self.has_classes else f"<{tag}>{line}</{tag}>"
