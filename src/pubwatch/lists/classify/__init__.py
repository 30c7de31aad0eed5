"""Decides whether a page is a publication list."""
