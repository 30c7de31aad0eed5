"""Rebuilds the paragraphs of a PDF file from its characters and their positions."""
