"""Words to calls to output. A command imports what it needs when it runs, so that `--help` is quick."""

from pubwatch.cli.program import main

__all__ = ["main"]
