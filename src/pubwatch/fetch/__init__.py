"""HTTP requests, with the address guard, robots.txt, rate limits and the browser.

Only the URL functions are exported here, so that using them does not load the HTTP client.
"""

from pubwatch.fetch.urls import canonical_url, host_of, looks_like_url, page_key, site_key

__all__ = ["canonical_url", "host_of", "looks_like_url", "page_key", "site_key"]
