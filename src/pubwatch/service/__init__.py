"""Watched sites: the database, checks, folders, digests and backups, and under `web` the app and its API.

Importing this package sets Django up. Nothing is read or written outside `database.opened(...)`.
"""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "pubwatch.service.db.config"
django.setup()
