"""Checks of real pages, across sites and over time."""

from datetime import date

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from pubwatch import parse
from pubwatch.lists import Block, Verdict
from pubwatch.scan import PageState
from pubwatch.service import models
from pubwatch.service.folder import corrections
from pubwatch.service.folder.lookup import find_entry
from tests.lab import OLD, list_page
from tests.stored import list_entries, store_pages

YEAR = date.today().year
BY = "N. Berg, K. Moss and T. Okafor. "
TITLE = "Counting crevasses with a phone camera"
PREPRINT = f"{BY}{TITLE}. arXiv:2603.01234, {YEAR}."
ARTICLE = f"{BY}CrackNet: neural maps of glacier damage. Ice Methods, 12(1):40-59, {YEAR}. doi:10.5555/im.7"
WORKSHOP = f"{BY}{TITLE}. In Proceedings of the Conference on Ice Sensing, pages 10-18, {YEAR - 2}."
JOURNAL = f"{BY}{TITLE}. Journal of Cold Instruments, 35(2):101-130, {YEAR}."


def page(*items):
    return list_page(OLD).replace("<ol>", "<ol>" + "".join(f"<li>{item}</li>" for item in items))


def added(user):
    return [entry for entry in list_entries(user) if entry.citation.title not in OLD]


def kinds(events):
    return [kind for kind, _ in events]


@pytest.mark.parametrize("stays", [True, False])
def test_the_journal_version_of_a_conference_paper_is_new_once(watch, check, user, stays):
    site = watch({"/": page(WORKSHOP)})
    check()
    site.pages["/"] = page(JOURNAL, *[WORKSHOP] * stays)
    assert sorted(kinds(check())) == ["new", *["removed"] * (not stays)]
    assert sorted(entry.citation.year for entry in added(user)) == [YEAR - 2, YEAR]
    site.pages["/"] += "<p>Updated on Monday."
    assert check() == []


@pytest.mark.parametrize(
    "mention",
    [
        f"<li>{BY}{TITLE}. In preparation.",
        f"<li>{TITLE}<br>{BY}<br>Manuscript in preparation",
        f"<li>{TITLE} (coming soon)",
        f'<p>Our paper "{TITLE}" has just been accepted!',
    ],
)
def test_a_mention_at_the_first_check_does_not_use_up_the_alert(watch, check, mention):
    site = watch({"/": list_page(OLD).replace("<ol>", f"<ol>{mention}")})
    check()
    site.pages["/"] = page(JOURNAL)
    assert check() == [("new", TITLE)]


@pytest.mark.parametrize("is_broken_first", [True, False])
def test_a_broken_encoding_raises_no_alert_and_doubles_no_paper(watch, check, user, is_broken_first):
    good = page(
        "É. Noël et N. Berg. Érosion côtière et marées d’équinoxe. Revue de géographie, 12(2):1-20, 2025.",
        "N. Berg. Gletscherrückgang in den Ötztaler Alpen. Zeitschrift für Eiskunde, 4:7-30, 2022.",
    )
    versions = [good, good.encode().decode("cp1252")]
    site = watch({"/": versions[is_broken_first]})
    check()
    for version in (versions[not is_broken_first], good):
        site.pages["/"] = version
        assert not {"new", "doubtful", "removed", "updated"} & set(kinds(check()))
    assert sorted(entry.citation.title[:9] for entry in added(user)) == ["Gletscher", "Érosion c"]


def test_a_list_that_stays_garbled_still_tells_of_a_new_paper(watch, check):
    items = [
        f"N. Berg. Ãœber {topic} und GerÃ¶ll. Eiskunde, 4:{len(topic)}-30, {YEAR}." for topic in ("Firn", "Toteis")
    ]
    site = watch({"/": page(*items)})
    check()
    site.pages["/"] = page(f"N. Berg. FÃ¼hrung am Gletscher. Alpine BlÃ¤tter, 9:70-80, {YEAR}.", items[0])
    assert sorted(kinds(check())) == ["new", "removed"]


def test_a_third_citation_merges_two_papers_and_both_ids_keep_their_marks(watch, check, user):
    watch({"/": page(PREPRINT)})
    watch({"/": page(ARTICLE)})
    third = watch({"/": page()})
    check()
    first, second = added(user)
    corrections.mark(first.row, is_starred=True)
    corrections.edit(second.row, {"volume": "99"})
    third.pages["/"] = page(f"{ARTICLE} arXiv:2603.01234")
    check()
    [merged] = added(user)
    assert (merged.row.is_starred, merged.citation.volume, merged.row.announced_at) == (True, "99", None)
    assert {find_entry(user, name) for name in (first.id, first.key, second.id, second.key)} == {merged.row}


def test_a_site_that_follows_its_coauthor_in_retitling_has_an_update_and_no_new_paper(watch, check, user):
    first, second = watch({"/": page(PREPRINT)}), watch({"/": page(PREPRINT)})
    check()
    [before] = added(user)
    for site, item in ((first, f"{ARTICLE} arXiv:2603.01234"), (second, ARTICLE)):
        site.pages["/"] = page(item)
        assert kinds(check()) == ["updated"]
    assert [(entry.id, entry.key) for entry in added(user)] == [(before.id, before.key)]


def test_a_citation_keeps_its_row_while_its_item_is_edited(watch, check):
    site = watch({"/": page(f"{BY}{TITLE}. Journal of Cold Instruments, to appear.")})
    check()
    rows = set(models.Citation.objects.values_list("id", "publication"))
    site.pages["/"] = page(JOURNAL)
    assert kinds(check()) == ["updated"]
    assert set(models.Citation.objects.values_list("id", "publication")) == rows


#: Each list holds the ways in which one paper is printed.
WORKS = [
    [WORKSHOP, WORKSHOP.replace("In Proceedings of the Conference", "Proc. Conf.")],
    [JOURNAL, JOURNAL.replace(BY, "Berg N, Moss K, Okafor T. "), JOURNAL.replace("camera", "camera: a field trial")],
    [f"Z. Harlow and Y. Petrakis. {TITLE}. Coastal Hazards, in press, {YEAR}."],
    [
        f"{BY}Modelling ice jams in northern rivers. arXiv:2601.00007",
        f"{BY}Modeling ice-jams in northern rivers. 2025.",
    ],
    [f"{BY}Nitrate uptake in glacial streams. Riparian Ecology, 8(1):10-18, 2024."],
    [f"{BY}Nitrite uptake in glacial streams. Riparian Ecology, 9(3):55-70, 2025."],
]
site_lists = st.lists(st.tuples(st.integers(0, len(WORKS) - 1), st.integers(0, 2)), unique_by=lambda item: item[0])


@hypothesis_settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(site_lists, min_size=2, max_size=4))
def test_any_order_of_items_and_sites_gives_each_paper_one_id_and_a_repeated_check_is_silent(user, lists):
    now, work_of = timezone.now(), {text: number for number, texts in enumerate(WORKS) for text in texts}
    with transaction.atomic():
        checks = []
        for number, items in enumerate(lists):
            citations = tuple(parse(WORKS[work][way % len(WORKS[work])]) for work, way in items)
            site = models.Site.objects.create(url=f"https://{number}.example/", due_at=now)
            checks.append((site, (PageState(site.url, Verdict("dedicated", (), (Block(None, citations),))),)))
            store_pages(*checks[-1])
        rows = list(models.Citation.objects.values_list("id", "publication", "data__text"))
        pairs = {(publication, work_of[text]) for _, publication, text in rows}
        assert len(rows) == sum(map(len, lists))
        assert len(pairs) == len({publication for publication, _ in pairs}) == len({work for _, work in pairs})
        assert [event for site, pages in checks for event in store_pages(site, pages, {})] == []
        assert list(models.Citation.objects.values_list("id", "publication", "data__text")) == rows
        transaction.set_rollback(True)
