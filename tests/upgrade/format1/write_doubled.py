"""Write doubled.zip and doubled.json: one site that release cc9f451 stored under several spellings.

It is run as write.py is, with a checkout of cc9f451. Every person and paper here is invented.
"""

import json
import os
from tempfile import TemporaryDirectory

from write import HERE, PASSWORDS, Account, LocalSite, Settings, config, database, refuse_lookups, run, set_day
from write_misgrouped import page, usual

HOME, ESCAPED, DEAD = "http://uni.example/~okoro/", "http://uni.example/%7Eokoro/", "http://www.uni.example/~okoro"
NEW = "M. Okoro. Counting pebbles with a phone camera. Water Tools, 35(2):101-130, 2025."
OTHERS = ["Who owns the foreshore", "Ferry fares and island schools", "Census errors in border towns"]


def pages(*added):
    home = page("Mara Okoro", [*usual("M. Okoro", "in the uplands"), *added], '<a href="more.html">Publications</a>')
    more = page("Publications", [f"M. Okoro. {title}. Coastal Policy, 9(2):77-95, 2019." for title in OTHERS])
    return {url + path: text for url in (HOME, ESCAPED) for path, text in (("", home), ("more.html", more))}


def play(proxy):
    """ada follows three spellings, and the first does not answer. bo follows only that one."""
    set_day(0)
    for name in PASSWORDS:
        run("user", "add", name)
        run("add", DEAD, "--user", name, "--tag", "first")
    run("add", HOME, "--tag", "rivers", "--name", "Mara Okoro")
    run("add", ESCAPED, "--tag", "Rivers", "--tag", "gravel")
    for day, shown in enumerate((pages(), pages(NEW), pages(NEW))):
        set_day(day)
        proxy.pages = shown
        run("check", "--all")
    config.configure(Settings.from_environment())
    ada = Account("ada")
    ada.mark("Gravel bars", starred="1")
    for url in (HOME, ESCAPED):
        ada.post(f"/sites/{ada.site(url)}/mark", url=f"{url}more.html", is_list="0")
    return {
        "api_token": ada.api_token,
        "feeds": {ada.site(url): ada.feed(f"?site={ada.site(url)}") for url in (HOME, ESCAPED)},
        "papers": [[each["id"], each["key"], each["starred"]] for each in ada.api("publications")["publications"]],
        "pages": pages(NEW),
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
        run("backup", str(HERE / "doubled.zip"))
    (HERE / "doubled.json").write_text(json.dumps(reported, indent=1) + "\n")
