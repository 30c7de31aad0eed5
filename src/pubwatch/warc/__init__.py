"""Read web archives, and replay them to a scan."""
