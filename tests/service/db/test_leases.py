from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from pubwatch.service.db.leases import leased, renew
from pubwatch.service.models import Lease


def test_a_lease_has_one_holder_at_a_time(user, settings):
    with leased(["a", "b"], settings.home) as first, leased(["b", "c"], settings.home) as second:
        assert (first.names, second.names) == ({"a", "b"}, {"c"})
        assert not second.holds("b")
    assert not Lease.objects.exists()


def test_a_lapsed_lease_is_not_renewed_and_can_be_taken(user, settings):
    with leased(["a"], settings.home) as first:
        Lease.objects.update(expires_at=timezone.now())
        renew(first)
        assert not first.holds("a")
        with leased(["a"], settings.home) as second:
            assert second.holds("a")


def test_a_lease_is_renewed_while_work_runs(user, settings):
    with leased(["a"], settings.home, term=timedelta(milliseconds=40)):
        far = timezone.now() + timedelta(seconds=30)
        Lease.objects.update(expires_at=far)
        while Lease.objects.get().expires_at == far and timezone.now() < far:
            pass
        assert Lease.objects.get().expires_at != far


def test_a_lease_from_another_machine_is_respected_until_it_lapses(user, settings):
    Lease.objects.create(name="a", holder=uuid4(), expires_at=timezone.now() + timedelta(hours=1))
    with leased(["a"], settings.home) as holder:
        assert not holder.names
    assert not list((settings.home / "locks").iterdir())
