from hypothesis import given
from hypothesis import strategies as st

from pubwatch.crawl.frontier import Frontier, PageRequest


def drain(frontier):
    return [frontier.pop() for _ in range(len(frontier))]


@given(st.lists(st.tuples(st.integers(0, 9), st.floats(0, 1))))
def test_each_page_comes_once_in_the_order_of_its_best_link(links):
    frontier, best = Frontier(), {}
    for number, priority in links:
        frontier.add(PageRequest(url := f"http://lab.example/{number}", priority))
        best[url] = max(priority, best.get(url, 0))
    leads = drain(frontier)
    assert sorted(lead.url for lead in leads) == sorted(best)
    assert [best[lead.url] for lead in leads] == sorted(best.values(), reverse=True)


def test_equal_leads_come_in_the_order_found():
    frontier, urls = Frontier(), [f"http://lab.example/{name}" for name in "cab"]
    for url in urls:
        frontier.add(PageRequest(url))
    assert [lead.url for lead in drain(frontier)] == urls


def test_a_lead_gathers_the_words_of_its_links_with_the_best_first():
    frontier = Frontier()
    for priority, anchor in [(0, "more"), (1, "Papers"), (0, "more")]:
        frontier.add(PageRequest("http://lab.example/p", priority, (anchor,)))
    assert frontier.pop().anchors == ("Papers", "more")


def test_a_visited_page_is_not_offered_again():
    frontier = Frontier()
    frontier.add(PageRequest("http://lab.example/"))
    frontier.mark_visited("http://lab.example/index.html")
    frontier.add(PageRequest("http://www.lab.example/"))
    assert not frontier
