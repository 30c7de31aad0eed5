"""The form for correcting a paper."""

from typing import Any, get_args

from django import forms

from pubwatch.citations import Citation
from pubwatch.citations.citation import LinkKind
from pubwatch.citations.names import parse_authors
from pubwatch.errors import InputError
from pubwatch.service.corrections import validation

UNKNOWN = ("", "Unknown")
AUTHORS_HELP = "One on each line, or parted by commas or semicolons. End with “et al.” if there are more."
LINKS_HELP = f"One on each line, as in “code https://example.org”. The kinds are {', '.join(get_args(LinkKind))}."
#: Begins the authors if the page's owner is left out and their name is not known, as it does in a byline.
WITH = "with "
CONTRIBUTORS = ("editors", "translators")


def _text(label: str, rows: int = 0, help_text: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else None
    limit = validation.MAX_NAMES_LENGTH
    return forms.CharField(label=label, required=False, max_length=limit, widget=widget, help_text=help_text)


class CitationForm(forms.Form):
    """Only the fields that the user changed are validated, since a site may print anything."""

    title = forms.CharField(widget=forms.Textarea({"rows": 2}))
    authors = _text("Authors", 4, AUTHORS_HELP)
    editors, translators = (_text(name.title(), help_text="Parted by semicolons.") for name in CONTRIBUTORS)
    venue, publisher = _text("Venue"), _text("Publisher")
    year, month = forms.IntegerField(required=False), forms.IntegerField(required=False)
    type = forms.ChoiceField(required=False, choices=[UNKNOWN, *validation.TYPES.items()])
    status = forms.ChoiceField(required=False, choices=[UNKNOWN, *validation.STATUSES.items()])
    volume, issue = _text("Volume"), _text("Issue")
    pages, article_number = _text("Pages"), _text("Article number")
    doi, arxiv, edition = _text("DOI"), _text("arXiv"), _text("Edition")
    url, pdf_url = _text("Address of its page"), _text("Address of the PDF")
    links, abstract = _text("Other links", 2, LINKS_HELP), _text("Abstract", 3)
    is_retracted = forms.BooleanField(label="It is retracted", required=False)

    def __init__(self, citation: Citation, data: Any = None) -> None:
        self._citation = citation
        #: The citation's fields that the user changed, once the form is valid.
        self.changes: dict[str, object] = {}
        self._owner = [citation.owner] if citation.omits_owner and citation.owner else []
        lead = WITH if citation.omits_owner and citation.authors and not self._owner else ""
        initial = {name: getattr(citation, name) for name in self.base_fields}
        initial |= {name: "; ".join(getattr(citation, name)) for name in CONTRIBUTORS}
        initial["authors"] = lead + "\n".join([*self._owner, *citation.authors, *["et al."] * citation.et_al])
        initial["links"] = "\n".join(f"{link.kind} {link.url}" for link in citation.links)
        super().__init__(data, initial=initial)
        # The page sends back what it showed, since a check may change the paper while the form is open.
        for name, field in self.fields.items():
            field.show_hidden_initial = data is None or self.add_initial_prefix(name) in data

    def clean(self) -> None:
        for name in self.changed_data:
            try:
                if name in self.cleaned_data and (name in self.data or self.fields[name].show_hidden_initial):
                    self.changes |= self._parse(name, self.cleaned_data[name])
            except InputError as error:
                self.add_error(name, str(error))

    def _parse(self, name: str, value: Any) -> dict[str, object]:
        if name == "authors":
            names, et_al = parse_authors(value.removeprefix(WITH), [*self._owner, *self._citation.authors])
            return validation.set_byline(self._citation, names, et_al=et_al, omits_owner=value.startswith(WITH))
        if name in CONTRIBUTORS:
            value = parse_authors(value, getattr(self._citation, name)).names
        elif name == "links":
            value = [line.strip().partition(" ")[::2] for line in value.splitlines() if line.strip()]
        return {name: validation.clean(name, value)}
