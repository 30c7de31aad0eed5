"""A site and its last state to its pages, lists and citations."""

from pubwatch.scan.results import Failure, PageState, Scan, Site

__all__ = ["Failure", "PageState", "Scan", "Site"]
