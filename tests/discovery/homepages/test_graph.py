import pytest

from pubwatch.discovery.homepages import graph as graphs
from pubwatch.discovery.homepages.graph import NONE, Graph
from pubwatch.discovery.homepages.groups import parse_group_model
from pubwatch.discovery.homepages.method import DEFAULT_GROUP_MODEL, Method
from pubwatch.discovery.homepages.sketching import sketch_page
from pubwatch.page import read_page
from pubwatch.warc.pages import normalise_archived_url

METHOD = Method(model=DEFAULT_GROUP_MODEL, rough=True)
TOP = "http://u.example"


def graph_of(pages):
    return Graph(
        [sketch_page(read_page(html.encode(), normalise_archived_url(url)), url, METHOD) for url, html in pages.items()]
    )


def linking(*targets):
    return "".join(f'<a href="{target}">x</a>' for target in targets)


def links_of(graph):
    """Source, target, levels down and levels up."""
    return [link for chunk in graph.links for link in zip(*(part.tolist() for part in chunk[:4]), strict=True)]


@pytest.mark.parametrize(
    "href", ["~li/", "/~li", "/%7Eli/index.html#top", "https://www.u.example/~li/", "HTTP://U.EXAMPLE/~li/index.php"]
)
def test_a_link_reaches_a_page_by_any_spelling_of_its_address(href):
    assert links_of(graph_of({f"{TOP}/": linking(href), f"{TOP}/~li/": "Li"})) == [(0, 1, 1, NONE)]


def test_a_link_counts_once_and_only_to_another_crawled_page_of_the_site():
    hrefs = linking("b.html", "b.html#x", "a.html", "gone.html", "http://v.example/b.html", "mailto:b", "http://[")
    graph = graph_of({f"{TOP}/a.html": hrefs, f"{TOP}/b.html": "b", "http://v.example/b.html": "b"})
    assert links_of(graph) == [(0, 1, 0, 0)]


def test_levels_are_counted_along_the_folder_path_only():
    pages = {f"{TOP}/a/b/": linking("/", "c/d/e.html", "/a/bb/"), f"{TOP}/": "x", f"{TOP}/a/b/c/d/e.html": "x"}
    graph = graph_of({**pages, f"{TOP}/a/bb/": "x"})
    assert links_of(graph) == [(0, 1, NONE, 2), (0, 2, 2, NONE), (0, 3, NONE, NONE)]


def test_a_folder_is_entered_by_its_own_address_rather_than_by_a_welcome_page():
    graph = graph_of({f"{TOP}/{path}": "x" for path in ("a/welcome.html", "a/", "b/home.html", "c/cv.html")})
    assert graph.entry[graph.folder].tolist() == [1, 1, 2, NONE]


def test_a_site_scores_the_same_however_it_is_cut_into_chunks(monkeypatch):
    pages = {
        f"{TOP}/": "University" + linking("li/"),
        f"{TOP}/li/": "Professor" + linking("cv.html", "list.html"),
        f"{TOP}/li/cv.html": "Biography",
        f"{TOP}/li/list.html": "Publications",
    }
    for size in 1, 3, 100:
        monkeypatch.setattr(graphs, "CHUNK_PAGES", size)
        assert DEFAULT_GROUP_MODEL.scores(graph_of(pages), METHOD.keywords).tolist() == [2, 4, 2, 2]
        assert parse_group_model("od@1(0,2)").scores(graph_of(pages), METHOD.keywords).tolist() == [2, 1, 1, 1]


def test_no_pages_give_no_scores():
    assert DEFAULT_GROUP_MODEL.scores(Graph([]), METHOD.keywords).tolist() == []
