"""Settings that one process has and another may lack, as a cron job often does."""

from typing import Any

from django.db import models


class LastSetting(models.Model):
    name = models.TextField(primary_key=True)
    value = models.JSONField()

    @classmethod
    def load(cls, name: str) -> Any:
        """Return the stored value, or None."""
        return cls.objects.filter(name=name).values_list("value", flat=True).first()

    @classmethod
    def store(cls, name: str, value: object) -> None:
        if cls.load(name) != value:  # usually read-only, so it needs no write lock
            cls.objects.update_or_create(name=name, defaults={"value": value})
