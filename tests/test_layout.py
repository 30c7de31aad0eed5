"""What docs/architecture.md promises, and that the manual's links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src/pubwatch"
IMPORT = re.compile(r"^\s*from pubwatch(?:\.(\w+)\S* import| import ([\w, ]+))", re.MULTILINE)
LINK = re.compile(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)")


def packages():
    table = (ROOT / "docs/architecture.md").read_text("utf-8").split("## ")[1]
    return [name for row in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE) for name in re.findall(r"\w+", row)]


def test_a_package_imports_only_from_those_above_it():
    order, faults = packages(), []
    for file in SOURCE.rglob("*.py"):
        own, text = file.relative_to(SOURCE).parts[0].removesuffix(".py"), file.read_text("utf-8")
        if own.startswith("__"):
            continue
        used = {name.split()[0] for one, several in IMPORT.findall(text) for name in (one or several).split(",")}
        faults += [(file.name, name) for name in used if order.index(name) > order.index(own)]
        faults += [(file.name, "django")] * (own != "service" and "from django" in text)
    assert faults == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_pages_and_headings_that_exist(page):
    for name, anchor in LINK.findall(page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
