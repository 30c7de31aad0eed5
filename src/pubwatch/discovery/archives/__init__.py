"""Find the homepages in a web crawl's WARC files."""
