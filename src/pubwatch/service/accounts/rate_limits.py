"""Rate limits."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from pubwatch.service.models import Attempt

#: How long attempts are kept. No limit may have a longer window.
RETENTION = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class RateLimit:
    name: str
    max_attempts: int
    window: timedelta

    def admit(self, key: str) -> Attempt | None:
        """Record and return an attempt, or return None if the limit is reached. Delete the attempt to undo it.

        Call this outside any transaction. Each request writes before it counts, so parallel ones cannot all pass.
        """
        now = timezone.now()
        recent = Attempt.objects.filter(key=self._hash_key(key), at__gt=now - self.window)
        if recent.count() >= self.max_attempts:  # avoid writes during a flood
            return None
        Attempt.objects.filter(at__lt=now - RETENTION).delete()
        attempt = Attempt.objects.create(key=self._hash_key(key), at=now)
        if recent.count() > self.max_attempts:
            attempt.delete()
            return None
        return attempt

    def forget(self, key: str) -> None:
        Attempt.objects.filter(key=self._hash_key(key)).delete()

    def _hash_key(self, key: str) -> str:
        """Hash the key, since it may be very long, or a password typed in the wrong field."""
        return f"{self.name} {hashlib.sha256(key.encode(errors='replace')).hexdigest()}"
