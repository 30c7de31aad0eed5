"""The people whom a user follows, and who wrote which paper."""
