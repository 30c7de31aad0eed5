"""The pages of the researchers whom a user follows."""
