"""Prints the results of `discover` as a table, JSON Lines or CSV."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Cell, Column, Detailed
from pubwatch.cli.display.output import counted
from pubwatch.discovery.department.findings import LOW_SCORE, Unfollowable
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.watchlist import write_csv

FIELDS = ("url", "score", "verdict", "name", "affiliation", "orcid", "lists", "evidence")
COLUMNS = (Column("Name", 1), Column("Page", 2), Column("Score", right=True), Column("Verdict"))
ROUGH = "Only the first stage was run."


class Printer:
    """JSON Lines and CSV are printed as they come. A table waits for `finish`, since its columns must fit every row."""

    def __init__(
        self, format: Literal["table", "jsonl", "csv"], *, everything: bool, has_status: bool, is_rough: bool
    ) -> None:
        self._is_rough = is_rough
        self._format, self._everything, self._has_status = format, everything, has_status
        self._fields = (*FIELDS, *(["status"] if has_status else []), "reason", "shared_lists")
        self._rows: list[list[Cell]] = []
        self._header = write_csv(self._fields, ())
        self.verdicts: Counter[str] = Counter()
        if format == "csv":
            output.print_document(self._header)

    def add(self, found: Candidate, status: str | None = None, reason: str = "", shared: Sequence[str] = ()) -> None:
        """`shared` are the group's lists. They are shown for a researcher who has none."""
        self.verdicts[found.verdict] += 1
        if found.verdict == "rejected" and not self._everything:
            return
        if found.verdict == "uncertain" and not reason:
            reason = ROUGH if self._is_rough else LOW_SCORE
        shared = () if found.lists else shared
        record = _record(found)
        if self._format == "csv":
            record["evidence"] = [f"{each.page} ({', '.join(each.properties)})" for each in found.evidence]
        self._print(record, _row(found, "" if self._is_rough else reason, shared), status, reason, shared)

    def add_unfollowable(self, person: Unfollowable, status: str, shared: Sequence[str]) -> None:
        self.verdicts["unfollowable"] += 1
        record: dict[str, object] = dict.fromkeys(FIELDS)
        record |= {"verdict": "unfollowable", "name": person.name, "lists": [], "evidence": []}
        record |= {"url": person.url or None, "orcid": person.orcid or None}
        row: list[Cell] = [person.name, Detailed(person.reason, _describe_shared(shared)), "-", "unfollowable"]
        self._print(record, row, status, person.reason, shared)

    def _print(
        self, record: dict[str, object], row: list[Cell], status: str | None, reason: str, shared: Sequence[str]
    ) -> None:
        record = record | {"status": status, "reason": reason or None, "shared_lists": list(shared)}
        record = {field: record[field] for field in self._fields}
        if self._format == "jsonl":
            output.print_records([record])
        elif self._format == "csv":
            output.print_document(write_csv(self._fields, [record]).removeprefix(self._header))
        else:
            self._rows.append(row + ([status] if self._has_status else []))

    def finish(self) -> None:
        output.print_table((*COLUMNS, Column("Status")) if self._has_status else COLUMNS, self._rows)

    def summary(self, pages: int) -> str:
        if self._is_rough:
            return f"{self.verdicts.total():,} of {counted(pages, 'page')} passed the first stage."
        found, uncertain = self.verdicts["homepage"], self.verdicts["uncertain"]
        unfollowable = self.verdicts["unfollowable"]
        also = f" {unfollowable:,} of those listed cannot be followed." if unfollowable else ""
        if not found and not uncertain:
            hint = (
                "; --all shows the pages that came closest"
                if self.verdicts["rejected"] and not self._everything
                else ""
            )
            return f"No researcher's homepage was found in {counted(pages, 'page')}{hint}.{also}"
        kinds = f"{counted(found, 'homepage')} and {counted(uncertain, 'uncertain page')}"
        return f"{kinds} in {counted(pages, 'page')}.{also}"


def _record(found: Candidate) -> dict[str, object]:
    return {
        "url": found.url,
        "score": round(found.score, 4),
        "verdict": found.verdict,
        "name": found.name,
        "affiliation": found.affiliation,
        "orcid": found.orcid,
        "lists": list(found.lists),
        "evidence": [{"page": each.page, "properties": each.properties} for each in found.evidence],
    }


def _row(found: Candidate, reason: str, shared: Sequence[str]) -> list[Cell]:
    person = Detailed(found.name or "-", [found.affiliation or "", f"ORCID {found.orcid}" if found.orcid else ""])
    lists = [f"papers: {'on this page' if url == found.url else url}" for url in found.lists[:1]]
    score = f"{found.score:.2f}" if found.score < 1 else f"{found.score:g}"
    return [person, Detailed(found.url, [*lists, *_describe_shared(shared), reason]), score, found.verdict]


def _describe_shared(urls: Sequence[str]) -> list[str]:
    return [f"papers: the group's list, {url}" for url in urls[:1]]
