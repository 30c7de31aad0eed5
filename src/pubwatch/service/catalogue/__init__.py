"""The publications that all users share, and how each site cites them."""
