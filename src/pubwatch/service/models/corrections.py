"""Edited spreadsheets that a user has read back, and the identifiers of papers that a user has added."""

from django.db import models

from pubwatch.service.models.entries import Entry
from pubwatch.service.models.users import User


class SheetImport(models.Model):
    """It is a preview until it is applied."""

    user = models.ForeignKey(User, models.CASCADE, related_name="sheet_imports")
    #: The file's name.
    name = models.TextField()
    applied_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)
    #: A preview's `corrections.sheets.Sheet`.
    sheet = models.JSONField(null=True)
    #: A cell may replace what has changed since the export.
    overwrites = models.BooleanField(default=False)
    #: Its `corrections.plans.Plan`, which is also what an undo needs.
    plan = models.JSONField()
    #: How many papers it changes.
    papers = models.PositiveIntegerField()


class AddedIdentifier(models.Model):
    """As `Identifier`, for an added paper. It is kept apart, so that it has no effect on other users' papers."""

    value = models.BigIntegerField(db_index=True)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="added_identifiers")
