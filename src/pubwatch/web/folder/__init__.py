"""The folder of papers."""
