"""Prints real records in real citation styles, with exact labels."""
