"""A worker's part of a check besides scanning: comparing a site with what is stored, and preparing what to store.

Nothing here uses the database, so a worker needs neither Django nor a connection.
"""
