"""Renders a page in Chromium, whose every request goes through the fetcher."""
