"""Invents the names of organisations that sign as authors."""

from training.synthetic.dice import Dice

BODIES = ("Agency", "Association", "Board", "Bureau", "Centre", "Centers", "Commission", "Committee", "Council")
BODIES += ("Department", "Federation", "Foundation", "Institute", "Ministry", "Office", "Organization", "Society")
SCOPES = ("National", "International", "European", "World", "American", "Royal", "Federal", "U.S.", "Joint", "Nordic")
SUBJECTS = (
    "Health",
    "Education",
    "Standards",
    "Technology",
    "Agriculture",
    "Food",
    "Energy",
    "Climate Change",
    "Trade",
)
SUBJECTS += ("Statistics", "Labour", "Disease Control", "Prevention", "Economic Development", "Fisheries", "Transport")
SUBJECTS += ("Human Rights", "Cancer Research", "Public Safety", "Housing", "Pediatrics", "Water", "Social Affairs")
FORMS = (
    "{scope} {subject} {body}",
    "{scope} {body} of {subject}",
    "{scope} {body} {link} {subject} and {other}",
    "{body} {link} {subject} and {other}",
    "{body} {link} {subject}",
    "{subject} and {other} {body}",
    "The {scope} {subject} {team}",
    "{scope} {team} on {subject} and {other}",
)


def organisation(dice: Dice) -> str:
    subject, other = dice.sample(SUBJECTS, 2)
    team = dice.of("Consortium", "Study Group", "Collaborators", "Task Force", "Network", "Initiative", "Investigators")
    parts = {"scope": dice.choice(SCOPES), "body": dice.choice(BODIES), "link": dice.of("of", "for", "on")}
    return dice.choice(FORMS).format(subject=subject, other=other, team=team, **parts)
