"""Completes the publications of watched sites from the open indexes."""
