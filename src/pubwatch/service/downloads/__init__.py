"""Saves papers' full texts in a folder on disk, under their keys."""
