"""The form for correcting a paper."""

import re
from typing import Any

from django import forms

from pubwatch.citations import Citation
from pubwatch.citations.names import parse_authors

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
AUTHORS_HELP = "One on each line, or parted by commas or semicolons. End with “et al.” if there are more."
#: Begins the authors if the page's owner is left out and their name is not known, as it does in a byline.
WITH = "with "
CONTRIBUTORS = ("editors", "translators")


def _text(label: str, max_length: int = 1000) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=max_length, empty_value=None)


def _names(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=100_000, help_text="Parted by semicolons.")


class CitationForm(forms.Form):
    title = forms.CharField(max_length=2000, widget=forms.Textarea({"rows": 2}))
    authors = forms.CharField(
        required=False, max_length=100_000, widget=forms.Textarea({"rows": 4}), help_text=AUTHORS_HELP
    )
    editors, translators = _names("Editors"), _names("Translators")
    venue, edition = _text("Venue"), _text("Edition", 100)
    year = forms.IntegerField(required=False, min_value=1000, max_value=9999)
    volume, issue, pages = _text("Volume", 100), _text("Issue", 100), _text("Pages", 100)
    type = forms.TypedChoiceField(required=False, choices=[UNKNOWN, *TYPES.items()], empty_value=None)
    status = forms.TypedChoiceField(required=False, choices=[UNKNOWN, *STATUSES.items()], empty_value=None)
    doi = _text("DOI")
    pdf_url = _text("Address of the PDF", 4000)

    def __init__(self, citation: Citation, data: Any = None) -> None:
        self._citation = citation
        self._owner = [citation.owner] if citation.omits_owner and citation.owner else []
        lead = WITH if citation.omits_owner and citation.authors and not self._owner else ""
        authors = lead + "\n".join([*self._owner, *citation.authors, *["et al."] * citation.et_al])
        initial = {name: getattr(citation, name) for name in self.base_fields}
        initial |= {name: "; ".join(getattr(citation, name)) for name in CONTRIBUTORS}
        super().__init__(data, initial=initial | {"authors": authors})
        # The page sends back what it showed, since a check may change the paper while the form is open.
        for name, field in self.fields.items():
            field.show_hidden_initial = data is None or self.add_initial_prefix(name) in data

    def changes(self) -> dict[str, object]:
        """Return the citation's fields that the user changed."""
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        for name in changed.keys() & CONTRIBUTORS:
            changed[name] = parse_authors(changed[name], getattr(self._citation, name))[0]
        byline = self._parse_byline(changed.pop("authors")) if "authors" in changed else {}
        return changed | byline

    def _parse_byline(self, text: str) -> dict[str, object]:
        names, et_al = parse_authors(text.removeprefix(WITH), [*self._owner, *self._citation.authors])
        if self._owner and list(names[:1]) == self._owner:
            return {"authors": names[1:], "et_al": et_al, "omits_owner": True}
        return {"authors": names, "et_al": et_al, "omits_owner": text.startswith(WITH)}

    def clean_title(self) -> str:
        return " ".join(self.cleaned_data["title"].split())

    def clean_doi(self) -> str | None:
        doi = DOI_PREFIX.sub("", self.cleaned_data["doi"] or "")
        if doi and not doi.startswith("10."):
            raise forms.ValidationError("A DOI starts with 10., as in 10.1000/182.")
        return doi or None

    def clean_pdf_url(self) -> str | None:
        url: str | None = self.cleaned_data["pdf_url"]
        if url and "pdf_url" in self.changed_data and not url.lower().startswith(("http://", "https://")):
            raise forms.ValidationError("The address must start with http:// or https://.")
        return url
