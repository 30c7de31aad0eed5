import json

from django.utils import timezone
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from pubwatch.codec import JsonText
from pubwatch.service import models
from pubwatch.service.db import bulk
from tests.stored import TIDES, add, site_of

texts = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"])) | st.just("'); DROP TABLE x; -- %s")


@hypothesis_settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts, st.dictionaries(texts, texts | st.none()), st.binary() | st.none(), st.booleans())
def test_a_row_reads_the_same_through_the_orm(user, url, data, content, is_serialised):
    site, given = site_of(), JsonText(json.dumps(data)) if is_serialised else data
    bulk.insert(models.Page, ("site", "url", "index", "data", "content"), [(site.id, url, "", given, content)])
    page = site.pages.get()
    assert (page.url, page.data, page.content) == (url, data, content)
    [row] = bulk.select(models.Page, ("url", "data", "content"), "site", [site.id])
    assert (row[0], json.loads(row[1]), row[2]) == (url, data, content)


def test_ids_and_times_are_stored_as_the_orm_stores_them(user):
    row, now = add(site_of(), TIDES), timezone.now()
    row.first_seen = now
    bulk.update_objects([row], ["first_seen", "publication_id"])
    assert models.Citation.objects.get(first_seen=now, publication=row.publication) == row
    assert bulk.select(models.Citation, ["publication"], "publication", [row.publication_id]) == [(row.publication_id,)]


def test_whole_objects_read_the_same_as_through_the_orm(user, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_SIZE", 2)
    ids = [add(site_of(), TIDES).publication_id for _ in range(4)][:3]
    found = sorted(bulk.select_objects(models.Citation, "publication", ids), key=lambda row: row.id)
    expected = list(models.Citation.objects.filter(publication__in=ids).order_by("id").values())
    assert len(found) == 3
    assert [{name: getattr(row, name) for name in expected[0]} for row in found] == expected


def test_more_values_than_fit_one_query_are_all_found(user, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_SIZE", 2)
    ids = [site_of().id for _ in range(5)]
    assert sorted(bulk.select(models.Site, ["id"], "id", ids)) == list(zip(ids))


def test_a_value_that_too_many_rows_have_is_skipped(user, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_SIZE", 2)
    publications = [models.Publication.objects.create(key=key).id for key in "abc"]
    rows = [(value, id_) for value, count in {-(2**62): 1, 5: 2, 6: 3}.items() for id_ in publications[:count]]
    bulk.insert(models.Identifier, ("value", "publication"), rows)
    found = bulk.select_rare(models.Identifier, ("value", "publication"), "value", [6, 7, 5, -(2**62)], limit=2)
    assert sorted(found) == sorted(rows[:3])
