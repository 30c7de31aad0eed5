"""The report of a year's outputs, as one HTML page or as CSV."""
