"""Read web archives."""
