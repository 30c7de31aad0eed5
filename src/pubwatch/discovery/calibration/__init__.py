"""How each setting does on a labelled sample of a crawl, measured as in section 7 of the paper."""
