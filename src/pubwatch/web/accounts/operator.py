"""The operator's pages: inviting, listing and removing users."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from pubwatch.errors import InputError
from pubwatch.service.accounts import users
from pubwatch.service.models import User
from pubwatch.web import config
from pubwatch.web.accounts import links, mails
from pubwatch.web.accounts.address import address_field
from pubwatch.web.form_views import get_or_post, post_data
from pubwatch.web.ownership import current_user

PAGE_SIZE = 100


class InvitationForm(forms.Form):
    name = forms.CharField(
        label="User name",
        max_length=150,
        help_text="One word, such as ada or k.moss.",
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    email = address_field("Optional. Their digests go there.")


class NewLinkForm(forms.Form):
    email = address_field("Correct it here if it was mistyped.")
    #: Identifies the link to replace, so that a repeated request does not void the new one.
    replaces = forms.CharField(required=False, widget=forms.HiddenInput)


@get_or_post
def users_page(request: HttpRequest) -> HttpResponse:
    _require_operator(request)
    if (form := InvitationForm(post_data(request))).is_valid():
        try:
            return _invite(request, form.cleaned_data["name"], form.cleaned_data["email"])
        except InputError as error:
            form.add_error("name", str(error))
    everyone = User.objects.annotate(sites=Count("subscriptions", filter=Q(subscriptions__part_of=None))).order_by("id")
    page = Paginator(everyone, PAGE_SIZE).get_page(request.GET.get("page"))
    accounts = [(user, users.delivery_error(user)) for user in page]
    context = {"section": "settings", "form": form, "page": page, "accounts": accounts}
    return render(request, "accounts/users.html", context)


@get_or_post
def invitation(request: HttpRequest, id_: int) -> HttpResponse:
    """Show an invitation's link, or replace it. The key is in the address, so that a reload shows the same link."""
    user = get_object_or_404(_others(request), id=id_)
    if user.has_usable_password():  # otherwise the operator could take over the account
        messages.info(request, f"{user.username} has set a password, and needs no invitation.")
        return redirect("users")
    form = NewLinkForm(post_data(request), initial={"email": user.email, "replaces": user.get_session_auth_hash()})
    if form.is_valid():
        address = form.cleaned_data["email"] if "email" in request.POST else user.email
        if _replace_link(user, address, form.cleaned_data["replaces"]):
            mails.send_invitation(request, user)
        return _redirect_to_link(user)
    key = request.GET.get("key", "")
    context = {
        "section": "settings",
        "form": form,
        "account": user,
        "link": links.PASSWORD.user_for(key) == user and links.password_url(user, key),
        "days": config.LINK_DAYS,
        "can_mail": mails.is_configured(),
    }
    return render(request, "accounts/invited.html", context)


@require_POST
def remove(request: HttpRequest, id_: int) -> HttpResponse:
    others = _others(request)
    if User.objects.filter(id=id_).exists():
        users.remove(user := get_object_or_404(others, id=id_))
        messages.success(request, f"{user.username} is removed.")
    else:
        messages.success(request, "That user is removed already.")
    return redirect(reverse("users", query=request.GET))


def _invite(request: HttpRequest, name: str, address: str) -> HttpResponse:
    with transaction.atomic():
        same = _others(request).filter(username=User.normalize_username(name), email=address).first()
        if same and not same.has_usable_password():
            messages.info(request, f"{name} was invited already.")
            return _redirect_to_link(same)
        if users.is_taken(name):
            raise InputError(f"There is a user {name} already.")
        user = users.add(name, users.Preferences(email=address))
    mails.send_invitation(request, user)
    return _redirect_to_link(user)


@transaction.atomic
def _replace_link(user: User, address: str, replaces: str) -> bool:
    """Set the address and void the earlier links. Return False if that was done already."""
    user.refresh_from_db()
    if user.has_usable_password():
        raise Http404
    if address == user.email and replaces and replaces != user.get_session_auth_hash():
        return False
    users.change(user, users.Preferences(email=address))
    user.set_unusable_password()  # a new random value invalidates the earlier links
    user.save(update_fields=["password"])
    return True


def _redirect_to_link(user: User) -> HttpResponse:
    return redirect(reverse("invitation", args=[user.id], query={"key": links.PASSWORD.key_for(user)}))


def _others(request: HttpRequest) -> QuerySet[User]:
    _require_operator(request)
    return User.objects.exclude(id=current_user(request).id)


def _require_operator(request: HttpRequest) -> None:
    if not current_user(request).is_staff:
        raise Http404
