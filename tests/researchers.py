"""Invented sites whose papers have chosen authors."""


def site_of(heading, papers):
    """`papers` maps titles to their authors as printed."""
    items = "".join(
        f"<li>{authors} (2024). {title}. "
        f"<i>Journal of Alpine Ice</i>, {len(title)}(2), {sum(title.encode()) % 90}-99.</li>"
        for title, authors in papers.items()
    )
    link = '<p><a href="/papers.html">Publications</a></p>' * bool(papers)
    home = f"<title>{heading}</title><h1>{heading}</h1><p>On glaciers.</p>{link}"
    return {"/": home, "/papers.html": f"<title>Publications</title><h1>Publications</h1><ol>{items}</ol>"}
