"""`pubwatch demo`: runs the real commands on an invented department."""
