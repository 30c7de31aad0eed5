"""Changing the mail address. It can reset the password, so a change takes the password and a confirmation."""

import re
from datetime import timedelta

from django import forms
from django.contrib import messages
from django.core.validators import RegexValidator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from pubwatch.service.accounts import users
from pubwatch.service.accounts.rate_limits import RateLimit
from pubwatch.service.models import User
from pubwatch.settings import MAIL_ADDRESS
from pubwatch.web import config
from pubwatch.web.accounts import links, mails
from pubwatch.web.accounts.login import password_field, require_password
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user

CONFIRMATIONS = RateLimit("confirmation for", 5, timedelta(hours=1))
#: A form that is sent twice mails one link.
SAME_CONFIRMATION = RateLimit("confirmation to", 1, timedelta(minutes=1))


def address_field(hint: str, label: str = "Mail address") -> forms.CharField:
    whole = re.compile(rf"\A(?:{MAIL_ADDRESS.pattern})\Z", MAIL_ADDRESS.flags)
    is_address = RegexValidator(whole, "Enter a mail address such as ada@example.org.")
    return forms.CharField(
        label=label, required=False, help_text=hint, validators=[is_address], widget=forms.EmailInput
    )


class AddressForm(forms.Form):
    email = address_field("Leave it empty to have no address.", "New mail address")
    current = password_field("Current password")

    def __init__(self, user: User, data: QueryDict | None) -> None:
        super().__init__(data, initial={"email": user.pending_email or user.email})
        self.user = user

    def clean_current(self) -> None:
        require_password(self.user, self.cleaned_data["current"])


@get_or_post
def change(request: HttpRequest) -> HttpResponse:
    if not (form := AddressForm(user := current_user(request), post_data(request))).is_valid():
        context = {"section": "settings", "form": form, "can_mail": mails.is_configured()}
        return render(request, "accounts/change_address.html", context)
    address = form.cleaned_data["email"]
    if address and address != user.email and mails.is_configured():
        _ask_for_confirmation(request, user, address)
    else:
        _set_address(request, user, address)
    return redirect("settings")


@get_or_post
def confirm(request: HttpRequest, key: str) -> HttpResponse:
    """Confirm an address. It takes a log-in, or the owner of a mistyped address could take the account."""
    if (user := current_user(request)) != links.ADDRESS.user_for(key):
        return render(request, "accounts/spent_confirmation.html", {"days": config.LINK_DAYS}, status=404)
    if user.pending_email and request.method != "POST":
        return render(request, "accounts/confirm_address.html")
    _set_address(request, user, user.pending_email or user.email)
    return redirect("settings")


@require_POST
def cancel(request: HttpRequest) -> HttpResponse:
    users.set_pending_email(current_user(request), "")
    messages.success(request, "No address waits to be confirmed now.")
    return redirect("settings")


def _ask_for_confirmation(request: HttpRequest, user: User, address: str) -> None:
    if not (first := SAME_CONFIRMATION.admit(f"{user.id} {address}")):
        users.set_pending_email(user, address)
    elif attempt := CONFIRMATIONS.admit(str(user.id)):
        users.set_pending_email(user, address)
        mails.send_confirmation(request, user, [first, attempt])
    else:
        first.delete()
        messages.error(request, "You have asked for too many confirmation links. Try again in an hour.")


def _set_address(request: HttpRequest, user: User, address: str) -> None:
    if old_address := users.replace_email(user, address):
        mails.send_change_notice(user, old_address)
    messages.success(request, f"Your mail address is {address}." if address else "You have no mail address now.")
