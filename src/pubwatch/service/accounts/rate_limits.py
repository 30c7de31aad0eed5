"""Limits on how often something may be tried."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from pubwatch.service.models import Attempt

#: No limit looks further back.
KEPT = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Limit:
    name: str
    most: int
    within: timedelta

    def admit(self, key: str) -> Attempt | None:
        """Count an attempt, or give None if there have been too many. Deleting the attempt takes it back.

        Call it outside any transaction. Each request writes before it counts, so parallel ones cannot all slip in.
        """
        now = timezone.now()
        recent = Attempt.objects.filter(key=self._stored(key), at__gt=now - self.within)
        if recent.count() >= self.most:  # a flood writes nothing
            return None
        Attempt.objects.filter(at__lt=now - KEPT).delete()
        attempt = Attempt.objects.create(key=self._stored(key), at=now)
        if recent.count() > self.most:
            attempt.delete()
            return None
        return attempt

    def forget(self, key: str) -> None:
        Attempt.objects.filter(key=self._stored(key)).delete()

    def _stored(self, key: str) -> str:
        """A digest, since a key may be of any length, or a password typed in the wrong field."""
        return f"{self.name} {hashlib.sha256(key.encode(errors='replace')).hexdigest()}"
