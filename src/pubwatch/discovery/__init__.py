"""From a department's address or a web crawl to the researchers' homepages, after Wang and Oyama (2006)."""
