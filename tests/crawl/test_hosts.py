from pubwatch.crawl.hosts import Hosts


def test_requests_to_one_host_take_turns():
    hosts = Hosts(delay=2)
    assert [hosts.reserve(host, now=10) for host in ("a.example", "a.example", "www.a.example")] == [0, 2, 4]


def test_hosts_do_not_wait_for_each_other():
    hosts = Hosts(delay=2)
    assert [hosts.reserve(host, now=10) for host in ("a.example", "b.example", "a.example:81")] == [0, 0, 0]


def test_idle_time_is_not_saved_up_for_a_burst():
    hosts = Hosts(delay=2)
    assert [hosts.reserve("a.example", now) for now in (0, 60, 60.5)] == [0, 0, 1.5]
