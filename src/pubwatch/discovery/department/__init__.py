"""Discovery from a department's address: its directories, its members' pages, and their own sites.

`surveying` crawls, and `findings` is what it gives.
"""
