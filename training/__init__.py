"""Rebuilds every shipped model from a labelled corpus and generated pages."""
