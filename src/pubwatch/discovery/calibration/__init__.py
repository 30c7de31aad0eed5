"""Measure each discovery setting on a labelled sample of a crawl, as in section 7 of the paper."""
