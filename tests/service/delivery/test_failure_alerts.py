import pytest

from tests.lab import NEW, TITLES, lab


@pytest.fixture
def nights(run, days_pass):
    def check_nightly(count):
        for _ in range(count):
            days_pass(1)
            run("check", "--all")

    return check_nightly


def test_a_site_that_keeps_failing_is_reported_once_and_once_more_when_it_recovers(smtp, watch, nights):
    site = watch()
    site.pages["/"] = 403
    nights(6)
    (mail,) = smtp.take()
    assert mail["Subject"] == "1 site failing"
    assert "HTTP 403" in mail.get_body(("plain",)).get_content()
    site.pages |= lab(TITLES)
    nights(2)
    assert smtp.subjects() == ["1 new paper, 1 site recovered"]


def test_one_bad_night_with_its_retries_is_no_news(smtp, watch, run, nights):
    site = watch()
    site.pages["/"] = 500
    for _ in range(4):
        run("check", "--all")
    site.pages |= lab()
    nights(1)
    assert smtp.take() == []


def test_a_site_that_flaps_is_reported_again_only_when_it_stays_down(smtp, watch, nights):
    site = watch()
    for _ in range(3):
        site.pages["/"] = 500
        nights(3)
        site.pages |= lab()
        nights(1)
    assert smtp.subjects() == ["1 site failing", "1 site recovered"]
    site.pages["/"] = 500
    nights(9)
    assert smtp.subjects() == ["1 site failing"]


def test_being_offline_is_not_a_failure_of_each_site(smtp, watch, nights):
    sites = [watch(), watch(), watch()]
    for site in sites:
        site.pages["/"] = lambda handler: None
    nights(6)
    sites[0].pages |= lab(TITLES)
    nights(1)
    assert smtp.subjects() == [f"New paper: {NEW}"]


def test_a_long_outage_is_told_once_for_all_sites(smtp, watch, nights):
    sites = [watch(), watch(), watch()]
    for site in sites:
        site.pages["/"] = lambda handler: None
    nights(10)
    for site in sites:
        site.pages |= lab()
    nights(2)
    assert smtp.subjects() == ["None of your sites can be read", "Checks work again"]


def test_a_failure_that_is_over_before_its_digest_is_not_told(smtp, watch, run, nights):
    site = watch()
    run("user", "set", "--digest", "weekly")
    site.pages["/"] = 500
    for _ in range(5):
        run("check", "--all")
    site.pages |= lab()
    run("check", "--all")
    nights(8)
    assert smtp.take() == []
