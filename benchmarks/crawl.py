"""A crawl of 2,000 pages that hold no list, beside Scrapy only following links: python -m benchmarks.crawl"""

import tempfile
from pathlib import Path

from benchmarks.commands import PUBWATCH, compare, make_parser
from benchmarks.madeup import CRAWLED_PAGES, served

TARGET = 0.7
#: The leanest spider: it makes no request for a link that it has seen. With LinkExtractor it would be far slower.
PEER = """
import sys, scrapy
from scrapy.crawler import CrawlerProcess

class Links(scrapy.Spider):
    name, seen = "links", {"/"}

    async def start(self):
        yield scrapy.Request(sys.argv[1])

    def parse(self, response):
        for href in response.xpath("//a/@href").getall():
            if href not in self.seen:
                self.seen.add(href)
                yield response.follow(href)

process = CrawlerProcess({"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False, "ROBOTSTXT_OBEY": True})
process.crawl(Links)
process.start()
"""


def main() -> None:
    arguments = make_parser("crawl", __doc__, "Scrapy").parse_args()
    with served(1) as [origin], tempfile.TemporaryDirectory() as folder:
        commands = {
            "pubwatch": (*PUBWATCH, "scan", f"{origin}/", "--max-pages", str(2 * CRAWLED_PAGES)),
            "Scrapy": (arguments.peers, "-c", PEER, f"{origin}/"),
        }
        print(f"crawl: {CRAWLED_PAGES:,} pages")
        compare(commands, Path(folder), origin, pages=CRAWLED_PAGES, runs=arguments.runs, target=TARGET)


if __name__ == "__main__":
    main()
