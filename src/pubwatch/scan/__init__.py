"""Scans a site, given its pages as last seen, and returns its pages, lists and citations. It uses no database."""

from pubwatch.fetch.failures import Failure
from pubwatch.scan.results import Scan, Site
from pubwatch.scan.sites import Job, scan_sites
from pubwatch.scan.state import PageState

__all__ = ["Failure", "Job", "PageState", "Scan", "Site", "scan_sites"]
