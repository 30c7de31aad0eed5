"""The operator's pages: inviting, listing and removing users."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from pubwatch.errors import InputError
from pubwatch.service.accounts import users
from pubwatch.service.delivery.message import DeliveryError
from pubwatch.service.models import User
from pubwatch.web import config
from pubwatch.web.accounts import links, mails
from pubwatch.web.accounts.preferences import address_field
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

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if users.is_taken(name):
            raise forms.ValidationError(f"There is a user {name} already.")
        return name


@get_or_post
def users_page(request: HttpRequest) -> HttpResponse:
    _require_operator(request)
    if (form := InvitationForm(post_data(request))).is_valid():
        try:
            user = users.add(form.cleaned_data["name"], users.Preferences(email=form.cleaned_data["email"]))
        except InputError as error:
            form.add_error("name", str(error))
        else:
            return _invite(request, user)
    everyone = User.objects.annotate(sites=Count("subscriptions", filter=Q(subscriptions__part_of=None))).order_by("id")
    page = Paginator(everyone, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "accounts/users.html", {"section": "settings", "form": form, "page": page})


@require_POST
def invite_again(request: HttpRequest, id_: int) -> HttpResponse:
    user = get_object_or_404(_others(request), id=id_)
    if user.has_usable_password():  # otherwise the operator could take over the account
        raise Http404
    user.set_unusable_password()  # a new random value invalidates the earlier link
    user.save(update_fields=["password"])
    return _invite(request, user)


@require_POST
def remove(request: HttpRequest, id_: int) -> HttpResponse:
    users.remove(user := get_object_or_404(_others(request), id=id_))
    messages.success(request, f"{user.username} is removed.")
    return redirect("users")


def _invite(request: HttpRequest, user: User) -> HttpResponse:
    try:
        if mails.send_invitation(user):
            messages.success(request, f"The invitation was mailed to {user.email}.")
    except DeliveryError as error:
        messages.warning(request, f"The invitation was not mailed. {error}")
    context = {"section": "settings", "account": user, "link": links.password_url(user), "days": config.LINK_DAYS}
    return render(request, "accounts/invited.html", context)


def _others(request: HttpRequest) -> QuerySet[User]:
    _require_operator(request)
    return User.objects.exclude(id=current_user(request).id)


def _require_operator(request: HttpRequest) -> None:
    if not current_user(request).is_staff:
        raise Http404
