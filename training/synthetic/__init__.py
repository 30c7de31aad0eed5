"""Generates synthetic pages in which every token is labelled."""
