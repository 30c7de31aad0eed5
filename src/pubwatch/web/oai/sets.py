"""A user's tags as sets."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from pubwatch.service import models
from pubwatch.service.researchers.queries import load_tags

ESCAPED = re.compile(r"[^a-z0-9. -]")


@lru_cache(maxsize=1000)
def set_spec(tag: str) -> str:
    """Return a tag's setSpec, as in "sea_ice" and "g~C3~A9o". Only tags that differ in case alone share one."""
    return ESCAPED.sub(_escape, tag.casefold()).replace(" ", "_")


def list_sets(user: models.User) -> dict[str, str]:
    """Return the tag of each setSpec, sorted by setSpec."""
    with_people = user.departments.filter(id__in=models.Member.objects.exclude(person=None).values("department"))
    labels = [*user.subscriptions.values_list("tags", flat=True), *with_people.values_list("tags", flat=True)]
    return dict(sorted({set_spec(tag): tag for tag in sorted(set().union(*labels))}.items()))


def load_by_sites(entry_ids: Collection[int]) -> dict[int, set[str]]:
    """Return the setSpecs that entries have from the sites that list them. An entry without a site is left out."""
    found: defaultdict[int, set[str]] = defaultdict(set)
    for id_, tags in models.Listing.objects.filter(entry__in=entry_ids).values_list("entry", "subscription__tags"):
        found[id_].update(map(set_spec, tags))
    return dict(found)


def load_by_researchers(entry_ids: Collection[int]) -> dict[int, set[str]]:
    """Return the setSpecs that entries have from the sites and departments of their credited researchers."""
    credits = models.Credit.objects.filter(entry__in=entry_ids, state=models.Credit.State.CREDITED)
    pairs = list(credits.values_list("entry", "researcher"))
    tags = load_tags({person for _, person in pairs})
    found: defaultdict[int, set[str]] = defaultdict(set)
    for id_, person in pairs:
        found[id_].update(map(set_spec, tags[person]))
    return dict(found)


def _escape(character: re.Match[str]) -> str:
    return "".join(f"~{byte:02X}" for byte in character[0].encode(errors="surrogatepass"))
