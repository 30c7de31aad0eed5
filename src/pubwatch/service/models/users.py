"""Who follows sites."""

from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """Django cannot swap its own user model for another once a database exists, so this one is here from the start."""
