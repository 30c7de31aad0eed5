"""What is typed about sites."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django import forms

from pubwatch import watchlist
from pubwatch.errors import InputError
from pubwatch.service.sites.validation import MAX_LABEL, address_of, tags_of

Given = TypeVar("Given")
Read = TypeVar("Read")


class AddressField(forms.CharField):
    """A URL input would refuse an address without its scheme."""

    widget = forms.TextInput({"inputmode": "url", "autocapitalize": "off", "spellcheck": "false"})

    def clean(self, value: Any) -> str:
        typed: str = super().clean(value)
        _checked(address_of, typed)
        return typed


class TagsField(forms.CharField):
    """Parted as in a CSV cell: by semicolons or, without one, by commas."""

    def __init__(self, help_text: str = "Optional, with commas between them, as in: glaciers, my department") -> None:
        super().__init__(required=False, help_text=help_text)

    def clean(self, value: Any) -> list[str]:
        text = super().clean(value)
        return _checked(tags_of, text.split(";" if ";" in text else ","))


class Description(forms.Form):
    name = forms.CharField(required=False, max_length=MAX_LABEL, help_text="Optional: the researcher or the group.")
    tags = TagsField()


class NewSite(Description):
    url = AddressField(label="Address", help_text="A researcher's or a lab's home page, or their publication list.")
    field_order = ("url",)


class Editing(Description):
    is_rendered = forms.BooleanField(
        label="Render the site",
        required=False,
        help_text="Load its pages in a browser, for a list that JavaScript fills. "
        "Only the operator can change this while others follow the site too.",
    )


class Mark(forms.Form):
    url = forms.CharField()
    is_list = forms.TypedChoiceField(choices=[("0", "no"), ("1", "yes")], coerce=lambda value: value == "1")


class Import(forms.Form):
    file = forms.FileField(required=False, help_text="Text, CSV or OPML, up to 5 MB.")
    text = forms.CharField(
        label="Or paste the sites",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 7, "spellcheck": "false"}),
        help_text="An address on each line, with or without a name. Rows from a spreadsheet work too.",
    )
    tags = TagsField("Optional, with commas between them. Every site gets them.")

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        if bool(file := given["file"]) == bool(given["text"].strip()):
            raise forms.ValidationError(f"Choose a file or paste the sites{', but not both' if file else ''}.")
        body, name = (file.read(watchlist.MAX_BYTES + 1), file.name) if file else (given["text"].encode(), "The text")
        return given | {"sites": _checked(lambda body: watchlist.read(body, name), body)}


def tags_text(tags: Sequence[str]) -> str:
    """What `TagsField` reads back as these tags."""
    return "; ".join(tags) + ";" if any("," in tag for tag in tags) else ", ".join(tags)


def _checked(read: Callable[[Given], Read], given: Given) -> Read:
    try:
        return read(given)
    except InputError as problem:
        raise forms.ValidationError(str(problem)) from None
