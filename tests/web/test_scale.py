from benchmarks.folders import fill
from benchmarks.web import costs_for
from pubwatch.service.folder import sync
from pubwatch.service.models import Credit, Listing


def test_no_page_takes_more_queries_for_a_larger_folder(app):
    small, large = (costs_for(fill(name, sites, 15 * sites), rounds=1) for name, sites in (("ada", 5), ("bo", 25)))
    assert [name for name in large if large[name].queries > small[name].queries] == []


def test_the_benchmark_fills_a_folder_as_filing_would(app):
    def rows():
        listings = set(Listing.objects.values_list("entry", "subscription"))
        credits = set(Credit.objects.values_list("entry", "researcher", "basis", "state", "author"))
        return list(user.entries.order_by("id").values()), listings, credits

    user = fill("ada", 3, 100)
    filled = rows()
    user.entries.update(words="", authors="", rank=0, year=None, type="", status="")
    sync.update_entries(user, user.entries.values_list("publication", flat=True))
    assert (len(filled[0]), rows()) == (100, filled)
