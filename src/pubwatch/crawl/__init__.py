"""The one fetcher, the address guard, robots.txt, scope and the browser. Nothing here knows of publications.

Only the URL functions are offered at this level, so that using them does not load the HTTP client.
"""

from pubwatch.crawl.urls import canonical_url, host_of, looks_like_url, page_key

__all__ = ["canonical_url", "host_of", "looks_like_url", "page_key"]
