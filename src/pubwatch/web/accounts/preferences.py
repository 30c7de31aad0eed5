"""The settings page, with digests, feed links and API tokens, and the unsubscribe page."""

import re

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.validators import RegexValidator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from pubwatch.errors import InputError
from pubwatch.service.accounts import tokens, users
from pubwatch.service.models import Token, User
from pubwatch.settings import MAIL_ADDRESS
from pubwatch.web import config
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user, own_token

FREQUENCIES = {
    User.Frequency.EACH_CHECK: "After each check that finds something",
    User.Frequency.WEEKLY: "Once a week",
    User.Frequency.NEVER: "Never",
}
MAX_KEYWORDS = 200


def address_field(hint: str) -> forms.CharField:
    whole = re.compile(rf"\A(?:{MAIL_ADDRESS.pattern})\Z", MAIL_ADDRESS.flags)
    is_address = RegexValidator(whole, "Enter a mail address such as ada@example.org.")
    return forms.CharField(
        label="Mail address", required=False, help_text=hint, validators=[is_address], widget=forms.EmailInput
    )


class DigestForm(forms.Form):
    email = address_field("For digests, and for a link if you forget your password.")
    frequency = forms.ChoiceField(label="Send a digest", choices=FREQUENCIES, widget=forms.RadioSelect)
    keywords = forms.CharField(
        label="Keyword filter",
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 3}),
        help_text="One word or phrase on each line. Digests then tell only of papers with one of them in the title, "
        "authors or venue. The folder keeps every paper.",
    )
    wants_published = forms.BooleanField(label="Also tell me when a known paper is now published", required=False)

    def clean_keywords(self) -> list[str]:
        lines = (" ".join(line.split()) for line in self.cleaned_data["keywords"].splitlines())
        if len(keywords := list(dict.fromkeys(filter(None, lines)))) > MAX_KEYWORDS:
            raise forms.ValidationError(f"Enter at most {MAX_KEYWORDS} keywords.")
        return keywords


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100)


@get_or_post
def settings_page(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    present = {name: getattr(user, name) for name in DigestForm.base_fields} | {"keywords": "\n".join(user.keywords)}
    if (form := DigestForm(post_data(request), initial=present)).is_valid():
        users.change(user, users.Preferences(**form.cleaned_data))
        messages.success(request, "Your settings are saved.")
        return redirect("settings")
    feed, settings = user.tokens.filter(kind=Token.Kind.FEED).first(), config.current()
    context = {
        "section": "settings",
        "form": form,
        "can_mail": bool(settings.smtp_url),
        "trouble": users.delivery_error(user),
        "feed": feed,
        "feed_url": feed and f"{config.base_url()}/feeds/{feed.secret}/folder.atom",
        "tokens": user.tokens.filter(kind=Token.Kind.API).order_by("id"),
        "sites": user.subscriptions.filter(part_of=None).count(),
        "max_sites": settings.max_sites,
        "max_crawls": settings.max_crawls,
    }
    return render(request, "accounts/settings.html", context)


@require_POST
def make_feed_link(request: HttpRequest) -> HttpResponse:
    if not tokens.feed_secret(user := current_user(request)):
        tokens.create(user, Token.Kind.FEED)
    return redirect("/settings#feeds")


@require_POST
def make_token(request: HttpRequest) -> HttpResponse:
    """Create an API token and show it without a redirect, so that the secret is never stored in the session."""
    if not (form := TokenForm(request.POST)).is_valid():
        messages.error(request, "Give the token a name of up to 100 characters.")
        return redirect("settings")
    try:
        token, secret = tokens.create(current_user(request), Token.Kind.API, form.cleaned_data["name"])
    except InputError as error:
        messages.error(request, str(error))
        return redirect("settings")
    context = {"section": "settings", "token": token, "secret": secret}
    return render(request, "accounts/new_token.html", context)


@require_POST
def revoke_token(request: HttpRequest, id_: int) -> HttpResponse:
    tokens.revoke(token := own_token(current_user(request), id_))
    is_feed = token.kind == Token.Kind.FEED
    messages.success(request, "Your feed links are revoked." if is_feed else f"The token “{token.name}” is revoked.")
    return redirect("settings")


@csrf_exempt
@login_not_required
@get_or_post
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """Unsubscribe a user. Under RFC 8058, mail clients post here without a cookie and must not be redirected."""
    if not (user := tokens.authenticate(Token.Kind.UNSUBSCRIBE, secret)):
        raise Http404
    if request.method == "POST":
        users.change(user, users.Preferences(frequency=User.Frequency.NEVER))
    return render(request, "accounts/unsubscribe.html", {"is_done": user.frequency == User.Frequency.NEVER})
