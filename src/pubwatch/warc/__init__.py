"""Reads web archives."""
