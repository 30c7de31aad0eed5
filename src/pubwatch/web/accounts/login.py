"""Logging in and out."""

from django import forms
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from pubwatch.service.accounts import login
from pubwatch.service.models import User
from pubwatch.web.accounts import links
from pubwatch.web.form_views import accept_stale_token, get_or_post, post_data

MAX_NEXT_LENGTH = 2000


def name_field() -> forms.CharField:
    typing = {"autofocus": True, "autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
    return forms.CharField(label="Name or mail address", max_length=254, widget=forms.TextInput(typing))


def password_field(label: str) -> forms.CharField:
    return forms.CharField(label=label, strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))


def require_password(user: User, password: str) -> None:
    """Raise a form error unless this is the user's password."""
    try:
        if not login.check_password(user, password):
            raise forms.ValidationError("That is not your current password.")
    except login.TooManyAttemptsError as error:
        raise forms.ValidationError(str(error)) from None


class LoginForm(forms.Form):
    username = name_field()
    password = password_field("Password")


@login_not_required
@accept_stale_token
@get_or_post
def log_in(request: HttpRequest) -> HttpResponse:
    form, status = LoginForm(post_data(request)), 200
    if form.is_valid():
        name, password = form.cleaned_data["username"], form.cleaned_data["password"]
        try:
            if user := login.authenticate(name, password, request.META["REMOTE_ADDR"]):
                start_session(request, user)
                return _redirect_to_next(request)
            form.add_error(None, "The name or the password is wrong.")
        except login.TooManyAttemptsError as error:
            form.add_error(None, str(error))
            status = 429
    elif guest := links.ENTRY.user_for(request.GET.get("key", "")):
        start_session(request, guest)
        return _redirect_to_next(request)
    elif request.user.is_authenticated and not form.is_bound:
        return _redirect_to_next(request)
    return render(request, "accounts/login.html", {"form": form}, status=status)


@login_not_required
@accept_stale_token
@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("login")


def start_session(request: HttpRequest, user: User) -> None:
    request.session.clear_expired()
    auth.login(request, user)


def _redirect_to_next(request: HttpRequest) -> HttpResponse:
    path = request.GET.get("next", "")
    is_plain = path.startswith("/") and path.isprintable() and len(iri_to_uri(path)) <= MAX_NEXT_LENGTH
    return HttpResponseRedirect(path if is_plain and url_has_allowed_host_and_scheme(path, None) else "/")
