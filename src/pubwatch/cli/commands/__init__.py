"""One module for each command, or group of commands. Each is imported only when it runs, so `--help` is quick."""
