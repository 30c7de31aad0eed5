"""Find publication lists, turn them into citations, and report the new papers."""

from importlib import import_module
from typing import TYPE_CHECKING

from pubwatch.errors import FetchError, InputError, ModelError, PubwatchError

if TYPE_CHECKING:
    from pubwatch.api import complete, extract, extract_html, parse, parse_all, scan_site
    from pubwatch.citations import Citation
    from pubwatch.citations.citation import Resource
    from pubwatch.citations.names import Name, split_names
    from pubwatch.discovery.archives.results import ResearcherScan
    from pubwatch.discovery.homepages.records import Candidate
    from pubwatch.formats import export
    from pubwatch.formats.jsonl import load
    from pubwatch.lists.results import Block, Verdict
    from pubwatch.researchers import discover, scan_archives
    from pubwatch.scan import PageState, Scan
    from pubwatch.settings import Settings

__all__ = [
    "Block",
    "Candidate",
    "Citation",
    "FetchError",
    "InputError",
    "ModelError",
    "Name",
    "PageState",
    "PubwatchError",
    "ResearcherScan",
    "Resource",
    "Scan",
    "Settings",
    "Verdict",
    "complete",
    "discover",
    "export",
    "extract",
    "extract_html",
    "load",
    "parse",
    "parse_all",
    "scan_archives",
    "scan_site",
    "split_names",
]

#: Each module is loaded when one of its names is first used, so that `import pubwatch` is quick.
_NAMES = {
    "pubwatch.api": ("complete", "extract", "extract_html", "parse", "parse_all", "scan_site"),
    "pubwatch.citations": ("Citation",),
    "pubwatch.citations.names": ("Name", "split_names"),
    "pubwatch.citations.citation": ("Resource",),
    "pubwatch.discovery.archives.results": ("ResearcherScan",),
    "pubwatch.discovery.homepages.records": ("Candidate",),
    "pubwatch.formats": ("export",),
    "pubwatch.formats.jsonl": ("load",),
    "pubwatch.lists.results": ("Block", "Verdict"),
    "pubwatch.researchers": ("discover", "scan_archives"),
    "pubwatch.scan": ("PageState", "Scan"),
    "pubwatch.settings": ("Settings",),
}

if not TYPE_CHECKING:  # otherwise a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _NAMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
