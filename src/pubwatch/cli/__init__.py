"""Words to calls to output."""
