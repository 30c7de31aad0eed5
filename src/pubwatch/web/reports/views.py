"""Ask for a report, and view or download it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from pubwatch.errors import InputError
from pubwatch.service.folder.filters import parse_years
from pubwatch.service.models import User
from pubwatch.service.reports.page import content_security_policy
from pubwatch.service.reports.scope import Scope, list_tags, make_scope
from pubwatch.service.reports.writing import ReportFormat, write_report
from pubwatch.web.ownership import current_user

MAX_FILE_NAME_LENGTH = 60


class ReportForm(forms.Form):
    year = forms.CharField(required=False, max_length=20, help_text="A year, or a range such as 2022-2026.")
    tag = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Select,
        help_text="The papers on the sites with this tag, and those credited to its researchers on any site.",
    )

    def __init__(self, user: User, **options: Any) -> None:
        super().__init__(initial={"year": timezone.localdate().year}, **options)
        self.user = user
        self.fields["tag"].widget.choices = [("", "Everybody"), *((tag, tag) for tag in list_tags(user))]

    def clean_year(self) -> range | None:
        try:
            return parse_years(text) if (text := self.cleaned_data["year"]) else None
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def make_scope(self) -> Scope | None:
        """Return what the report covers, or None if the form has errors."""
        if not self.is_valid():
            return None
        tag = self.cleaned_data["tag"]
        try:
            return make_scope(self.user, self.cleaned_data["year"], [tag] if tag else [], timezone.localdate())
        except InputError:
            self.add_error("tag", f"None of your sites or departments has the tag “{tag}”.")
            return None


@require_safe
def report_page(request: HttpRequest) -> HttpResponseBase:
    """Show the form. With a query, show the report, or download it if `format` is given."""
    form, format = ReportForm(current_user(request), data=request.GET or None), request.GET.get("format", "")
    if format not in ("", "html", "csv"):
        form.add_error(None, "The format must be html or csv.")
    if not (scope := form.make_scope()):
        context = {"form": form, "section": "report"}
        return render(request, "reports/form.html", context, status=400 if form.errors else 200)
    return _stream(scope, "csv" if format == "csv" else "html", is_download=bool(format))


def _stream(scope: Scope, format: ReportFormat, *, is_download: bool) -> StreamingHttpResponse:
    name = slugify(" ".join(["report", scope.period, *scope.tags]).replace("–", "-"), allow_unicode=True)
    headers = {
        "Content-Disposition": content_disposition_header(is_download, f"{name[:MAX_FILE_NAME_LENGTH]}.{format}"),
        # The app's own policy would block the stylesheet inside the page.
        "Content-Security-Policy": f"{content_security_policy()}; frame-ancestors 'none'",
    }
    parts = (part.encode(errors="replace") for part in write_report(scope, format))
    return StreamingHttpResponse(parts, content_type=f"text/{format}; charset=utf-8", headers=headers)
