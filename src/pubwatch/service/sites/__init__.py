"""The sites and departments that users follow."""
