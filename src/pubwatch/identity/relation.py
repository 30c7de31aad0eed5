"""The one function that says whether two citations are one publication. docs/reference/identity.md gives the rules.

A wrong merge loses a paper, so it is worse than a duplicate.
"""

from enum import Enum, auto
from typing import Literal, NamedTuple

from pubwatch.identity.features import Features
from pubwatch.identity.fields import (
    are_strangers,
    authors_agree,
    count_common_authors,
    dois_differ,
    have_same_authors,
    have_same_pages,
    is_workshop,
    pages_differ,
    prints_authors,
    prints_venue,
    prints_volume_and_page,
    share_most_authors,
    venues_differ,
    volumes_differ,
    years_differ,
)
from pubwatch.identity.wording import Likeness, compare_titles, differ_by_a_slip
from pubwatch.text.titles import content_words, letters_only, stem_overlap

#: A title may shift by this many letters within its item when the rest of the item is edited.
MAX_TITLE_DRIFT = 30
#: The share of its words that an edited item must keep, if its title is too short to recognise it by.
MIN_KEPT_WORDS = 0.8
#: The share of word stems that a preprint and its published form share, where nothing but their authors links them.
MIN_RETITLED_OVERLAP = 0.3
#: A title of this many content words is unlikely to be reused.
MIN_DISTINCTIVE_WORDS = 7
#: An article may be online, or "to appear", for this many years before it gets its volume.
MAX_YEARS_IN_PRESS = 3
SAME_TEXT = "their text is the same"


class Situation(Enum):
    """How two citations came to be compared."""

    #: They are on different pages or sites.
    APART = auto()
    #: One page lists both, and a page seldom lists one paper in two ways.
    TOGETHER = auto()
    #: An edit removed or changed the first, and added the second.
    EDITED = auto()
    #: The same, and the first one's title has left the site.
    REPLACED = auto()
    #: The second is an index's record. It was picked from millions for being alike, so likeness proves less.
    INDEXED = auto()


class Relation(NamedTuple):
    #: "unknown" joins nothing, but a third citation may still show that the two are one. "different" forbids that.
    answer: Literal["same", "different", "unknown"]
    reason: str
    #: Where a citation fits two publications, the stronger relation wins.
    strength: float = 0


def relate(a: Features, b: Features, situation: Situation = Situation.APART) -> Relation:
    if situation is not Situation.INDEXED and _have_same_text(a, b, is_edited=False):  # most pairs: skip the rest
        return Relation("same", SAME_TEXT, 10 + compare_titles(a, b))
    pair = (_IndexedPair if situation is Situation.INDEXED else _Pair)(a, b, situation)
    if reason := pair.find_same_item():
        return Relation("same", reason, 10 + pair.likeness)
    if reason := pair.find_conflict():
        return Relation("different", reason)
    if reason := pair.find_link() or pair.find_succession():
        closeness = stem_overlap(a.title, b.title) + pair.shares_identifier + (not pair.differences)
        return Relation("same", reason, pair.likeness + closeness / 4)
    return Relation("unknown", "nothing links them")


class _Pair:
    def __init__(self, a: Features, b: Features, situation: Situation) -> None:
        self.a, self.b, self.first, self.second = a, b, a.citation, b.citation
        self.is_together, self.is_replaced = situation is Situation.TOGETHER, situation is Situation.REPLACED
        self.is_edited = self.is_replaced or situation is Situation.EDITED
        self.likeness = compare_titles(a, b)
        self.is_generic = a.is_generic or b.is_generic
        self.shares_doi = bool(a.doi and b.doi) and not dois_differ(a, b)
        self.shares_identifier = self.shares_doi or bool(a.preprint_ids & b.preprint_ids)
        self.year, self.venue = years_differ(self.first, self.second), venues_differ(self.first, self.second)
        self.volume, self.pages = volumes_differ(self.first, self.second), pages_differ(self.first, self.second)
        self.differences = self.year + self.venue + self.volume + self.pages
        self.types = {self.first.type, self.second.type}
        self.statuses = {self.first.status, self.second.status}
        #: One is a preprint, a working paper or a report, and the other has a venue.
        self.has_two_stages = _is_early(a) != _is_early(b)

    def find_same_item(self) -> str | None:
        a, b = self.a, self.b
        if self.first == self.second or _have_same_text(a, b, is_edited=self.is_edited):
            return SAME_TEXT
        if not self.is_edited or a.digits != b.digits or (self.first.text.isascii() and self.second.text.isascii()):
            return None
        if a.is_garbled or b.is_garbled or (a.skeleton == b.skeleton and "??" in self.first.text + self.second.text):
            is_unreadable = any(2 * len(each.skeleton) < len(each.text_letters) for each in (a, b))
            return "one is the other in a broken encoding" if a.skeleton == b.skeleton or is_unreadable else None
        return None

    def find_conflict(self) -> str | None:
        a, b, is_equal = self.a, self.b, self.likeness is Likeness.EQUAL
        if a.is_erratum != b.is_erratum:
            return "one is an erratum or a comment"
        if self.likeness is Likeness.SEQUEL and not (a.preprint_ids & b.preprint_ids and not self.is_together):
            return "their titles are numbered differently"
        if self.shares_doi and is_equal and not (self.is_generic and self.pages):
            return None
        is_corrected = is_equal and ((self.is_edited and not self.differences) or "submitted" in self.statuses)
        if dois_differ(a, b) and not is_corrected:
            return "each has its own DOI"
        if a.arxiv and b.arxiv and a.arxiv != b.arxiv and (self.is_together or not (is_equal or self._gains_a_word())):
            return "each has its own arXiv number"
        if self.is_together and (self.shares_identifier or a.links & b.links) and not self._may_be_listed_twice():
            return "one page gives an identifier to two titles"
        if not (self.is_edited and is_equal and not self.is_generic) and are_strangers(a, b):
            return "they have no author in common"
        if "thesis" in self.types and len(self.types - {None}) > 1 and (self.venue or not self.is_edited):
            return "one is a thesis"
        if a.edition != b.edition and (self.year or self.is_together) and "to_appear" not in self.statuses:
            return "they are two editions"
        return "they appeared in two places" if self._have_two_places() else None

    def find_link(self) -> str | None:
        a, b, likeness = self.a, self.b, self.likeness
        if likeness is Likeness.EQUAL:
            has_evidence = not self.is_generic or self.shares_identifier or self.is_edited or self._may_share_generic()
            return "their titles are the same" if has_evidence else None
        if any(not x.is_generic and x.title_letters in y.former_title for x, y in ((a, b), (b, a))):
            return "one gives the other as its earlier title"
        if self._is_identified():
            return "they share an identifier or a full text"
        if self._have_one_place():
            return "they have the same volume and pages"
        if likeness < Likeness.REWORDED or not authors_agree(a, b):
            return None
        if likeness is Likeness.TYPO:
            is_typo = not self.differences or (self.has_two_stages and not self.is_together)
            return "their titles differ by a typo" if is_typo else None
        if self.is_together and not self.has_two_stages:
            return None
        if likeness is Likeness.SHORTENED:
            return "one title is shortened" if not self.differences or self.has_two_stages else None
        return "one title is reworded" if self._is_reworded_copy() else None

    def find_succession(self) -> str | None:
        """An edit is evidence too: a title that takes the place of a similar one is the same paper, reworded."""
        if not self.is_edited:
            return None
        if self._is_misread():
            return "one item was read in two ways"
        old, new = self.a, self.b
        # A published paper does not go back into press, and its year and venue do not change with its title.
        is_settled = old.is_published and (self.year or self.venue or self.pages or self.second.status == "to_appear")
        if not self.is_replaced or (is_settled and self.likeness < Likeness.SHORTENED) or not authors_agree(old, new):
            return None
        if self.likeness >= Likeness.REWORDED:
            return "its title was edited"
        is_accepted = old.is_preprint and not new.is_preprint and len(old.people) > 2 and have_same_authors(old, new)
        is_related = stem_overlap(old.title, new.title) >= MIN_RETITLED_OVERLAP
        return "it was retitled on acceptance" if is_accepted and is_related else None

    def _may_be_listed_twice(self) -> bool:
        """A preprint may stay listed beside its published form. Otherwise the identifier was pasted in by mistake."""
        if self.likeness >= Likeness.SHORTENED or self.likeness is Likeness.TRANSLATED:
            return True
        return self.has_two_stages and stem_overlap(self.a.title, self.b.title) >= MIN_RETITLED_OVERLAP

    def _have_two_places(self) -> bool:
        first, second = self.first, self.second
        if self.types == {"report"}:
            return self.year or self.volume
        if _is_early(self.a) or _is_early(self.b):
            # An item without a venue need not be a preprint: its venue may be left out, or have been missed.
            is_unplaced = any(not each.venue and each.type != "preprint" and not each.arxiv for each in (first, second))
            return self.year and (self.is_together or self.is_generic) and is_unplaced and not self.shares_identifier
        if have_same_pages(first, second) and not (self.volume and self.year):
            return False
        if self.is_together or self.is_generic:
            return bool(self.differences) and (not self.is_edited or self.differences > 1)
        if self.is_edited and not self.a.is_published:
            return False
        earlier, later = sorted((self.a, self.b), key=lambda each: each.citation.year or 0)
        if self.venue and (prints_venue(self.b, first) if self.is_edited else prints_venue(earlier, later.citation)):
            return False  # one item lists both versions
        if self.differences > 1:  # one difference may be a slip, a stale page or a misreading
            return not self.is_edited or self.year or self.venue
        if self.year:
            is_book = "book" in self.types and not self.is_edited and self.a.is_published and self.b.is_published
            return abs((first.year or 0) - (second.year or 0)) > (1 if is_book else MAX_YEARS_IN_PRESS)
        return self.venue and not self.is_edited and is_workshop(first) != is_workshop(second)

    def _may_share_generic(self) -> bool:
        """Many papers are called "Introduction", so the authors or the venue must agree too."""
        has_one_venue = bool(self.first.venue and self.second.venue) and not self.venue
        return bool(count_common_authors(self.a, self.b)) or has_one_venue or self.is_together

    def _is_identified(self) -> bool:
        a, b = self.a, self.b
        if self.likeness is Likeness.TRANSLATED:
            return self.shares_identifier and not self.year
        if self.shares_identifier:
            is_chapter = self.shares_doi and "chapter" in self.types  # it may have the DOI of its whole book
            is_related = stem_overlap(a.title, b.title) >= MIN_RETITLED_OVERLAP
            has_authors = share_most_authors(a, b) or (authors_agree(a, b) and (is_related or self.is_replaced))
            return self.likeness >= Likeness.REWORDED or (has_authors and not (is_chapter or self.pages))
        # A link may be a journal's, or a file that is overwritten, so it is weaker than a number.
        is_full_text = bool(self.first.pdf_url) and self.first.pdf_url == self.second.pdf_url
        if self.likeness >= Likeness.REWORDED:
            return bool(a.links & b.links) and authors_agree(a, b) and (self.has_two_stages or not self.differences)
        return is_full_text and authors_agree(a, b) and (self.is_replaced or have_same_authors(a, b))

    def _have_one_place(self) -> bool:
        first, second = self.first, self.second
        if not (first.year and first.year == second.year and have_same_pages(first, second)) or self.volume:
            return False
        has_volume = bool(first.volume and second.volume)
        if self.likeness is Likeness.TRANSLATED:
            return has_volume
        few, many = sorted((set(self.a.words), set(self.b.words)), key=len)
        is_one_title = self.likeness >= Likeness.SHORTENED or (self.likeness is Likeness.REWORDED and few <= many)
        return is_one_title and not self.is_together

    def _is_reworded_copy(self) -> bool:
        """Words may be added or dropped. One word in the place of another makes another paper: "mice", "rats"."""
        a, b = self.a, self.b
        if self.is_together or self.is_edited or len(a.people) < 2 or not have_same_authors(a, b):
            return False
        if self._gains_a_word():
            return True
        few, many = sorted((set(a.words), set(b.words)), key=len)
        has_one_venue = self.a.is_preprint == self.b.is_preprint and not self.differences and bool(self.first.year)
        return few <= many and 3 * len(few) >= 2 * len(many) and (self.has_two_stages or has_one_venue)

    def _gains_a_word(self) -> bool:
        """A team does not write two papers whose long titles differ only by an added word."""
        few, many = sorted((self.a.words, self.b.words), key=len)
        is_added = len(many) == len(few) + 1 > MIN_DISTINCTIVE_WORDS and set(few) <= set(many)
        return is_added and len(self.a.people) > 2 and have_same_authors(self.a, self.b)

    def _is_misread(self) -> bool:
        """In one version of an edited item, the extractor took the wrong span for its title."""
        old, new = self.a, self.b
        if old.title_letters in new.text_letters and new.title_letters in old.text_letters:
            return True
        old_words = set(content_words(self.first.text))
        is_kept = len(old_words.intersection(content_words(self.second.text))) >= MIN_KEPT_WORDS * len(old_words)
        for each in (old, new):
            was_at, is_at = old.text_letters.find(each.title_letters), new.text_letters.find(each.title_letters)
            # A title that shifted far belongs to a neighbour, which the extractor ran together with a new item.
            if min(was_at, is_at) >= 0 and abs(is_at - was_at) <= MAX_TITLE_DRIFT and (is_kept or not each.is_generic):
                return True
        return False


class _IndexedPair(_Pair):
    """An item and an index's record. The item may be sloppy or misread, but the record is taken to be right."""

    def __init__(self, a: Features, b: Features, situation: Situation) -> None:
        super().__init__(a, b, situation)
        self.prints_title = not b.is_generic and b.title_letters in a.text_letters
        if self.likeness < Likeness.TYPO and (differ_by_a_slip(a, b) or self._is_title_misread()):
            self.likeness = Likeness.TYPO
        is_venue_misread = self.prints_title and letters_only(self.first.venue) in b.title_letters
        self.venue = self.venue and not (is_venue_misread or prints_venue(a, b.citation))
        if prints_volume_and_page(a, b.citation):
            self.volume = self.pages = False
        self.differences = self.year + self.venue + self.volume + self.pages
        self.has_one_place = have_same_pages(self.first, self.second) and not self.volume and not self.year

    def find_conflict(self) -> str | None:
        if reason := super().find_conflict():
            return reason
        if self.shares_identifier or self.has_one_place:
            return None
        if _is_early(self.b) and not _is_early(self.a):
            return None
        if not self.a.is_preprint and (self.venue or self.pages or (self.volume and self.a.is_published)):
            return "the record appeared in another place"
        gap = (self.second.year or 0) - (self.first.year or 0) if self.year else 0
        is_near = -1 <= gap <= (1 if self.a.is_published else MAX_YEARS_IN_PRESS)
        return None if is_near else "the record is of another year"

    def find_link(self) -> str | None:
        a, b = self.a, self.b
        if self.shares_identifier:
            return "they share an identifier" if self._confirms_identifier() else None
        if self.has_one_place and (self.prints_title or self.likeness >= Likeness.REWORDED) and self._share_authors():
            return "they have the same volume and pages"
        if not (a.people and b.people):
            is_placed = self.has_one_place or (bool(self.first.venue and self.first.year) and not self.differences)
            is_certain = self.likeness is Likeness.EQUAL and is_placed and (self.has_one_place or not self.is_generic)
            return "their titles and venues are the same" if is_certain else None
        if not self._share_authors() or (self.is_generic and (self.differences or not self.first.venue)):
            return None
        if self.likeness is Likeness.EQUAL:
            return "their titles are the same"
        if self.year and a.is_published:
            return None
        if self.likeness is Likeness.TYPO:
            return "their titles differ by a typo"
        return "one title lacks its subtitle" if self._lacks_subtitle() else None

    def _confirms_identifier(self) -> bool:
        """An identifier may have been pasted from the item above, which often has the same authors."""
        a, b = self.a, self.b
        is_bare = not a.title_letters or any(letters_only(each) in a.title_letters for each in _identifiers(a))
        if is_bare or self.prints_title or self.likeness >= Likeness.SHORTENED:
            return True
        if self.pages or self.volume or not self._share_authors():
            return False
        if self.likeness is Likeness.TRANSLATED:
            return not self.year
        # A preprint's title may change between its versions.
        is_retitled = not self.shares_doi and stem_overlap(a.title, b.title) >= MIN_RETITLED_OVERLAP
        return self.has_one_place or is_retitled or (self.likeness is Likeness.REWORDED and not self.venue)

    def _is_title_misread(self) -> bool:
        """The parser may cut a title short, or run it together with the last author's name or with the venue."""
        read, right = self.a.title_letters, self.b.title_letters
        if not self.prints_title:
            return False
        before, found, after = read.partition(right)
        last_author = letters_only("".join(self.second.authors[-1:]))
        return read in right or (bool(found) and before in last_author and after in letters_only(self.second.venue))

    def _share_authors(self) -> bool:
        return authors_agree(self.a, self.b) or prints_authors(self.a, self.b)

    def _lacks_subtitle(self) -> bool:
        """A word or two before or after a title make a note on the paper: "Retraction: ...", "...: Reply"."""
        short, long = sorted((self.a, self.b), key=lambda each: len(each.spelled))
        is_start = long.spelled.startswith(short.spelled) or long.title_letters.startswith(short.title_letters)
        return self.likeness is Likeness.SHORTENED and is_start and len(long.words) - len(short.words) > 2


def _have_same_text(a: Features, b: Features, *, is_edited: bool) -> bool:
    return a.text_letters == b.text_letters != "" and (is_edited or not years_differ(a.citation, b.citation))


def _identifiers(features: Features) -> list[str]:
    return [each for each in (features.doi, *features.preprint_ids) if each]


def _is_early(features: Features) -> bool:
    return features.is_preprint or features.citation.type == "report"
