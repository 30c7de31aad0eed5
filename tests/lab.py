"""The pages of an invented researcher's site."""

TITLES = [
    "Seasonal drainage beneath a polythermal valley glacier",
    "Basal sliding inferred from borehole tilt measurements",
    "Debris cover slows the retreat of small cirque glaciers",
    "Winter water storage in crevasse fields",
    "Firn compaction under a warming climate",
    "Calving rates of lake-terminating glaciers in Patagonia",
]
OLD = TITLES[:5]
NEW = TITLES[5]


def list_page(titles, year=2024, below=""):
    items = "".join(
        f"<li>N. Berg and K. Moss ({year}). {title}. <i>Journal of Alpine Ice</i>, 41(2), {len(title)}-99.</li>"
        for title in titles
    )
    return f"<title>Publications</title><h1>Publications</h1><ol>{items}</ol>{below}"


def home_page(*paths):
    links = "".join(f'<p><a href="{path}">Publications</a></p>' for path in paths)
    return f"<title>Nils Berg</title><h1>Nils Berg</h1><p>I study glaciers.</p>{links}"


def lab(titles=OLD):
    return {"/": home_page("/papers.html"), "/papers.html": list_page(titles)}
