"""Recognise directories, names and personal websites from the text of links and headings."""

import re
from functools import cache, lru_cache

from pubwatch.fetch import page_key
from pubwatch.lists.owner import SCRIPT_CHANGE
from pubwatch.scan.notices import PROFILES
from pubwatch.scan.steering import PAGE_NUMBER
from pubwatch.text import words
from pubwatch.text.titles import letters_only

MAX_LABEL_LENGTH, MAX_LABEL_WORDS = 60, 5
#: What ends a name in a directory: "Ana Lima (chair)", "Ana Lima | Professor".
AFTER_NAME = re.compile(r"[|｜:：;/(（\[–—•]|\s-\s")
NAME_WORD = re.compile(r"(?:[^\W\d_][-'’.]?)+")  # "O'Neil", "Jean-Luc", "J.R."
UNSPACED_NAME = re.compile(
    r"[\u4e00-\u9fff々]{1,3} ?[\u3041-\u30ff\u4e00-\u9fff々]{1,3}|[\uac00-\ud7af] ?[\uac00-\ud7af]{2}"
)
#: A link in an alphabetical directory: "K", "A-F", "あ行".
ALPHABET_LINK = re.compile(r"\W*[^\W\d_](\s*[-–~〜]\s*[^\W\d_]|行)?\W*")
#: Services on which a person has an account rather than a site. Those that keep lists of papers are in `PROFILES`.
SERVICE = re.compile(
    r"(?!sites\.google\.com$)(.+\.)?((linkedin|facebook|instagram|twitter|x|youtube|tiktok|github|gitlab|medium|weibo"
    r"|zhihu|vk|reddit|flickr|vimeo|strava|calendly|publons|webofscience|mendeley|ssrn|kaggle|stackoverflow)\.com"
    r"|google(\.\w+)+|(orcid|wikipedia|doi|arxiv|dblp|bitbucket|frontiersin|acm|ieee|repec|semanticscholar)\.org"
    r"|(researchgate|openreview|threads)\.net|bsky\.app|youtu\.be|t\.(me|co)|huggingface\.co|mastodon\.\w+|\w+\.social)"
)


@lru_cache(maxsize=8192)
def has_keyword(kind: str, text: str) -> bool:
    """Whether a short text contains a department keyword of this kind."""
    if len(text) > MAX_LABEL_LENGTH or len(text.split()) > MAX_LABEL_WORDS:
        return False
    return bool(_pattern(kind).search(text.lower().replace("_", " ")))


def is_directory_label(text: str) -> bool:
    if text.strip().lower() == "personal":  # staff in German and Spanish, but a hobby page in English
        return True
    is_other = any(has_keyword(kind, text) for kind in ("others", "unit", "website"))
    return (
        has_keyword("directory", text)
        and not is_other
        and not _heading_kinds(text) & {"news", "awards", "publications"}
    )


def is_students_label(text: str) -> bool:
    """Whether a directory's title names students and nobody else."""
    return has_keyword("students", text) and not has_keyword("directory", _pattern("students").sub("", text.lower()))


def is_others_label(text: str) -> bool:
    """Whether a text only names people who are not members, as "Former members" does and "Former dean" does not."""
    return has_keyword("others", text) and not letters_only(
        _pattern("directory").sub("", _pattern("others").sub("", text.lower()))
    )


def is_language_label(text: str) -> bool:
    return bool(_pattern("language").fullmatch(text.lower().removesuffix(" version").strip(" []()")))


def is_pagination(text: str) -> bool:
    """Whether a link's text is a page number, a letter or a word such as "next"."""
    text = text.lower().strip()
    is_next = text.strip(" ›»>→‹«<←.…") in words.keywords("link", "next")
    return is_next or bool(PAGE_NUMBER.fullmatch(text) or ALPHABET_LINK.fullmatch(text))


@lru_cache(maxsize=8192)
def parse_name(text: str) -> str | None:
    """Return the name that starts a directory entry: "Ana Lima" for "Prof. Ana Lima, PhD" and for "Lima, Ana"."""
    text = AFTER_NAME.split(text[: 2 * MAX_LABEL_LENGTH], maxsplit=1)[0]
    for start, end, kinds in reversed(words.find_matches("name", text)):
        if "honorifics" in kinds:
            text = text[:start] + text[end:].removeprefix(".")
    first, second, *_ = (" ".join(part.split()) for part in f"{text},".split(","))
    readings = first, f"{second} {first}".strip(), SCRIPT_CHANGE.split(first)[0]
    return next(filter(_is_name, readings), None)


def is_same_name(one: str | None, other: str | None) -> bool:
    """Whether two names can be one person's, as "Ana B. Lima", "LIMA Ana" and "A. Lima" can."""
    if not one or not other:
        return False
    fewer, more = sorted((_name_words(one), _name_words(other)), key=len)
    is_spelt_out = any(len(part) > 1 and part in more for part in fewer)
    fits = all(any(part.startswith(each) or each.startswith(part) for each in more) for part in fewer)
    return letters_only(one) == letters_only(other) or (is_spelt_out and fits)


def are_different_people(one: str | None, other: str | None) -> bool:
    """Whether two names are known to differ. Names in different scripts may be one person's."""
    if not one or not other or _script(one) != _script(other):
        return False
    return not is_same_name(one, other)


def is_service(url: str) -> bool:
    is_account = SERVICE.fullmatch(page_key(url).host) or page_key(url).path.startswith("/@")
    return bool(is_account) or any(address.match(url) for address in PROFILES.values())


def _is_name(text: str) -> bool:
    if _heading_kinds(text) or words.find_kinds("owner", text) & {"group", "other"}:
        return False
    if any(has_keyword(kind, text) for kind in ("directory", "others", "website", "about")) or is_language_label(text):
        return False
    if text >= words.UNSPACED:
        return bool(UNSPACED_NAME.fullmatch(text))
    parts = [word for word in text.split() if word not in words.keywords("name", "particles")]
    return 2 <= len(parts) <= 4 and all(NAME_WORD.fullmatch(word) and word[0].isupper() for word in parts)


def _heading_kinds(text: str) -> frozenset[str]:
    return words.find_kinds("heading", text)


def _name_words(name: str) -> list[str]:
    return list(filter(None, map(letters_only, re.split(r"[\s.-]", name))))


def _script(name: str) -> int:
    """Return 0 for Latin, 1 for other alphabets, 2 for ideographs and 3 for Hangul."""
    return sum(name >= start for start in ("\u0370", words.UNSPACED, "\uac00"))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    found = (word for language in words.load("department").values() for word in language[kind])
    return re.compile("|".join(re.escape(w) if w >= words.UNSPACED else rf"\b{re.escape(w)}\b" for w in found))
