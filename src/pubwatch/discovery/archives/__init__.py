"""Find the homepages in a web crawl's WARC files, and scan each researcher's site there."""
