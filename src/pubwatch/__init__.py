"""Find publication lists, turn them into citations, and report the new papers."""

from importlib import import_module
from typing import TYPE_CHECKING

from pubwatch.errors import FetchError, InputError, ModelError, PubwatchError

if TYPE_CHECKING:
    from pubwatch.api import extract, extract_html, parse, parse_all, scan_site
    from pubwatch.citations import Citation
    from pubwatch.citations.citation import Resource
    from pubwatch.citations.names import Name, split_names
    from pubwatch.formats import export
    from pubwatch.lists.results import Block, Verdict
    from pubwatch.scan import PageState, Scan
    from pubwatch.settings import Settings

__all__ = [
    "Block",
    "Citation",
    "FetchError",
    "InputError",
    "ModelError",
    "Name",
    "PageState",
    "PubwatchError",
    "Resource",
    "Scan",
    "Settings",
    "Verdict",
    "export",
    "extract",
    "extract_html",
    "parse",
    "parse_all",
    "scan_site",
    "split_names",
]

#: Each module is loaded when one of its names is first used, so that `import pubwatch` is quick.
_NAMES = {
    "pubwatch.api": ("extract", "extract_html", "parse", "parse_all", "scan_site"),
    "pubwatch.citations": ("Citation",),
    "pubwatch.citations.names": ("Name", "split_names"),
    "pubwatch.citations.citation": ("Resource",),
    "pubwatch.formats": ("export",),
    "pubwatch.lists.results": ("Block", "Verdict"),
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
