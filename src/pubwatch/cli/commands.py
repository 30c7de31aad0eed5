"""The commands, in the order of the help. That is printed from here, since loading the parser takes most of a start."""

from typing import NamedTuple


class Command(NamedTuple):
    name: str
    #: The module of this package that has a function, or an `App` of subcommands, by that name.
    module: str
    summary: str


GROUPS = {
    "Read publications": (
        Command("scan", "scan", "Crawl sites, find their publication lists and show their papers."),
        Command("extract", "extract", "Show the publications on single pages."),
        Command("parse", "parse", "Cut references into title, authors, year and venue."),
    ),
    "Watch sites": (
        Command("add", "watch", "Watch sites for new papers."),
        Command("check", "check", "Report the new papers, and send the digests."),
        Command("papers", "papers", "List or export the publications of the watched sites."),
        Command("sites", "watch", "List the watched sites, and how each stands."),
        Command("remove", "watch", "Stop watching sites."),
        Command("demo", "demo", "See it all work on an example department, with no network."),
    ),
    "Find researchers": (
        Command("discover", "discover", "Find their homepages on a department's site or in a web crawl."),
        Command("calibrate", "calibrate", "Measure the settings of discover on a labelled sample."),
    ),
    "Run a service": (
        Command("serve", "serve", "Serve the web app, check each site nightly, and send mail."),
        Command("user", "users", "Add, change, list and remove users."),
        Command("mail", "mail", "Try out the mail server and other channels."),
        Command("backup", "backup", "Save all users, sites, papers and waiting mail in one file."),
        Command("restore", "backup", "Bring back all that a backup holds."),
    ),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}


def overview() -> str:
    lines = ["Usage: pubwatch COMMAND", "", "Find researchers' publication lists, and report exactly the new papers."]
    for title, commands in GROUPS.items():
        lines += ["", title, *(f"  {command.name:11}{command.summary}" for command in commands)]
    return "\n".join(
        [*lines, "", "`pubwatch COMMAND --help` gives its options; `pubwatch --version`, the version.", ""]
    )
