"""A database backend for Django: PostgreSQL, made to behave as the service relies on SQLite to."""
