"""Views to request a reset link, set a password from a link, and change a password."""

from contextlib import suppress
from datetime import timedelta
from threading import Thread

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from pubwatch.service.accounts import login
from pubwatch.service.accounts.rate_limits import RateLimit
from pubwatch.service.models import User
from pubwatch.web import config
from pubwatch.web.accounts import links, mails
from pubwatch.web.accounts.login import LoginForm, name_field, password_field, require_password, start_session
from pubwatch.web.form_views import accept_stale_token, get_or_post, post_data
from pubwatch.web.ownership import current_user

RESETS_FROM_CLIENT = RateLimit("reset from", 10, timedelta(minutes=login.WINDOW_MINUTES))
#: Without this, a user could try guesses as their own password at an address that they share with another.
CHANGES = RateLimit("password of", 10, timedelta(minutes=login.WINDOW_MINUTES))
MAX_PASSWORD_LENGTH = 1000


def _new_password_field(label: str, hint: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, strip=False, max_length=MAX_PASSWORD_LENGTH, help_text=hint, widget=widget)


class ResetForm(forms.Form):
    name = name_field()


class NewPasswordForm(forms.Form):
    password = _new_password_field("New password", "At least 8 characters, and not a common one.")
    again = _new_password_field("New password again")

    def __init__(self, user: User, data: QueryDict | None) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, self.user)
        return password

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")

    def save(self) -> bool:
        """Save the password. Return False if another request has changed it meanwhile."""
        unchanged = User.objects.filter(id=self.user.id, password=self.user.password)
        self.user.set_password(self.cleaned_data["password"])
        return bool(unchanged.update(password=self.user.password, pending_email="", link_error=""))


class ChangeForm(NewPasswordForm):
    current = password_field("Current password")
    field_order = ("current",)

    def clean_current(self) -> None:
        require_password(self.user, self.cleaned_data["current"])

    def clean(self) -> None:
        if not self.errors and not CHANGES.admit(str(self.user.id)):
            raise forms.ValidationError(str(login.TooManyAttemptsError()))


@login_not_required
@get_or_post
def ask_for_link(request: HttpRequest) -> HttpResponse:
    form, can_mail, status = ResetForm(post_data(request)), mails.is_configured(), 200
    if can_mail and form.is_valid():
        if RESETS_FROM_CLIENT.admit(login.client_key(request.META["REMOTE_ADDR"])):
            Thread(target=mails.send_resets, args=(form.cleaned_data["name"],), name="reset", daemon=True).start()
            messages.info(request, "If that account exists and has a mail address, a link is on its way there.")
            return redirect("login")
        form.add_error(None, str(login.TooManyAttemptsError()))
        status = 429
    return render(request, "accounts/reset.html", {"form": form, "can_mail": can_mail}, status=status)


@login_not_required
@accept_stale_token
@get_or_post
def follow_link(request: HttpRequest, key: str) -> HttpResponse:
    if user := links.PASSWORD.user_for(key):
        if not (form := NewPasswordForm(user, post_data(request))).is_valid():
            return render(request, "accounts/new_password.html", {"form": form, "account": user})
        user = user if form.save() else None
    if not (user := user or _authenticate_repeat(request)):
        return render(request, "accounts/spent_link.html", {"days": config.LINK_DAYS}, status=404)
    login.reset_attempts(user)
    start_session(request, user)
    messages.success(request, f"Your password is set. Next time, log in as “{user.username}”.")
    return redirect("/")


@login_not_required
@accept_stale_token
def change(request: HttpRequest) -> HttpResponse:
    """Change the password. A repeated request comes without a log-in, since the first one ended its session."""
    if request.user.is_authenticated:
        return _change_own(request)
    if user := _authenticate_repeat(request):
        return _finish_change(request, user)
    return redirect_to_login(request.path)


@get_or_post
def _change_own(request: HttpRequest) -> HttpResponse:
    form = ChangeForm(user := current_user(request), post_data(request))
    if form.is_valid() and form.save():
        return _finish_change(request, user)
    if not form.has_error("password") and (changed := _authenticate_repeat(request)):
        return _finish_change(request, changed)
    return render(request, "accounts/change_password.html", {"form": form, "section": "settings"})


def _finish_change(request: HttpRequest, user: User) -> HttpResponse:
    start_session(request, user)
    messages.success(request, "Your password is changed, and your other browsers are logged out.")
    return redirect("settings")


def _authenticate_repeat(request: HttpRequest) -> User | None:
    """Return the user if the form's new password is theirs already, as it is when the form is sent twice."""
    if not (form := LoginForm(request.POST)).is_valid() or request.POST.get("again") != form.cleaned_data["password"]:
        return None
    with suppress(login.TooManyAttemptsError):
        name, password = form.cleaned_data["username"], form.cleaned_data["password"]
        return login.authenticate(name, password, request.META["REMOTE_ADDR"])
    return None
