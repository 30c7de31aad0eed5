import gzip

import pytest

from pubwatch.crawl.sitemaps import MAX_SITEMAPS
from pubwatch.scan import Site, scan_sites
from pubwatch.settings import EVERY_NETWORK, Settings


def scan(*urls, **options):
    jobs = [(Site(url, **options), ()) for url in urls]
    return list(scan_sites(jobs, Settings(delay=0, allow_private=EVERY_NETWORK), one_off=True))


def sitemap(*urls, root="urlset"):
    return f"<?xml version='1.0'?><{root}>{''.join(f'<url><loc> {url} </loc></url>' for url in urls)}</{root}>"


@pytest.fixture
def host(serve):
    site = serve({"/~li/": "<p>Mei Li", "/~ana/": "<p>Ana Sousa"})
    site.pages["/robots.txt"] = f"Sitemap: {site.url('/map')}"
    return site


def test_an_index_of_gzipped_sitemaps_leads_to_an_unlinked_list_within_the_scope(host, serve, list_page):
    other = serve()
    pages = sitemap(host.url("/~li/w?a=1&amp;b=2"), host.url("/~bo/"), other.url("/~li/"), "http://[")
    host.pages |= {
        "/map": sitemap(host.url("/1.xml.gz"), other.url("/map"), host.url("/map"), root="sitemapindex"),
        "/1.xml.gz": host.reply(200, gzip.compress(pages.encode()), {"Content-Type": "application/gzip"}),
        "/~li/w?a=1&b=2": list_page,
    }
    li, _ = scan(host.url("/~li/"), host.url("/~ana/"))
    assert li.lists
    assert host.paths == ["/~li/", "/map", "/1.xml.gz", "/~li/w?a=1&b=2", "/~ana/"]
    assert other.requests == []


def test_a_list_in_a_plain_sitemap_goes_before_the_last_links(host, list_page):
    host.pages |= {f"/~li/{day}": f'<a href="{day + 1}">Later</a>' for day in range(20)}
    host.pages |= {"/~li/": '<a href="0">Diary</a>', "/~li/publications": list_page}
    host.pages["/map"] = "\r\n".join(map(host.url, ["/~li/19", "/~li/publications"]))
    assert scan(host.url("/~li/"), max_pages=5)[0].lists


def test_sitemaps_without_end_are_cut_off(host):
    host.pages["/map"] = sitemap(*(host.url(f"/map{number}") for number in range(99)), root="sitemapindex")
    scan(host.url("/~li/"))
    assert len(host.paths) == 1 + MAX_SITEMAPS


@pytest.mark.parametrize("answer", [500, b"\x1f\x8b damaged", b"\0\xff", "<urlset><url><loc>http"])
def test_a_broken_sitemap_costs_nothing(host, answer):
    host.pages["/map"] = answer
    [result] = scan(host.url("/~li/"))
    assert (len(result.pages), result.failures) == (1, ())


@pytest.mark.parametrize(
    "form",
    [
        "<urlset><url><loc>{url}</loc></url></urlset>",
        "<urlset><url><loc xml:lang='en'>\n<![CDATA[ {url} ]]>\n</loc></url></urlset>",
        "<urlset><!-- <loc>{old}</loc> --><url><image:loc>{old}</image:loc><loc>{escaped}</loc></url></urlset>",
        "<?xml version='1.0'?><sm:urlset xmlns:sm='urn:a'><sm:url><sm:loc>{escaped}</sm:loc></sm:url></sm:urlset>",
        "<urlset><url><loc>/~li/w?id=1&#38;section=all</loc></url></urlset>",
        "<rss><channel><item><link>{escaped}</link></item></channel></rss>",
        "<rdf:RDF><item><link><![CDATA[{url}]]></link></item></rdf:RDF>",
        "<feed><entry><link rel='alternate' href='{escaped}'/></entry></feed>",
        "\r  {url}\r",
    ],
)
def test_each_form_of_sitemap_leads_to_the_list(host, list_page, form):
    url = host.url(path := "/~li/w?id=1&section=all")
    host.pages |= {
        "/map": f"<s:sitemapindex><s:sitemap><s:loc>{host.url('/part')}</s:loc></s:sitemap></s:sitemapindex>",
        "/part": form.format(url=url, escaped=url.replace("&", "&amp;"), old=host.url("/~li/old")),
        path: list_page,
    }
    assert scan(host.url("/~li/"))[0].lists
    assert host.paths == ["/~li/", "/map", "/part", path]
