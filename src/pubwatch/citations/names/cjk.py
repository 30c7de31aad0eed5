"""Splits Chinese, Japanese and Korean names in their own scripts, where the family name comes first."""

import re
from collections.abc import Sequence

from pubwatch.citations.names.families import family_names
from pubwatch.citations.names.name import Name

HAN = "々\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KANA = "\u3041-\u30fa"
HANGUL = "\uac00-\ud7a3"
CJK = re.compile(f"[{HAN}{KANA}{HANGUL}]")
#: A foreign name spelt out in the foreign order: "マリー・キュリー", "玛丽·居里".
FOREIGN = re.compile(r"(.+?) ?[・·•] ?([^・·•]+)")
#: A given name in kana after a family name in characters: "山田さくら".
KANA_GIVEN = re.compile(f"([{HAN}]{{1,2}})([\u3041-\u3096]{{2,}}|[\u30a1-\u30fc]{{2,}})")


def is_cjk(printed: str) -> bool:
    return bool(CJK.search(printed))


def are_japanese(names: Sequence[str]) -> bool:
    """Return whether any name is clearly Japanese: it has kana, or is long and has no Chinese family name."""
    joined = ("".join(name.split()) for name in names if is_cjk(name))
    return any(
        re.search(f"[{KANA}]", name) or (len(name) > 3 and name[:2] not in family_names("chinese")) for name in joined
    )


def split_cjk(printed: str, *, among_japanese: bool) -> Name:
    if foreign := FOREIGN.fullmatch(printed):
        return Name(foreign[2], foreign[1])
    parts = re.split(r"[ ,]+", printed.strip(" ,"))
    # Spaces that only align names, as in "山 田 太 郎", do not show where the family name ends.
    if len(parts) > 1 and not (len(parts) > 2 and all(len(part) == 1 for part in parts)):
        return Name(parts[0], " ".join(parts[1:]))
    whole = "".join(parts)
    cut = _family_length(whole, among_japanese) or len(whole)
    return Name(whole[:cut], whole[cut:])


def _family_length(name: str, among_japanese: bool) -> int | None:
    if re.fullmatch(f"[{HANGUL}]{{2,4}}", name):
        return 2 if len(name) > 3 and name[:2] in family_names("korean") else 1
    if mixed := KANA_GIVEN.fullmatch(name):
        return len(mixed[1])
    if not re.fullmatch(f"[{HAN}][{HAN}{KANA}]{{1,6}}", name):
        return None
    if listed := next((size for size in (4, 3) if len(name) >= size and name[:size] in family_names("japanese")), None):
        return listed
    if len(name) > 3 and name[1] in "之ノ々":  # "竹之内", "佐々木"
        return 3
    if len(name) > 3 or name[:2] in family_names("chinese"):
        return 2
    is_chinese, ends_family = name[0] in family_names("chinese"), name[1] in family_names("japanese_endings")
    if ends_family and (among_japanese or not is_chinese):
        return 2
    if is_chinese or name[0] in family_names("japanese"):
        return 1
    return 2 if among_japanese and len(name) == 3 else None
