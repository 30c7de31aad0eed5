"""The forms for sites."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms

from pubwatch import watchlist
from pubwatch.errors import InputError
from pubwatch.watchlist.addresses import parse_address
from pubwatch.watchlist.labels import MAX_LABEL_LENGTH, clean_tags, split_tags

Raw = TypeVar("Raw")
Cleaned = TypeVar("Cleaned")


class AddressField(forms.CharField):
    """A text field for a URL. An input of type "url" would reject an address without a scheme."""

    widget = forms.TextInput({"inputmode": "url", "autocapitalize": "off", "spellcheck": "false"})

    def clean(self, value: Any) -> str:
        raw: str = super().clean(value)
        _validate(parse_address, raw)
        return raw


class TagsField(forms.CharField):
    """Tags separated as in a CSV cell: by semicolons if there are any, or else by commas."""

    def __init__(self, help_text: str = "Optional, with commas between them, as in: glaciers, my department") -> None:
        super().__init__(required=False, help_text=help_text)

    def clean(self, value: Any) -> list[str]:
        text = super().clean(value)
        return _validate(clean_tags, split_tags(text))


class NameAndTagsForm(forms.Form):
    name = forms.CharField(
        required=False, max_length=MAX_LABEL_LENGTH, help_text="Optional: the researcher or the group."
    )
    tags = TagsField()


class AddSiteForm(NameAndTagsForm):
    url = AddressField(
        label="Address", help_text="A researcher's or a lab's home page, their publication list, or an ORCID iD."
    )
    field_order = ("url",)


class EditSiteForm(NameAndTagsForm):
    is_rendered = forms.BooleanField(
        label="Render the site",
        required=False,
        help_text="Load its pages in a browser, for a list that JavaScript fills. "
        "Only the operator can change this while others follow the site too.",
    )


class MarkPageForm(forms.Form):
    url = forms.CharField()
    is_list = forms.TypedChoiceField(choices=[("0", "no"), ("1", "yes")], coerce=lambda value: value == "1")


class ImportForm(forms.Form):
    file = forms.FileField(required=False, help_text="Excel (.xlsx), CSV, text or OPML, up to 5 MB.")
    text = forms.CharField(
        label="Or paste the sites",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 7, "spellcheck": "false"}),
        help_text="An address or ORCID iD on each line, with or without a name. Rows from a spreadsheet work too.",
    )
    tags = TagsField("Optional, with commas between them. Every site gets them.")

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        if bool(file := given["file"]) == bool(given["text"].strip()):
            raise forms.ValidationError(f"Choose a file or paste the sites{', but not both' if file else ''}.")
        body, name = (file.read(watchlist.MAX_BYTES + 1), file.name) if file else (given["text"].encode(), "The text")
        return given | {
            "name": file.name if file else "pasted text",
            "sites": _validate(lambda body: watchlist.read(body, name), body),
        }


def _validate(read: Callable[[Raw], Cleaned], given: Raw) -> Cleaned:
    try:
        return read(given)
    except InputError as error:
        raise forms.ValidationError(str(error)) from None
