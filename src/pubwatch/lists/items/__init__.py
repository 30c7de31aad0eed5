"""Finds a page's items and the headings above them."""
