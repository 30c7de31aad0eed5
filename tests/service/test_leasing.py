from datetime import timedelta

from django.utils import timezone

from pubwatch.service.leasing import leased, renew
from pubwatch.service.models import Lease


def test_a_host_has_one_holder_at_a_time(user):
    with leased(["a", "b"]) as first, leased(["b", "c"]) as second:
        assert (first.hosts, second.hosts) == ({"a", "b"}, {"c"})
        assert not second.holds("b")
    assert not Lease.objects.exists()


def test_a_lapsed_lease_is_not_renewed_and_can_be_taken(user):
    with leased(["a"]) as first:
        Lease.objects.update(expires_at=timezone.now())
        renew(first)
        assert not first.holds("a")
        with leased(["a"]) as second:
            assert second.holds("a")


def test_a_lease_is_renewed_while_work_runs(user):
    with leased(["a"], term=timedelta(milliseconds=40)):
        far = timezone.now() + timedelta(seconds=30)
        Lease.objects.update(expires_at=far)
        while Lease.objects.get().expires_at == far and timezone.now() < far:
            pass
        assert Lease.objects.get().expires_at != far
