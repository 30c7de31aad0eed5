"""Measurements of speed. Each is a ratio or a rate from one run, in CPU time."""
