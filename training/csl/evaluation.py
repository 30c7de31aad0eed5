"""Scores the parser on references whose styles and records no model has seen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from pubwatch.citations import Citation
from pubwatch.citations.names.splitting import split_names
from pubwatch.citations.parser.references import parse_references
from training.align import normalise
from training.csl.printer import Printer, Reference
from training.synthetic.dice import Dice
from training.synthetic.marked import visible_text

REFERENCES = 1500


def sample_references(printer: Printer, count: int) -> list[Reference]:
    dice, styles = Dice(0), list(printer.styles.values())
    return [printer.print(dice, dice.choice(dice.choice(styles)), dice.randint(1970, 2026)) for _ in range(count)]


def score_references(references: Sequence[Reference], *, misses: bool) -> dict[str, float]:
    """Return, for each field, the share that is right among the references that print it or are said to."""
    texts, marks = [visible_text(reference.html) for reference in references], defaultdict(list)
    for reference, text, citation in zip(references, texts, parse_references(texts), strict=True):
        for name, wanted, got in _comparisons(reference.fields, citation):
            if wanted or got:
                marks[name].append(wanted == got)
                if misses and wanted != got:
                    print(name, f"wanted {wanted!r}", f"got {got!r}", reference.fields["style"], text, sep="\t")
    return {"references": len(references)} | {name: fmean(values) for name, values in sorted(marks.items())}


def _comparisons(fields: dict[str, Any], citation: Citation) -> Iterator[tuple[str, object, object]]:
    for name in ("title", "year", "volume", "issue", "edition"):
        yield name, _words(fields.get(name)), _words(getattr(citation, name))
    for role, name in (("authors", "names"), ("editors", "editors"), ("translators", "translators")):
        got = [(normalise(each.given), normalise(each.surname)) for each in split_names(getattr(citation, role))]
        yield name, [(normalise(given), normalise(family)) for given, family in fields[role]], got


def _words(value: object) -> str:
    return " ".join(re.findall(r"\w+", str(value or "").casefold()))
