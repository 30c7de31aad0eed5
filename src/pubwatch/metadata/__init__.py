"""Parses records that are already structured: BibTeX, JSON-LD, microdata, COinS and meta tags."""
