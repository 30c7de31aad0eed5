"""Finds the records in JSON, YAML, CSV, RIS and the values of scripts, and maps them to citations."""
