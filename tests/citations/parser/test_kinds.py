import pytest

from pubwatch.citations.parser.kinds import PublicationDetails, infer_status, infer_type

JOURNAL = {"venue": "Coastal Economics"}
NUMBERED = JOURNAL | {"volume": "12", "has_number": True, "pages": "1-9"}
EMPTY = {"venue": None, "publisher": None, "has_editors": False, "volume": None, "has_number": False, "pages": None}


@pytest.mark.parametrize(
    ("heading", "fields", "rest", "expected"),
    [
        ("Published and accepted papers", JOURNAL, "", ("article", "published")),
        ("Published and accepted papers", JOURNAL, "in press", ("article", "to_appear")),
        ("Publications and working papers", JOURNAL, "", ("article", "published")),
        ("Forthcoming", JOURNAL, "", ("article", "to_appear")),
        ("Forthcoming", NUMBERED, "", ("article", "published")),
        ("Under review", {}, "", ("preprint", "submitted")),
        ("Revise and resubmit", JOURNAL, "", ("preprint", "submitted")),
        ("Working papers", JOURNAL, "Reject & resubmit", ("preprint", "submitted")),
        ("Working papers", {}, "", ("preprint", None)),
        ("Books", NUMBERED, "", ("article", "published")),
        ("Books", {"venue": "Studies of the Coast", "publisher": "Fjord Press"}, "", ("book", "published")),
        ("Articles", {"venue": "Festschrift for Ida Brandt", "pages": "1-9"}, "", ("chapter", "published")),
        ("Journal articles", {}, "", ("article", "published")),
        ("Workshops", {"venue": "TIDES"}, "PDF | Technical report", ("conference", "published")),
        ("", JOURNAL, "[accepted version]", ("article", "published")),
        ("", JOURNAL, "code coming soon", ("article", "published")),
        ("", JOURNAL, "Accepted 2 May 2020; published 9 June 2020", ("article", "published")),
        ("", {}, "Thesis submitted to Harbour University", ("thesis", "published")),
        ("", {}, "", (None, None)),
    ],
)
def test_an_item_outweighs_its_heading(heading, fields, rest, expected):
    details = PublicationDetails(**EMPTY | fields, rest=rest, heading=heading)
    assert (kind := infer_type(details), infer_status(details, kind)) == expected
