"""Converts PDF and Word files to plain HTML, in a process with limits."""
