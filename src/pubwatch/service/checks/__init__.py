"""Checks the watched sites and stores the results."""
