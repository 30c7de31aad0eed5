"""Backups: everything in the database, in one file that later releases can still read."""

from pubwatch.service.backup.recovery import RestoreResult, restore
from pubwatch.service.backup.snapshot import save

__all__ = ["RestoreResult", "restore", "save"]
