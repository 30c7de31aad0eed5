"""Logging in, settings, and the operator's users."""
