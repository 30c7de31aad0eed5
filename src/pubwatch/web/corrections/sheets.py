"""Upload an edited spreadsheet, preview it, apply it and undo it."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from pubwatch.codec import from_json
from pubwatch.errors import InputError
from pubwatch.service.corrections import imports
from pubwatch.service.corrections.plans import Plan
from pubwatch.service.corrections.sheets import read_sheet
from pubwatch.web.config import MAX_BODY_BYTES
from pubwatch.web.form_views import get_or_post
from pubwatch.web.ownership import current_user

PAGE_SIZE = 200


class UploadForm(forms.Form):
    file = forms.FileField(
        label="The edited file",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
        help_text=f"CSV in UTF-8, or .xlsx, up to {MAX_BODY_BYTES // 2**20} MB. Unedited rows may be deleted.",
    )
    overwrites = forms.BooleanField(
        label="Overwrite what has changed since the export",
        required=False,
        help_text="Needed only if a site has changed a cell that you edited, or the file has no column as_exported.",
    )


@get_or_post
def upload_page(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    user = current_user(request)
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            sheet = read_sheet(file.read(), file.name)
        except InputError as error:
            form.add_error("file", str(error))
        else:
            stored = imports.store_preview(user, sheet, file.name, overwrites=form.cleaned_data["overwrites"])
            return redirect("correction", stored.id)
    earlier = user.sheet_imports.defer("sheet", "plan").order_by("-id")
    return render(request, "corrections/upload.html", {"section": "folder", "form": form, "earlier": earlier})


@require_safe
def sheet_page(request: HttpRequest, id_: int) -> HttpResponse:
    """Show a file's bad rows if it has any, and else its changes."""
    user = current_user(request)
    stored = get_object_or_404(user.sheet_imports.defer("sheet"), id=id_)
    plan = from_json(Plan, stored.plan)
    rows: list[object] = [*(plan.problems or plan.changes)]
    context = {
        "section": "folder",
        "stored": stored,
        "plan": plan,
        "bad_rows": len({problem.line for problem in plan.problems}),
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "can_undo": stored == imports.find_undoable(user),
    }
    return render(request, "corrections/sheet.html", context)


@require_POST
def apply(request: HttpRequest, id_: int) -> HttpResponse:
    if not imports.apply_preview(get_object_or_404(current_user(request).sheet_imports, id=id_)):
        messages.warning(request, "Nothing was applied. This is what the file would do to your folder as it is now.")
    return redirect("correction", id_)


@require_POST
def undo(request: HttpRequest, id_: int) -> HttpResponse:
    stored = get_object_or_404(current_user(request).sheet_imports, id=id_)
    try:
        if not stored.undone_at:
            imports.undo(stored)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("correction", id_)
