"""Finds an item's editors and translators, from its tags and from words such as "eds." and "translated by"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pubwatch.citations.names import parse_authors
from pubwatch.citations.parser.printed_names import (
    NAME_TAGS,
    SPACED_DASH,
    TITLE_TAGS,
    clean_name,
    end_of_names,
    is_conjunction,
    is_foreign_conjunction,
    keyword_spans,
)
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.text import words

ROLES = frozenset({"editors", "translators"})
#: What comes before the "ed." of an edition: "2nd ed.", "2. Aufl.", "rev. ed.".
BEFORE_EDITION = re.compile(r"(?i)(?:\d\w{0,3}|\b(?:rev|revised|\w+(?:st|nd|rd|th)))\.? $")
LEGAL_ENDING = re.compile(r"\., (?:[^()]{0,15} )?\d{4}\)")  # "(P. Hale trans., 1975)"
SEPARATORS = re.compile(rf"[/・()\[\]（）]|{SPACED_DASH.pattern}")
BRACKETED_INITIALS = re.compile(r"(?<=\w) \(((?:[^\W\d_a-z]\.[ -]?){1,4})(?:\)|$)")  # "Hale (P. J.)"
#: A name that ends in its initials, with what follows it: "Hale PJ," and "Hale P. &".
TRAILING_INITIALS = re.compile(r"(?:[^\W\d][\w'’-]+ ){1,3}(?:[A-Z]\.?){1,3}(?:,| &| and) ")
PAGE_AFTER_NAMES = re.compile(r"\d+ ?[-–]")  # after the letter of "S23–S34"
LEADING_WORD = re.compile(
    r"^\W*(?:[Ii]n|[Ee]n|[Dd]ans|by|par|por|von|v\.)(?![\w'’-])\W*(?=\w+\.? ?\w|\w+, \w)|^\w+ ?: "
)
#: The most tokens between an opening bracket or "In" and the word that gives the role of the names between them.
MAX_CREDIT_TOKENS = 40
IMPRINT_TAGS = (Tag.PUBLISHER, Tag.PLACE, Tag.VENUE_START, Tag.VENUE)


class Credits(NamedTuple):
    editors: tuple[str, ...] = ()
    translators: tuple[str, ...] = ()
    #: The first token that credits editors, even if it names none, as in "(ed.)".
    editors_start: int | None = None
    #: An editor is not named: "(ed.)", "(edited with X)".
    omits_editor: bool = False


def retag_credits(item: TaggedItem) -> None:
    """Tag as EDITOR each word for a role, with the names that it applies to."""
    keywords = keyword_spans(item, ROLES)
    for keyword, kinds in keywords:
        text = item.text(keyword)
        is_first_name = text == "Ed" and item.gap(keyword.stop) == " "
        if is_first_name or (text.isupper() and not item.gap(keyword.start).endswith("(")):
            continue
        if (
            text.lower() in ("ed", "éd")
            and BEFORE_EDITION.search(item.before(keyword.start, 12))
            and item.best[keyword.start - 1] not in (*NAME_TAGS, Tag.EDITOR)
        ):
            continue
        before, after = _names_before(item, keyword), _names_after(item, keyword, kinds)
        follows_names = (
            before and item.best[before[-1]] in (*NAME_TAGS, Tag.EDITOR) and "(" not in item.gap(before.stop)
        )
        names = after if after and (len(keyword) > 1 or not follows_names) else before
        if names:
            item.retag(credit := range(min(names.start, keyword.start), max(names.stop, keyword.stop)), Tag.EDITOR)
            if len(keywords) == 1:
                _trim_credit(item, credit, keyword)
        elif not keyword.start and item.gap(0).rstrip().endswith((",", "(")):  # "———, eds."
            item.retag(keyword, Tag.EDITOR)


def take_credits(item: TaggedItem) -> Credits:
    if Tag.EDITOR not in item.best:
        return Credits()
    found: dict[str, list[str]] = {role: [] for role in ROLES}
    start, omits_editor = None, False
    runs = _join_runs(item, item.runs_of(Tag.EDITOR))
    for span in runs:
        text = _credit_text(item, span)
        matches = [match for match in words.find_matches("name", text) if _is_role_word(text, *match)]
        if not matches and span != max(runs, key=len):
            continue
        roles: set[str] = set()
        for kinds, piece in _pieces(text, matches):
            names = _divide(piece)
            roles |= kinds & ROLES
            for role in kinds & ROLES:
                found[role] += names
        item.claim("editors" if "editors" in roles else "translators", span)
        if "editors" in roles and start is None:
            start = span.start
            omits_editor = not found["editors"] or not _with_words().isdisjoint(item.words[span.start : span.stop])
    editors, translators = (tuple(dict.fromkeys(found[role])) for role in ("editors", "translators"))
    return Credits(editors, translators, start, omits_editor)


def _credit_text(item: TaggedItem, span: range) -> str:
    """Return a credit's text, with a semicolon for an "and" of a language that has no word list."""
    parts, start = [], item.starts[span.start]
    for at in span[1:-1]:
        if is_foreign_conjunction(item, at):
            parts.append(item.source[start : item.starts[at]])
            start = item.starts[at + 1]
    text = ";".join([*parts, item.source[start : item.ends[span[-1]]]])
    return BRACKETED_INITIALS.sub(r", \1", text + "." * item.gap(span.stop).startswith("."))


def _trim_credit(item: TaggedItem, credit: range, keyword: range) -> None:
    """Untag the neighbours of a credit that stand on the far side of its keyword, or past a full stop or bracket."""
    best, start, stop = item.best, credit.start, credit.stop
    if keyword.start == start:
        while start and best[start - 1] == Tag.EDITOR:
            start -= 1
    gap = item.gap(stop)
    if keyword.stop == stop or "(" in gap or ")" in gap or ("." in gap and _ends_name(item, keyword.stop, stop)):
        while stop < len(best) and best[stop] == Tag.EDITOR:
            stop += 1
    if "(" in item.gap(keyword.start) or keyword.stop == credit.stop:
        item.rule_out(range(start, credit.start), Tag.EDITOR)
    item.rule_out(range(credit.stop, stop), Tag.EDITOR)


def _ends_name(item: TaggedItem, first: int, stop: int) -> bool:
    """Return whether a full stop before `stop` ends the list of names from `first`, and is not just an initial's."""
    if len(item.words[stop - 1]) > 2:
        return True
    is_vancouver = first < stop and TRAILING_INITIALS.match(item.source, item.starts[first])
    return bool(is_vancouver) and len(item.word(stop)) > 1 and not is_conjunction(item.word(stop))


def _names_before(item: TaggedItem, keyword: range) -> range:
    """Find the names in "(P. Hale, Trans.)", "In P. Hale (Ed.)" and "Hale, P., ed. Title"."""
    at, gap = keyword.start, item.gap(keyword.start)
    closes = item.gap(keyword.stop).lstrip(".").startswith((")", "]", ";"))
    is_legal = bool(LEGAL_ENDING.match(item.after(keyword.stop - 1, 24)))
    if not at or (not is_legal and (item.best[at] in (*TITLE_TAGS, Tag.VENUE) and not closes)):
        return range(0)
    first = at
    while first and item.best[first - 1] in (*NAME_TAGS, Tag.BETWEEN_NAMES, Tag.EDITOR):
        first -= 1
        if at - first > 10 * MAX_CREDIT_TOKENS:
            return range(0)
    if item.word(at - 1) == "al" and first == at:  # "et al., eds."
        first = at - 2
        while first > 0 and item.best[first - 1] in (*NAME_TAGS, Tag.BETWEEN_NAMES, Tag.EDITOR):
            first -= 1
    # "Hale P eds. (2020)"
    ends_byline = first == 0 and gap.endswith(" ") and item.word(at).islower() and item.gap(keyword.stop) != " "
    if is_legal or ends_byline or "(" in gap or "[" in gap or "," in gap or item.best[at] == Tag.EDITOR:
        for opening in range(at - 1, max(0, at - MAX_CREDIT_TOKENS), -1):
            is_in = _is_within_word(item, opening - 1)
            is_bracketed = (is_legal or (closes and "," in gap)) and any(mark in item.gap(opening) for mark in "(;")
            if is_in or is_bracketed:
                is_whole = end_of_names(item, opening, is_list=True) >= at - 2 * (item.words[at - 1] == "al")
                is_whole &= not _is_venue(item, range(opening, first))
                return range(opening, at) if is_whole else range(max(first, opening), at)
        if first < at and not any(item.best[each] in TITLE_TAGS for each in range(max(0, first - 2), first)):
            return range(first, at)
    return range(first, at) if Tag.EDITOR in (item.best[at - 1], item.best[first]) else range(0)


def _is_within_word(item: TaggedItem, at: int) -> bool:
    return item.words[at] in words.keywords("detail", "within") and not item.word(at).isupper() and item.gap(at) != " "


def _is_venue(item: TaggedItem, span: range) -> bool:
    """Return whether the words between "In" and the tagged editors name the book: "In Salt Marshes, P. Hale, ed."."""
    is_tagged = len(span) > 1 and all(item.best[at] in (Tag.VENUE_START, Tag.VENUE) for at in span)
    return is_tagged and "," in item.gap(span.stop) and all(len(item.words[at]) > 1 for at in span)


def _names_after(item: TaggedItem, keyword: range, kinds: frozenset[str]) -> range:
    """Find the names in "edited by P. Hale" and "trans. P. Hale"."""
    first, gap = keyword.stop, item.gap(keyword.stop)
    if first == len(item.best) or gap.strip(" .:"):
        return range(0)
    if len(keyword) == 1:
        is_in_field = item.best[keyword.start] in (Tag.VENUE_START, Tag.VENUE) or item.best[first] == Tag.TITLE_START
        is_in_field &= ":" not in gap  # "Ed.: P. Hale"
        is_set_apart = item.gap(keyword.start) != " " and gap != " "
        is_person = item.best[first] in NAME_TAGS or Tag.EDITOR in item.best[first : first + 2]
        is_translator = "translators" in kinds and (item.word(keyword.start).islower() or item.best[first] == Tag.OTHER)
        if is_in_field or not (item.best[first] == Tag.EDITOR or (is_set_apart and (is_person or is_translator))):
            return range(0)
    elif item.best[keyword.start] == Tag.TITLE and item.gap(keyword.start) == " ":  # "Genes edited by Cas9"
        return range(0)
    stop = end_of_names(item, first)
    for at in range(first + 2, stop):
        if "," in item.gap(at) and len(item.words[at]) > 1 and item.best[at] in IMPRINT_TAGS:
            return range(first, at)
        if item.gap(at) == ", " and PAGE_AFTER_NAMES.match(item.source, item.ends[at]):
            return range(first, at)
        is_imprint = item.best[at] in (Tag.PLACE, Tag.PUBLISHER) and len(item.words[at - 2]) > 1 and at == first + 2
        if item.gap(at) == ". " and (is_imprint or _ends_name(item, first, at)):
            return range(first, at)
    return range(first, stop) if stop - first > 1 else range(0)


def _join_runs(item: TaggedItem, runs: list[range]) -> list[range]:
    """Join the runs that only "and" or an initial parts."""
    joined: list[range] = []
    for run in runs:
        between = run.start - 1
        if joined and joined[-1].stop == between and item.free[between] and len(item.words[between]) < 4:
            run = range(joined.pop().start, run.stop)
        joined.append(run)
    return joined


def _is_role_word(text: str, start: int, end: int, kinds: frozenset[str]) -> bool:
    is_name = (text[start:end].isupper() and text[start - 1 : start] != "(") or text[start : end + 1] == "Ed "
    return bool(kinds & ROLES) and not is_name


def _pieces(text: str, matches: list[tuple[int, int, frozenset[str]]]) -> Iterator[tuple[frozenset[str], str]]:
    """Yield the text between the words for roles, with its role. The words all lead their names, or all follow them."""
    if not matches:
        yield frozenset({"editors"}), text
        return
    starts, stops = [0, *[end for _, end, _ in matches]], [*[start for start, _, _ in matches], len(text)]
    pieces, kinds = [text[start:stop] for start, stop in zip(starts, stops, strict=True)], [m[2] for m in matches]
    do_follow = bool(_divide(pieces[0]))
    roles = [*kinds, kinds[-1]] if do_follow else [kinds[0], *kinds]
    for at in range(1, len(matches)):
        if pieces[at].strip(" .,").lower() in words.keywords("name", "and"):  # "ed. and trans."
            roles[at - 1] = roles[at + 1] = kinds[at - 1] | kinds[at]
    yield from zip(roles, pieces, strict=True)


def _divide(text: str) -> list[str]:
    first, _, rest = text.strip(" .,:;").partition(" ")
    text = rest if first.lower() in _with_words() else LEADING_WORD.sub("", text)
    listed = parse_authors(SEPARATORS.sub(";", text).replace("،", ",").lstrip(" .,:;").rstrip(" ,:;"))
    names = (clean_name(name, "") for name in listed.names)
    kept = [name for name in names if name and not name.islower() and name != "In"]
    if len(kept) > 2 and kept[-1].isalpha() and all("." in name for name in kept[:-1]):
        kept.pop()  # the publisher or place after names with initials
    return kept


@cache
def _with_words() -> frozenset[str]:
    return words.keywords("name", "with")
