"""Making, showing and revoking tokens."""

from datetime import timedelta
from secrets import token_urlsafe

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_POST, require_safe

from pubwatch.errors import InputError
from pubwatch.service.accounts import tokens
from pubwatch.service.models import Token
from pubwatch.web.ownership import current_user, own_token

#: How long the browser that made a token can see its secret.
SHOWN_MINUTES = 10
LINK_REVOKED: dict[str, str] = {
    Token.Kind.FEED: "Your feed links are revoked.",
    Token.Kind.HARVEST: "Your harvest link is revoked.",
}


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100)
    #: Differs each time that the form is shown, so that a repeated request can be recognised.
    nonce = forms.CharField(max_length=100, required=False)


@require_POST
def make(request: HttpRequest) -> HttpResponse:
    if not (form := TokenForm(request.POST)).is_valid():
        messages.error(request, "Give the token a name of up to 100 characters.")
        return redirect("settings")
    nonce = form.cleaned_data["nonce"] or token_urlsafe()
    try:
        token = tokens.create_from_seed(current_user(request), form.cleaned_data["name"], _seed(request, nonce))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("settings")
    return redirect(reverse("new-token", args=[token.id], query={"nonce": nonce}))


@require_safe
def show(request: HttpRequest, id_: int) -> HttpResponse:
    token = own_token(current_user(request), id_)
    is_new = timezone.now() - token.created_at < timedelta(minutes=SHOWN_MINUTES)
    secret = is_new and tokens.recover_secret(token, _seed(request, request.GET.get("nonce", "")))
    context = {"section": "settings", "token": token, "secret": secret, "minutes": SHOWN_MINUTES}
    return render(request, "accounts/new_token.html", context)


@require_POST
def revoke(request: HttpRequest, id_: int) -> HttpResponse:
    if not Token.objects.filter(id=id_).exists():
        messages.success(request, "That is revoked already.")
        return redirect("settings")
    tokens.revoke(token := own_token(current_user(request), id_))
    messages.success(request, LINK_REVOKED.get(token.kind, f"The token “{token.name}” is revoked."))
    return redirect("settings")


def _seed(request: HttpRequest, nonce: str) -> bytes:
    """Return a seed that takes the session, the secret key and the nonce. The nonce is not stored."""
    return salted_hmac("pubwatch token", f"{request.session.session_key} {nonce}", algorithm="sha256").digest()
