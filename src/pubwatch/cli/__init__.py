"""The command-line interface."""

from pubwatch.cli.program import main

__all__ = ["main"]
