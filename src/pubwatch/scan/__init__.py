"""A site and its last state to its pages, lists and citations."""

from pubwatch.scan.results import Failure, PageState, Scan, Site
from pubwatch.scan.sites import Job, scan_sites

__all__ = ["Failure", "Job", "PageState", "Scan", "Site", "scan_sites"]
