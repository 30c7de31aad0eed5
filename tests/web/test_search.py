from dataclasses import replace

import pytest

from pubwatch.citations import Citation
from pubwatch.service.folder import corrections, entries, sync
from pubwatch.service.sites import subscriptions
from tests.stored import TIDES, add, site_of, titles

PAPERS = {
    "law": Citation(title="Taylor’s law in lichens.", authors=("Eva Bjørk", "S. O'Dowd"), year=2019, doi="10.5555/a-1"),
    "light": Citation(title="A miller's light", authors=("Mei Li", "E. Bjørk"), year=2021, doi="10.5555/2019.b"),
    "cells": Citation(title="Li-ion cells in the cold", authors=("Jo Lindqvist", "Ł. Wałek"), venue="Cold Letters"),
    "series": Citation(title="Taylor series of tides", authors=("Li, M.",), year=2018, arxiv="1801.01234"),
    "ja": Citation(title="氷河湖のGPS観測と洪水予測", authors=("山田 太郎",), year=2020),
    "zh": Citation(title="青藏高原冰川变化研究", authors=("王伟", "李娜"), year=2020),
    "hi": Citation(title="हिमालय की नदियाँ", authors=("R. Rao",), year=2020),
}


@pytest.mark.parametrize(
    "cases",
    [
        {"Taylor's": "law", "miller’s": "light", "taylors": "law", "ODowd": "law", "O’Dowd": "law"},
        {"Bjork": "law light", "BJØRK": "law light", "walek": "cells"},
        {"A miller's light.": "light", "Taylor's law in lichens": "law", "cold & (cells)": "cells", "?!": ""},
        {"Bjork 2019": "law", "Bjørk (2021)": "light", "201": "", "1801.01234": "series"},
        {"10.5555/A-1": "law", "https://doi.org/10.5555%2F2019.b": "light", "doi: 10.5555/a-1.": "law"},
        {"Li": "light cells series", "lic": "law", "ichens": "", '"lich"': "", '"cold cold"': "", "li-ion": "cells"},
        {"author:Li": "light series", 'Author:"Mei Li"': "light series", "author: li 2018": "series"},
        {"author:lind": "", "author:taylor": "", 'author:"Li Bjork"': "", "author:山田": "ja"},
        {"洪水": "ja", "gps": "ja", "GPS観測": "ja", "山田太郎": "ja", "冰川 李娜": "zh", "川": "zh", "伟李": ""},
        {"हिमालय": "hi", "मालय": ""},
    ],
)
def test_a_query_finds_exactly_its_papers(user, cases):
    site, names = site_of(user), {paper.title: name for name, paper in PAPERS.items()}
    for paper in PAPERS.values():
        add(site, paper)
    found = {query: {names[title] for title in titles(user, query=query)} for query in cases}
    assert found == {query: set(wanted.split()) for query, wanted in cases.items()}


def test_a_researcher_is_found_by_their_present_name(user):
    add(site_of(user, name="Ingrid Holm"), TIDES)
    assert titles(user, query="ingrid holm") == [TIDES.title]
    subscriptions.set_name_and_tags(user.subscriptions.get(), researcher="Ingrid Dahl")
    assert (titles(user, query="holm"), titles(user, query="dahl")) == ([], [TIDES.title])


def test_a_very_long_title_leaves_room_for_the_authors(user):
    add(site_of(user), replace(TIDES, title="tide " * 2000, authors=tuple(f"A. Name{at}" for at in range(2000))))
    row = entries.select(user, query="author:name3 2021").get()
    assert len((row.words + row.authors).encode()) <= 2500


def test_a_paper_stored_without_words_gets_them_though_only_its_star_keeps_it(user):
    add(site_of(user), TIDES)
    corrections.mark(user.entries.get(), is_starred=True)
    subscriptions.unsubscribe(user.subscriptions.get())
    user.entries.update(words="tidal mixing in shallow estuaries | m. li", authors="", digest="")
    sync.update_unsynced()
    assert titles(user, query="tidal author:li") == [TIDES.title]
