"""The settings page, with digests, feed and harvest links and API tokens, and the unsubscribe page."""

from secrets import token_urlsafe
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from pubwatch.errors import InputError
from pubwatch.indexes.results import LABELS
from pubwatch.service.accounts import tokens, users
from pubwatch.service.accounts.keyword_syntax import format_keywords, parse_keywords
from pubwatch.service.models import Token, User
from pubwatch.web import config
from pubwatch.web.accounts import mails
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.oai.views import harvest_url
from pubwatch.web.ownership import current_user

FREQUENCIES = {
    User.Frequency.EACH_CHECK: "After each check that finds something",
    User.Frequency.WEEKLY: "Once a week",
    User.Frequency.NEVER: "Never",
}


class DigestForm(forms.Form):
    frequency = forms.ChoiceField(label="Send a digest", choices=FREQUENCIES, widget=forms.RadioSelect)
    keywords = forms.CharField(
        label="Keyword filter",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Separate words or phrases with commas or lines, and put a phrase that has a comma in quotes. "
        "Digests then tell only of papers with one of them in the title, authors or venue. "
        "The folder keeps every paper.",
    )
    wants_published = forms.BooleanField(label="Also tell me when a known paper is now published", required=False)
    #: The values that the form was shown with, as a query string.
    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_keywords(self) -> list[str]:
        try:
            return parse_keywords(self.cleaned_data["keywords"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def changes(self) -> users.Preferences:
        """Return only what the user changed, so that an old tab does not undo what happened since."""
        shown = DigestForm(QueryDict(self.cleaned_data.pop("shown")))
        before = shown.cleaned_data if shown.is_valid() else {}
        return users.Preferences(**{name: new for name, new in self.cleaned_data.items() if new != before.get(name)})


@get_or_post
def settings_page(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    present = {
        "frequency": user.frequency,
        "keywords": format_keywords(user.keywords, "\n"),
        "wants_published": user.wants_published,
    }
    if (form := DigestForm(post_data(request), initial=present | {"shown": urlencode(present)})).is_valid():
        users.change(user, form.changes())
        messages.success(request, "Your settings are saved.")
        return redirect("settings")
    feed, settings = user.tokens.filter(kind=Token.Kind.FEED).first(), config.current()
    harvest = user.tokens.filter(kind=Token.Kind.HARVEST).first()
    context = {
        "section": "settings",
        "form": form,
        "can_mail": mails.is_configured(),
        "indexes": [LABELS[name] for name in settings.indexes],
        "nonce": token_urlsafe(),
        "trouble": users.delivery_error(user),
        "feed": feed,
        "feed_url": feed and f"{config.base_url()}/feeds/{feed.secret}/folder.atom",
        "harvest": harvest,
        "harvest_url": harvest and harvest_url(harvest.secret),
        "tokens": user.tokens.filter(kind=Token.Kind.API).order_by("id"),
        "sites": user.subscriptions.filter(part_of=None).count(),
        "max_sites": settings.max_sites,
        "max_crawls": settings.max_crawls,
    }
    return render(request, "accounts/settings.html", context)


@require_POST
def make_feed_link(request: HttpRequest) -> HttpResponse:
    tokens.ensure_link(current_user(request), Token.Kind.FEED)
    return redirect("/settings#feeds")


@require_POST
def make_harvest_link(request: HttpRequest) -> HttpResponse:
    tokens.ensure_link(current_user(request), Token.Kind.HARVEST)
    return redirect("/settings#harvest")


@csrf_exempt
@login_not_required
@get_or_post
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """Unsubscribe a user. Under RFC 8058, mail clients post here without a cookie and must not be redirected."""
    if not (user := tokens.authenticate(Token.Kind.UNSUBSCRIBE, secret)):
        raise Http404
    if request.method == "POST":
        users.change(user, users.Preferences(frequency=User.Frequency.NEVER))
        if "from_page" in request.POST:
            return redirect(request.path)
    return render(request, "accounts/unsubscribe.html", {"is_done": user.frequency == User.Frequency.NEVER})
