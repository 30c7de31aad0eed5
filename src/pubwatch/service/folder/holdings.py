"""What a repository holds, read from its exports and indexed by the keys of identity."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pubwatch.citations import Citation
from pubwatch.errors import InputError
from pubwatch.identity import Features, relate
from pubwatch.identity.grouping import MAX_SHARING
from pubwatch.identity.keys import index_keys
from pubwatch.lists.data_files import data_format
from pubwatch.metadata.exports import Unreadable, read_export
from pubwatch.text.decoding import decode, find_invalid_line

MAX_BYTES = 100_000_000
MAX_RECORDS = 200_000
FORMATS = "RIS, BibTeX, CSL-JSON or CSV"


class Holdings:
    def __init__(self) -> None:
        self.count = 0
        self._by_key: defaultdict[int, list[Citation]] = defaultdict(list)

    def read(self, path: Path) -> list[str]:
        """Add the records of an export, and return a warning for each that cannot be read."""
        text, format = _read_file(path)
        warnings, count = [], 0
        for count, found in enumerate(read_export(text, format, str(path)) if text.strip() else (), 1):
            if count > MAX_RECORDS:
                raise InputError(f"{path} has more than {MAX_RECORDS:,} records. Export the repository in parts.")
            if isinstance(found, Unreadable):
                warnings.append(f"{path}, {found.place}: this record was not compared, as {found.reason}.")
            else:
                self.add(found)
        if count and len(warnings) == count:
            raise InputError(f"No record could be read. {warnings[0]}")
        if not count and text.strip() and format in ("bibtex", "ris"):
            raise InputError(f"{path} has no {'RIS record' if format == 'ris' else 'BibTeX entry'}.")
        if line := find_invalid_line(text):
            warnings.append(f"{path}, line {line}: some letters could not be read. Save the file as UTF-8.")
        return warnings

    def add(self, citation: Citation) -> None:
        self.count += 1
        for key in _keys(Features(citation)):
            # A key that many records share tells none of them apart, and its limit keeps the time linear.
            if len(sharing := self._by_key[key]) < MAX_SHARING:
                sharing.append(citation)

    def __contains__(self, citation: Citation) -> bool:
        features = Features(citation)
        return any(relate(features, Features(held)).answer == "same" for held in self._candidates(features))

    def _candidates(self, features: Features) -> Iterator[Citation]:
        """Yield each record that shares a key, once. Those with the rarest key come first."""
        lists = sorted((self._by_key.get(key, []) for key in _keys(features)), key=len)
        return iter({id(held): held for sharing in lists for held in sharing}.values())


def _keys(features: Features) -> set[int]:
    """The key of a title such as "Editorial" includes the printed item, which a repository's record lacks."""
    keys = index_keys(features)
    if features.is_generic and features.citation.text:
        keys |= index_keys(Features(replace(features.citation, text="")))
    return keys


def _read_file(path: Path) -> tuple[str, str]:
    """Return a file's text and its format."""
    try:
        with path.open("rb") as file:
            body = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(body) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Export the repository in parts.")
    text, format = decode(body), data_format(path.name, None, body)
    if "\0" in text.strip("\0") or text.lstrip().startswith(("<", "%PDF-")):
        raise InputError(f"{path} is not {FORMATS} in UTF-8.")
    return text, format if format in ("bibtex", "ris", "json") else "csv"
