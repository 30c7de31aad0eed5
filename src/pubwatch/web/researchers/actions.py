"""Change a researcher, and claim or reject papers."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from pubwatch.errors import InputError
from pubwatch.service.display_text import pluralize
from pubwatch.service.researchers import credits, editing, queries
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user, own_entry, own_researcher, own_site

ANSWERS = {"claim": True, "reject": False, "forget": None}
DONE = {"claim": "Claimed {}.", "reject": "Rejected {}.", "forget": "Forgot your answer about {}."}


class ResearcherForm(forms.Form):
    name = forms.CharField(max_length=200)
    variants = forms.CharField(
        label="Other names",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line: an earlier surname, another script, or initials that are always this person.",
    )
    orcid = forms.CharField(label="ORCID iD", required=False, max_length=200)


@get_or_post
def edit(request: HttpRequest, id_: int) -> HttpResponse:
    researcher = own_researcher(current_user(request), id_)
    initial = {"name": researcher.name, "variants": "\n".join(researcher.variants), "orcid": researcher.orcid}
    form = ResearcherForm(post_data(request), initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        try:
            editing.edit(researcher, name=given["name"], variants=given["variants"].splitlines(), orcid=given["orcid"])
            return redirect("researcher", researcher.id)
        except InputError as error:
            form.add_error(None, str(error))
            researcher.refresh_from_db()
    sites = researcher.subscriptions.filter(part_of=None).order_by("id")
    context = {"section": "researchers", "researcher": researcher, "form": form, "sites": sites}
    return render(request, "researchers/edit.html", context)


@require_POST
def decide(request: HttpRequest, id_: int) -> HttpResponse:
    """Answer for the ticked papers, or take a printed name for the researcher from now on."""
    user = current_user(request)
    researcher = own_researcher(user, id_)
    if variant := request.POST.get("variant"):
        try:
            editing.edit(researcher, variants=[*researcher.variants, variant])
            messages.success(
                request, f"“{variant}” now stands for {researcher.name}, unless it fits somebody else too."
            )
        except InputError as error:
            messages.error(request, str(error))
    elif rows := {own_entry(user, each) for each in request.POST.getlist("paper")}:
        credits.decide_all(list(rows), researcher, ANSWERS[answer := _answer(request)])
        messages.success(request, DONE[answer].format(pluralize(len(rows), "paper")))
    else:
        messages.warning(request, "No paper was ticked.")
    return redirect("researcher", researcher.id)


@require_POST
def credit(request: HttpRequest, publication: str) -> HttpResponse:
    """Answer for one researcher on a paper's page."""
    user = current_user(request)
    row = own_entry(user, publication)
    try:
        researcher = queries.find_researcher(user, request.POST.get("researcher", "")[:500])
        credits.decide(row, researcher, ANSWERS[_answer(request)])
    except InputError as error:
        messages.error(request, str(error).replace("`pubwatch researchers`", "the page Researchers"))
    return redirect("paper", row.shown_id)


@require_POST
def merge(request: HttpRequest, id_: int) -> HttpResponse:
    user = current_user(request)
    researcher = own_researcher(user, id_)
    try:
        found = queries.find_researchers(user, request.POST.get("other", "")[:500])
        others = [each for each in found if each != researcher] or found
        if len(others) > 1:
            raise InputError(f"Several researchers have that name: give {' or '.join(f'#{o.id}' for o in others)}.")
        editing.merge(researcher, others[0])
    except InputError as error:
        messages.error(request, str(error).replace("`pubwatch researchers`", "The page Researchers"))
        return redirect("edit-researcher", researcher.id)
    messages.success(request, "They are now one researcher.")
    return redirect("researcher", researcher.id)


@require_POST
def part(request: HttpRequest, id_: int) -> HttpResponse:
    subscription = own_site(current_user(request), id_)
    try:
        return redirect("researcher", editing.part(subscription).id)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("site", subscription.id)


def _answer(request: HttpRequest) -> str:
    if (answer := request.POST.get("answer", "")) not in ANSWERS:
        raise BadRequest("The answer is claim, reject or forget.")
    return answer
