"""A check of 1,000 unchanged sites, beside urlwatch on the same pages: python -m benchmarks.check"""

import tempfile
from pathlib import Path

from benchmarks.commands import PUBWATCH, compare, cpu_seconds, make_parser
from benchmarks.madeup import served

TARGET = 0.4
#: A fifth of the sites share hosts, this many on each. The others have a host each.
SITES_PER_SHARED_HOST = 50
PEER = "from urlwatch.cli import main; main()"


def assign_hosts(sites: int) -> list[int]:
    """Return the number of each site's host."""
    alone = sites - sites // 5
    return [*range(alone), *(alone + number // SITES_PER_SHARED_HOST for number in range(sites - alone))]


def main() -> None:
    parser = make_parser("check", __doc__, "urlwatch")
    parser.add_argument("--sites", type=int, default=1000)
    arguments = parser.parse_args()
    hosts = assign_hosts(arguments.sites)
    with served(hosts[-1] + 1) as origins, tempfile.TemporaryDirectory() as name:
        folder, sites = Path(name), [f"{origins[host]}/~{number}/" for number, host in enumerate(hosts)]
        pages = [site + page for site in sites for page in ("", "papers.html")]
        (folder / "sites.txt").write_text("\n".join(sites))
        (folder / "urls.yaml").write_text("---\n".join(f"url: {page}\n" for page in pages))
        commands = {
            "pubwatch": (*PUBWATCH, "check", "--all"),
            "urlwatch": (arguments.peers, "-c", PEER, "--urls", str(folder / "urls.yaml")),
        }
        for command in [(*PUBWATCH, "add", str(folder / "sites.txt")), *commands.values()]:  # the first visits
            cpu_seconds(command, folder)
        print(f"check: {len(sites):,} sites on {len(origins):,} hosts, {len(pages):,} pages")
        compare(commands, folder, origins[0], pages=len(pages), runs=arguments.runs, target=TARGET)


if __name__ == "__main__":
    main()
