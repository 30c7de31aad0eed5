"""Builds the pages of researchers' sites in an invented crawl."""

TOPICS = ["Tidal mixing in", "A simple model of marsh retreat near", "Measuring sediment flux at", "Why sandbars leave"]
COAUTHORS = ["R. Vale", "T. Okafor", "J. Moreau", "P. Novak"]


def papers(name, place=None, title="Publications"):
    place = place or f"{name.split()[1]}haven"
    items = "".join(
        f"<li>{name} and {other}. {topic} the {place} estuary. <i>Marine Geology</i>, {n}(3):{n}5-{n}9, 202{n}."
        for n, (topic, other) in enumerate(zip(TOPICS, COAUTHORS, strict=True), 1)
    )
    return f"<title>{title}</title><h1>Publications</h1><ul>{items}</ul>"


def home(name, link="papers.html", extra=""):
    return f"""<title>{name}</title><h1>{name}</h1><a href="{link}">Publications</a>{extra}
    <p>Associate Professor, Department of Oceanography, Example University</p>
    <h2>Biography</h2><p>I am an associate professor at Example University. I received my Ph.D. in 2009, and was
    a postdoctoral fellow before I joined the faculty.</p><h2>Research interests</h2><p>My research is on tides.</p>"""


def site(name, url):
    return {url: home(name), f"{url}papers.html": papers(name)}


LI, BERG = "http://uni.example/~li/", "http://uni.example/~berg/"
TWO = site("Mei Li", LI) | site("Nils Berg", BERG)
