"""Crawls one site: its scope, the frontier and sitemaps. It knows nothing of publications."""
