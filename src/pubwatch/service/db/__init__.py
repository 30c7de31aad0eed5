"""Opens and migrates the database, encodes records as JSON, and holds leases."""
