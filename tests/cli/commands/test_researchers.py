import pytest

from tests.lab import TITLES
from tests.researchers import site_of

DRAINAGE, SLIDING, DEBRIS, *_ = TITLES


@pytest.fixture
def department(run, serve, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")
    papers = {DRAINAGE: "Ana Lima and Nils Berg", SLIDING: "A. Lima and N. Berg", DEBRIS: "A. Lima and N. Berg"}
    run("add", serve(site_of("Ana Lima", papers)).url())
    run("add", serve(site_of("Home", {})).url(), "--name", "Nils Berg")
    run("check")


def titles_of(run, name):
    return {each["title"] for each in run("papers", "--researcher", name, "--format", "jsonl").records}


def test_papers_that_wait_are_shown_and_settled(run, department):
    assert "papers that wait" in run("researchers").err
    [nils] = run("researchers", "Nils Berg", "--format", "jsonl").records
    keys = {each["title"]: each["key"] for each in nils["waiting_papers"]}
    assert (keys.keys(), titles_of(run, "Nils Berg")) == ({SLIDING, DEBRIS}, {DRAINAGE})
    assert run("researchers", "Nils Berg", "--reject", keys[DEBRIS], "--variant", "N. Berg").code == 0
    assert titles_of(run, "Berg, Nils") == {DRAINAGE, SLIDING}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--claim", "x"), "Say whom you mean"),
        (("Berg",), "Did you mean Nils Berg?"),
        (("Nils Berg", "--variant", "N. Berg", "--claim", "nothing"), "No paper has the key"),
        (("Nils Berg", "--variant", "N. Berg", "--orcid", "12"), "not an ORCID iD"),
        (("Nils Berg", "--variant", "?"), "not a person's name"),
        (("Nils Berg", "--merge", "Nils Berg"), "same researcher"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(run, department, words, message):
    outcome = run("researchers", *words)
    assert (outcome.code, message in outcome.err) == (1, True)
    assert titles_of(run, "Nils Berg") == {DRAINAGE}
