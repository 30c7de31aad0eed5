"""One module for each command, or group of commands. Only the one that runs is imported."""
