"""Prints results, tables and progress to the terminal."""
