"""What pubwatch gives for a golden page, and what is recorded for it."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

import pytest

import pubwatch
from tests.conftest import Reply

PAGES = Path(__file__).parent / "pages"
EXPECTED = Path(__file__).parent / "expected"
NAMES = sorted(page.stem for page in PAGES.glob("*.html"))

# No charset is sent, so that each page's own declaration counts.
CONTENT_TYPES = {".html": "text/html", ".bib": "text/x-bibtex"}
# The networks' arithmetic differs a little between CPUs.
CONFIDENCE_TOLERANCE = 0.02


def replies():
    """The golden pages and their linked files, as a `LocalSite` takes them."""
    return {
        f"/{file.name}": Reply(body=file.read_bytes(), headers={"Content-Type": content_type})
        for suffix, content_type in CONTENT_TYPES.items()
        for file in PAGES.glob(f"*{suffix}")
    }


def current_output(site, name):
    """The page's verdict and citations as JSON data, without the site's address."""
    url, settings = site.url(f"/{name}.html"), pubwatch.Settings(delay=0)
    [page] = pubwatch.scan_site(url, scope="page", settings=settings).pages
    output = {
        "verdict": {"index": page.verdict.index, "reasons": page.verdict.reasons},
        "citations": [compact(citation) for citation in pubwatch.extract(url, settings=settings)],
    }
    return json.loads(json.dumps(output).replace(site.url(""), ""))


def compact(citation):
    fields = {name: value for name, value in asdict(citation).items() if value and name != "source"}
    return map_confidence(fields, lambda confidence: round(confidence, 3))


def with_tolerance(output):
    """A copy that equals any output that differs only slightly in confidence."""
    approx = partial(pytest.approx, abs=CONFIDENCE_TOLERANCE)
    return output | {"citations": [map_confidence(fields, approx) for fields in output["citations"]]}


def map_confidence(fields, function):
    """Apply a function to the confidence, if there is one: a paper that only a .bib file lists has none."""
    return {name: function(value) if name == "confidence" else value for name, value in fields.items()}


def recorded_outputs(folder):
    return {file.stem: json.loads(file.read_text("utf-8")) for file in folder.glob("*.json")}


def recorded_revision(folder):
    return int((folder / "REVISION").read_text("utf-8"))


def to_json(output):
    return json.dumps(output, ensure_ascii=False, indent=1) + "\n"
