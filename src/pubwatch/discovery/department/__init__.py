"""Find researchers from a department's URL, through its directories, its members' pages and their own sites.

`surveying` is the entry point, and `findings` defines its results.
"""
