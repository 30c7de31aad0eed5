"""Classify the pages of a site as homepages or not: a keyword filter, then a trained classifier."""
