"""Finds, fetches and reads the CVs, scripts and data files that hold a site's papers."""
