"""A PostgreSQL backend for Django, with the SQLite behaviour that the service relies on."""
