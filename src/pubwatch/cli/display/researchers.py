"""Prints the results of `discover` as a table, JSON Lines or CSV."""

from collections import Counter
from typing import Literal

from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Cell, Column, Detailed
from pubwatch.cli.display.output import counted
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.watchlist import write_csv

FIELDS = ("url", "score", "verdict", "name", "affiliation", "orcid", "lists", "evidence")
COLUMNS = (Column("Name", 1), Column("Page", 2), Column("Score", right=True), Column("Verdict"))


class Printer:
    """JSON Lines and CSV are printed as they come. A table waits for `finish`, since its columns must fit every row."""

    def __init__(self, format: Literal["table", "jsonl", "csv"], *, everything: bool, has_status: bool) -> None:
        self._format, self._everything, self._has_status = format, everything, has_status
        self._fields = (*FIELDS, "status") if has_status else FIELDS
        self._rows: list[list[Cell]] = []
        self._header = write_csv(self._fields, ())
        self.verdicts: Counter[str] = Counter()
        if format == "csv":
            output.print_document(self._header)

    def add(self, found: Candidate, status: str | None = None) -> None:
        self.verdicts[found.verdict] += 1
        if found.verdict == "rejected" and not self._everything:
            return
        record = _record(found) | ({"status": status} if self._has_status else {})
        if self._format == "jsonl":
            output.print_records([record])
        elif self._format == "csv":
            record["evidence"] = [f"{each.page} ({', '.join(each.properties)})" for each in found.evidence]
            output.print_document(write_csv(self._fields, [record]).removeprefix(self._header))
        else:
            self._rows.append(_row(found) + ([status] if self._has_status else []))

    def finish(self) -> None:
        output.print_table((*COLUMNS, Column("Status")) if self._has_status else COLUMNS, self._rows)

    def summary(self, pages: int, *, is_rough: bool) -> str:
        if is_rough:
            return f"{self.verdicts.total():,} of {counted(pages, 'page')} passed the first stage."
        found, uncertain = self.verdicts["homepage"], self.verdicts["uncertain"]
        if not found and not uncertain:
            hint = "; --all shows the pages that came closest" if self.verdicts and not self._everything else ""
            return f"No researcher's homepage was found in {counted(pages, 'page')}{hint}."
        return f"{counted(found, 'homepage')} and {counted(uncertain, 'uncertain page')} in {counted(pages, 'page')}."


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


def _row(found: Candidate) -> list[Cell]:
    person = Detailed(found.name or "-", [found.affiliation or "", f"ORCID {found.orcid}" if found.orcid else ""])
    lists = [f"papers: {'on this page' if url == found.url else url}" for url in found.lists[:1]]
    score = f"{found.score:.2f}" if found.score < 1 else f"{found.score:g}"
    return [person, Detailed(found.url, lists), score, found.verdict]
