"""The form for correcting a paper."""

import re
from typing import Any

from django import forms

from pubwatch.citations import Citation

UNKNOWN = ("", "Unknown")
TYPES = {
    "article": "Journal article",
    "conference": "Conference paper",
    "preprint": "Preprint",
    "book": "Book",
    "chapter": "Book chapter",
    "thesis": "Thesis",
    "report": "Report",
}
STATUSES = {"submitted": "Submitted", "to_appear": "To appear", "published": "Published"}
#: "https://doi.org/" or "doi:", which often precedes a pasted DOI.
DOI_PREFIX = re.compile(r"(https?://(dx\.)?doi\.org/|doi:\s*)", re.IGNORECASE)


def _text(label: str, max_length: int = 1000) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=max_length, empty_value=None)


class CitationForm(forms.Form):
    title = forms.CharField(max_length=2000, widget=forms.Textarea({"rows": 2}))
    authors = forms.CharField(
        required=False, max_length=100_000, widget=forms.Textarea({"rows": 4}), help_text="One on each line."
    )
    venue = _text("Venue")
    year = forms.IntegerField(required=False, min_value=1000, max_value=9999)
    volume, issue, pages = _text("Volume", 100), _text("Issue", 100), _text("Pages", 100)
    type = forms.TypedChoiceField(required=False, choices=[UNKNOWN, *TYPES.items()], empty_value=None)
    status = forms.TypedChoiceField(required=False, choices=[UNKNOWN, *STATUSES.items()], empty_value=None)
    doi = _text("DOI")
    pdf_url = _text("Address of the PDF", 4000)

    @classmethod
    def of(cls, citation: Citation, data: Any = None) -> "CitationForm":
        initial = {name: getattr(citation, name) for name in cls.base_fields}
        return cls(data, initial=initial | {"authors": "\n".join(citation.authors)})

    def clean_title(self) -> str:
        return " ".join(self.cleaned_data["title"].split())

    def clean_authors(self) -> tuple[str, ...]:
        return tuple(" ".join(line.split()) for line in self.cleaned_data["authors"].splitlines() if line.strip())

    def clean_doi(self) -> str | None:
        doi = DOI_PREFIX.sub("", self.cleaned_data["doi"] or "")
        if doi and not doi.startswith("10."):
            raise forms.ValidationError("A DOI starts with 10., as in 10.1000/182.")
        return doi or None

    def clean_pdf_url(self) -> str | None:
        url: str | None = self.cleaned_data["pdf_url"]
        if url and url != self.initial["pdf_url"] and not url.lower().startswith(("http://", "https://")):
            raise forms.ValidationError("The address must start with http:// or https://.")
        return url
