"""Watched sites: the database, checks, folders, digests and backups.

Importing this package sets Django up. The database is only used inside `database.open_database(...)`.
"""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "pubwatch.service.db.config"
django.setup()
