"""Extracts the authors, editors and translators of a tagged item, each name as printed."""

import re
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from pubwatch.citations.parser.bylines import ELLIPSIS, REPEATED, is_repetition
from pubwatch.citations.parser.printed_names import SPACED_DASH, clean_name, keyword_spans
from pubwatch.citations.parser.roles import take_credits
from pubwatch.citations.parser.spans import OVERRULED, TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.text import words

INITIALS = re.compile(r"(?:[^\W\d_a-z][. -]*){1,3}")
TWO_INVERTED = re.compile(r"[^,]+, (?:[A-Z]\.[ -]?)+(?=[^\W\d][^,.]+, [A-Z]\b)")  # "Xu, J. Miao, Q"
TWO_UPRIGHT = re.compile(
    r"[^,. ]+(?: [^,. ]+)+ ?,(?= *[^\W\d][^, ]* \w[^,]*$)|[가-힣]{3}, (?=[가-힣]{3}$)"
)  # "Wei G, Cui K"
UNSPACED_REST = re.compile(r"[ぁ-ん一-鿿]{1,2}(?=[,，、・:：.．;( ])")
TRUNCATED = re.compile(rf"{ELLIPSIS.pattern}|\d+ (?:more|other)")  # "Li, ... Sousa", "and 3 more authors"
SHORT_FAMILY = re.compile(r"(?=[A-Z]{0,2}[AEIOUY]|NG)[A-Z]{2,3},? [A-Z]")  # "XU J"
SUFFIX = re.compile(r"[JS]r|II|III|IV|2nd|3rd|\dth")
ENDS_IN_SUFFIX = re.compile(rf"[^,]+,? (?:{SUFFIX.pattern})")
DASHES = re.compile(r"[-–—―─_]{2,}|[—―⸺⸻]")
#: Dashes in the place of authors, after any item number: "———. 2020", "[4] ____ and S. Ito". Fewer than three may be a
#: bullet, so punctuation or a year must follow them.
REPEATING_DASHES = re.compile(
    r"(?:\[?\w{0,2}\d+[.\])] ?)?"
    r"(?:[-–—―─_]{3,}+|[⸺⸻]|(?:[-–—―─_]{2}|[—―])(?= ?[.,:;]| ?\(?\d{4}| (?:and|&) ))(?:[ ,;&]++(?:and )?[-–—―─_⸺⸻]++)*"
)


class Authors(NamedTuple):
    names: tuple[str, ...] = ()
    et_al: bool = False
    are_coauthors: bool = False  # they are introduced by a word like "with"
    confidence: float = 1.0  # the probability of the least certain decision


class Contributors(NamedTuple):
    authors: Authors
    editors: tuple[str, ...] = ()
    translators: tuple[str, ...] = ()
    #: On a page, the owner is an author whom the item does not name. An edited book has no authors to leave out.
    omits_owner: bool = False
    #: The editors stand in the place of authors, so the work is the book that they edited.
    is_edited_book: bool = False
    repeats_names: bool = False


def take_contributors(item: TaggedItem, title_span: range, names_above: tuple[str, ...]) -> Contributors:
    """Claim the item's people. Call it once the title is claimed, and before any other field is.

    `names_above` are the authors of the item above, for whom dashes or "Idem" may stand.
    """
    authors, credits = _take_authors(item), take_credits(item)
    editors, start = credits.editors, credits.editors_start
    is_leading = start is not None and start < title_span.start and not authors.names
    # One dash stands for all the names above, unless more names follow it.
    count, has_more = _count_repetitions(item), authors.names or (is_leading and editors)
    if repeated := names_above if count == 1 and not has_more else names_above[:count]:
        if is_leading:
            return Contributors(
                authors, (*repeated, *editors), credits.translators, is_edited_book=True, repeats_names=True
            )
        authors = authors._replace(names=(*repeated, *authors.names), are_coauthors=False)
    # In "Title, edited by X" with no venue, the editors are the book's own. With one, they may be those of the venue.
    is_edited = is_leading or (
        start is not None and not authors.names and Tag.VENUE_START not in item.best and Tag.PAGES not in item.best
    )
    is_edited &= is_leading or start == title_span.stop
    omits_owner = credits.omits_editor if is_edited else authors.are_coauthors or not authors.names
    return Contributors(authors, editors, credits.translators, omits_owner, is_edited, count > 0)


def _count_repetitions(item: TaggedItem) -> int:
    """Return how many dashes, or words such as "Idem", stand in the place of the item's authors."""
    if dashes := REPEATING_DASHES.match(item.source):
        return len(DASHES.findall(dashes[0]))
    return sum(is_repetition(item, keyword) for keyword, _ in keyword_spans(item, REPEATED, 0, 2))


def _take_authors(item: TaggedItem) -> Authors:
    name_probabilities = list(map(mul, item.field_probabilities(Tag.NAME_START), item.free))
    source, starts = item.source, item.starts
    positions = [
        at for at, probability in enumerate(name_probabilities) if probability > 0.02 and source[starts[at]].isalpha()
    ]
    region = (
        _find_author_region(item, name_probabilities, range(positions[0], positions[-1] + 1)) if positions else range(0)
    )
    confidence = min(
        [
            name_probabilities[at] if name_probabilities[at] > 0.5 and at in region else 1 - name_probabilities[at]
            for at in positions
        ],
        default=1.0,
    )
    positions = [at for at in positions if at in region and name_probabilities[at] > 0.4]
    if not positions:
        return Authors(confidence=confidence)
    spans, split_confidence = _group_into_names(item, positions)
    spans = _repair_spans(item, spans)
    names = []
    for span in spans:
        item.claim("authors", span)
        end = item.ends[span.stop - 1]
        if name := clean_name(source[starts[span.start] : end], source[end] if source[end] in ".)" else ""):
            names.append(name)
    after = positions[-1] + 1
    is_followed = after < len(name_probabilities) and item.free[after] and item.best[after] != Tag.YEAR
    following = _leading_keyword_kinds(item.after(positions[-1], 16)) if is_followed else frozenset()
    return Authors(
        tuple(names),
        et_al="et_al" in following
        or "al" in item.words[after - 1 : after + 1]
        or bool(TRUNCATED.search(item.text(range(positions[0], positions[-1] + 4)))),
        are_coauthors=("with" in following and item.word(positions[-1]) >= words.UNSPACED)
        or _is_preceded_by_with(item, positions[0]),
        confidence=min(confidence, split_confidence),
    )


def _find_author_region(item: TaggedItem, name_probabilities: list[float], within: range) -> range:
    """Return the one run of tokens that holds the authors. Names further away are editors, hosts or reviewers."""
    best, best_total, start, total = range(0), 0.0, 0, 0.0
    for at in within:
        if total <= 0:
            start, total = at, 0
        if not item.free[at]:
            total = 0
        elif name_probabilities[at] > 0.1:
            total += 2 * name_probabilities[at] - 1
        elif item.probability(at, Tag.BETWEEN_NAMES) < 0.5 and len(item.word(at)) > 2:
            total -= max(0.8, total / 2)
        if total > best_total:
            best, best_total = range(start, at + 1), total
    return best


def _group_into_names(item: TaggedItem, positions: list[int]) -> tuple[list[range], float]:
    """Group the tokens at `positions` into names. Also return the probability of the least certain split."""
    firsts, lasts, confidence = positions[:1], positions[:1], 1.0
    has_semicolons = item.text(range(positions[0], positions[-1] + 1)).count(";") > 1
    for at in positions[1:]:
        gap, begins = item.source[item.ends[lasts[-1]] : item.starts[at]], item.probability(at, Tag.NAME_START)
        probability = begins / (begins + item.probability(at, Tag.NAME))
        is_parted = ("&" in gap or "/" in gap or SPACED_DASH.search(gap)) and item.probability(at, Tag.NAME) < OVERRULED
        if ";" in gap or is_parted or (at > lasts[-1] + 1 and item.best[at - 1] == Tag.BETWEEN_NAMES):
            probability = 1
        elif has_semicolons and gap == ", " and "," not in item.text(range(max(firsts[-1], at - 8), at)):
            probability /= 2
        if 1 - confidence < probability < confidence:
            confidence = max(probability, 1 - probability)
        if probability > 0.5:
            firsts.append(at)
            lasts.append(at)
        lasts[-1] = at
    return [range(first, last + 1) for first, last in zip(firsts, lasts, strict=True)], confidence


def _repair_spans(item: TaggedItem, spans: list[range]) -> list[range]:
    """Rejoin initials that were split from their name, and split spans that hold two names."""
    repaired: list[range] = []
    texts = [item.text(span) for span in spans]
    is_commaless = 2 * sum("," in text for text in texts) < len(texts)
    for span, text in zip(spans, texts, strict=True):
        is_adjacent = bool(repaired) and repaired[-1].stop == span.start and ";" not in item.gap(span.start)
        is_initials = text.isupper() and INITIALS.fullmatch(text) and not SHORT_FAMILY.match(text)
        if is_adjacent and SUFFIX.fullmatch(text):
            repaired[-1] = range(repaired[-1].start, span.stop)
        elif repaired and is_initials and ";" not in item.gap(span.start):
            previous = item.text(repaired[-1])
            if is_adjacent and ("," not in previous or ENDS_IN_SUFFIX.fullmatch(previous)):
                repaired[-1] = range(repaired[-1].start, span.stop)
        elif (
            "," in text
            and "organisations" not in words.find_kinds("name", text)
            and (two := TWO_INVERTED.match(text) or (is_commaless and TWO_UPRIGHT.match(text)))
            and not ENDS_IN_SUFFIX.fullmatch(text)
        ):
            second = next(at for at in span if item.starts[at] >= item.starts[span.start] + two.end())
            repaired += [range(span.start, second), range(second, span.stop)]
        elif not repaired or span.start >= repaired[-1].stop:
            repaired.append(range(span.start, _end_of_unspaced(item, span.stop)) if text >= words.UNSPACED else span)
    return repaired


def _end_of_unspaced(item: TaggedItem, stop: int) -> int:
    """Extend a CJK name to the next punctuation, if that is near and no word like 他 or 編 comes first."""
    rest = UNSPACED_REST.match(item.source, item.ends[stop - 1])
    is_part = rest and all(item.free[stop : stop + len(rest[0])]) and not words.find_kinds("name", rest[0])
    return stop + len(rest[0]) if rest and is_part else stop


@lru_cache(maxsize=1024)
def _leading_keyword_kinds(text: str) -> frozenset[str]:
    """Return the kinds of the keyword that a text starts with."""
    found = words.find_matches("name", text.lstrip(" ,.*†#)(，、").removeprefix("氏").removeprefix("との"))
    return found[0][2] if found and found[0][0] == 0 else frozenset()


def _is_preceded_by_with(item: TaggedItem, first: int) -> bool:
    before = item.before(first, 24).rstrip(" :：.*") if first and item.free[first - 1] else ""
    found = words.find_matches("name", before) if before else []
    return bool(found) and found[-1][1] == len(before) and "with" in found[-1][2]
