"""The followed sites."""
