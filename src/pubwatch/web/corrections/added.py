"""Add a missing paper, and remove it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from ninja.errors import HttpError

from pubwatch.errors import FetchError, InputError
from pubwatch.service.corrections import added, references
from pubwatch.service.models import User
from pubwatch.service.researchers.queries import list_researchers
from pubwatch.web.api.concurrency import extraction_slot
from pubwatch.web.config import current
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user, own_entry


class AddPaperForm(forms.Form):
    reference = forms.CharField(
        label="Reference or DOI",
        max_length=references.MAX_LENGTH,
        widget=forms.Textarea({"rows": 4, "autofocus": True}),
        help_text="A DOI or an arXiv number alone is sent to an index, such as Crossref, to get its record.",
    )

    def __init__(self, user: User, data: Any, researcher: str | None) -> None:
        super().__init__(data, initial={"researcher": researcher})
        self.researchers = {str(each.id): each for each in list_researchers(user)}
        choices = [("", "Those among its authors"), *((id_, each.name) for id_, each in self.researchers.items())]
        self.fields["researcher"] = forms.ChoiceField(label="Credit it to", choices=choices, required=False)


@get_or_post
def add_page(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = AddPaperForm(user, post_data(request), request.GET.get("researcher"))
    if form.is_valid():
        try:
            with extraction_slot(user):
                citation = references.read_reference(form.cleaned_data["reference"], current())
        except (InputError, FetchError, HttpError) as error:
            form.add_error("reference", str(error))
        else:
            entry, is_new = added.add_paper(user, citation, form.researchers.get(form.cleaned_data["researcher"]))
            messages.success(request, "Added. Only you see it." if is_new else "Your folder has this paper already.")
            return redirect("paper", entry.id)
    return render(request, "corrections/add.html", {"section": "folder", "form": form})


@require_POST
def remove(request: HttpRequest, publication: str) -> HttpResponse:
    try:
        added.remove_paper(own_entry(current_user(request), publication))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("paper", publication)
    messages.success(request, "The paper is removed.")
    return redirect("folder")
