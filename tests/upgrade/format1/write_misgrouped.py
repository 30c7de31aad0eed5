"""Write misgrouped.zip and misgrouped.json: papers that release cc9f451 doubled, merged wrongly or misattributed.

It is run as write.py is, with a checkout of cc9f451. Every person and paper here is invented.
"""

import json
import os
from tempfile import TemporaryDirectory

from write import HERE, PASSWORDS, Account, LocalSite, Settings, config, database, refuse_lookups, run, set_day

OKORO, ITO, HARLOW = "http://okoro.example/", "http://ito.example/", "http://harlow.example/"
TOPICS = ["Sediment pulses below small dams", "Bank erosion after wildfire", "Gravel bars as seed traps"]
REVIEW = "Machine learning for flood forecasting: a review"
PEBBLES = "M. Okoro and S. Ito. Counting pebbles with a phone camera."
READINGS = [
    "D. Ferro. Mapping informal markets from the air. Remote Sensing Today, 4(1):5-22, 2024.",
    "H. Lunde and T. Quill. Who owns the foreshore. Coastal Policy, 9(2):77-95, 2021.",
    "R. Amadi, K. Weiss and J. Tan. Census errors in border towns. Population Letters, 30:1-14, 2023.",
    "B. Castell. Tram lines and house prices. Transport Economics, 17(4):300-322, 2022.",
    "F. Noor and G. Pike. Night work in the logistics belt. Labour Studies, 6(1):40-61, 2025.",
    "W. Osei and C. Duarte. Ferry fares and island schools. Transport Economics, 21(1):1-25, 2020.",
]


def page(title, items, below=""):
    return f"<title>{title}</title><h1>{title}</h1><h2>Papers</h2><ul><li>{'<li>'.join(items)}</ul>{below}"


def usual(authors, place):
    return [f"{authors}. {topic} {place}. River Letters, {n + 3}(1):10-19, 202{n}." for n, topic in enumerate(TOPICS)]


def pages(is_later):
    okoro = [*usual("M. Okoro", "in the uplands"), f"{PEBBLES} In Proceedings of River Sensing, pages 10-18, 2023."]
    ito, harlow = usual("S. Ito", "near volcanoes"), usual("Z. Harlow", "along the coast")
    steep = "M. Okoro and S. Ito. {} transport in steep mountain streams during floods. {}."
    if is_later:
        jams = "M. Okoro and S. Ito. {} ice jams in northern rivers. Water Tools, 36(2):40-55, 2025. doi:10.5555/wt.4"
        okoro += [jams.format("Modelling"), f"{PEBBLES} Water Tools, 35(2):101-130, 2025."]
        okoro += [f"M. Okoro and L. Brandt. {REVIEW}. Water Tools, 36(3):60-95, 2025."]
        ito += [jams.format("Modeling"), steep.format("Wood", "Riparian Ecology, in press, 2025")]
        harlow += [f"Z. Harlow and Y. Petrakis. {REVIEW}. Coastal Hazards, in press, 2025."]
    else:
        ito += [steep.format("Sediment", "Water Tools, 30(2):101-130, 2021")]
    return {
        OKORO: page("Mara Okoro", okoro, '<a href="geo610.html">GEO 610</a>'),
        f"{OKORO}geo610.html": page("GEO 610", READINGS),
        ITO: page("Sora Ito", ito),
        HARLOW: page("Zoe Harlow", harlow),
    }


def play(proxy):
    """ada follows all three sites. bo follows two of them, and so has ids that were made for Okoro's papers."""
    set_day(0)
    for name, sites in (("ada", (OKORO, ITO, HARLOW)), ("bo", (ITO, HARLOW))):
        run("user", "add", name)
        run("add", *sites, "--user", name)
    before, after = pages(is_later=False), pages(is_later=True)
    for day, shown in enumerate((before, before | {OKORO: after[OKORO]}, after)):
        set_day(day)
        proxy.pages = shown
        run("check", "--all")
    config.configure(Settings.from_environment())
    ada, bo = Account("ada"), Account("bo")
    ada.mark("Modelling ice", starred="1")
    ada.edit("Modeling ice", venue="Water Tools Quarterly")
    ada.mark("Who owns", starred="1")
    bo.mark("Machine learning", starred="1")
    bo.edit("Machine learning", year="2026")
    return {
        name: {"api_token": each.api_token, "feed": each.feed(""), "papers": each.api("publications")["publications"]}
        for name, each in zip(PASSWORDS, (ada, bo), strict=True)
    }


if __name__ == "__main__":
    refuse_lookups()
    proxy = LocalSite({})
    with TemporaryDirectory() as home:
        os.environ.update(
            PUBWATCH_HOME=home,
            PUBWATCH_DELAY="0",
            PUBWATCH_WORKERS="1",
            PUBWATCH_ALLOW_PRIVATE="1",
            PUBWATCH_BASE_URL="http://papers.example",
            http_proxy=proxy.url(),
        )
        with database.opened(Settings.from_environment()):
            reported = play(proxy)
        run("backup", str(HERE / "misgrouped.zip"))
    kept = ("id", "key", "title", "starred", "announced_at")
    for account in reported.values():
        account["papers"] = [{name: paper[name] for name in kept} for paper in account["papers"]]
    (HERE / "misgrouped.json").write_text(json.dumps({**reported, "pages": pages(is_later=True)}, indent=1) + "\n")
