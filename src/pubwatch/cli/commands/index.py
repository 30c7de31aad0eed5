"""The list of commands. `pubwatch --help` is printed from it, because importing the parser is slow."""

from typing import NamedTuple


class Command(NamedTuple):
    name: str
    #: The module under `cli` that has a function, or an `App` of subcommands, by that name.
    module: str
    summary: str


GROUPS = {
    "Read publications": (
        Command("scan", "commands.scan", "Crawl sites, find their publication lists and show their papers."),
        Command("extract", "commands.extract", "Show the publications on single pages."),
        Command("parse", "commands.parse", "Cut references into title, authors, year and venue."),
    ),
    "Watch sites": (
        Command("add", "commands.watch", "Watch sites for new papers."),
        Command("check", "commands.check", "Report the new papers, and send the digests."),
        Command("papers", "commands.papers", "List or export the publications of the watched sites."),
        Command("review", "commands.review", "List, confirm or dismiss the items that may be no papers."),
        Command("sites", "commands.watch", "List the watched sites, and how each stands."),
        Command("remove", "commands.watch", "Stop watching sites."),
        Command("demo", "demo.tour", "See it all work on an example department, with no network."),
    ),
    "Report on a department": (
        Command("researchers", "commands.researchers", "List the people followed, and settle who wrote what."),
        Command("correct", "commands.correct", "Read back an edited spreadsheet, or add a missing paper."),
        Command("report", "commands.report", "Write a year's report, by type and researcher."),
    ),
    "Find researchers": (
        Command("discover", "commands.discover", "Find their homepages on a department's site or in a web crawl."),
        Command("calibrate", "commands.calibrate", "Measure the settings of discover on a labelled sample."),
    ),
    "Run a service": (
        Command("serve", "commands.serve", "Serve the web app, check each site nightly, and send mail."),
        Command("user", "commands.users", "Add, change, list and remove users."),
        Command("mail", "commands.mail", "Try out the mail server and other channels."),
        Command("backup", "commands.backup", "Save all users, sites, papers and waiting mail in one file."),
        Command("restore", "commands.backup", "Bring back all that a backup holds."),
    ),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}


def overview() -> str:
    lines = ["Usage: pubwatch COMMAND", "", "Find researchers' publication lists, and report exactly the new papers."]
    for title, commands in GROUPS.items():
        lines += ["", title, *(f"  {command.name:13}{command.summary}" for command in commands)]
    return "\n".join(
        [*lines, "", "`pubwatch COMMAND --help` gives its options; `pubwatch --version`, the version.", ""]
    )
