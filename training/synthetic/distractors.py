"""Invents the lines that stand among a list's items and are no papers."""

from training.synthetic import markup
from training.synthetic.content import Content
from training.synthetic.marked import text

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
FOOTNOTES = (
    "* These authors contributed equally to this work.",
    "† Equal contribution; ‡ corresponding author",
    "(*) Joint first authors. Students whom I supervised are underlined.",
    "# co-first author, * co-corresponding author",
    "Authors are listed in alphabetical order, as is usual in this field.",
    "Note: names in bold are members of the group",
    "Warning: Undefined array key 2 in /var/www/html/list.php on line 118",
    "Warning message: package ‘tables’ was built under R version 4.1.2",
    "Your browser does not support the video tag.",
)
LINK_LABELS = ("Back to top", "Show all publications", "Download the full list (PDF)", "View on Google Scholar")
LINK_LABELS += ("Read the accepted manuscript", "Replication files and online appendix", "Older posts", "Load more")


def between_items(content: Content) -> str:
    dice = content.dice
    year, topic = dice.randint(2005, 2026), content.topic("en")
    date = f"{dice.of('', 'Posted on ', 'Updated ')}{dice.choice(WEEKDAYS)}, {content.date(year, 'en')}"
    caption = f"{dice.of('Figure', 'Fig.', 'Photo', 'Image')} {dice.randint(1, 9)}{dice.of('.', ':')} "
    lead = dice.of("The next paper shows how", "Here we ask whether", "In this work, we explain why", "We found that")
    choices = {
        text(date): 1,
        text(dice.choice(FOOTNOTES)): 2,
        text(caption + content.sentence("abstracts", "en")): 1,
        text(f"{lead} {topic} depends on {content.topic('en')}{dice.of(':', '.')}"): 1.5,
        text(content.paragraph("intros", 2)): 1,
        markup.link(dice, dice.choice(LINK_LABELS), "other"): 1,
    }
    return dice.of("{}", "{}", "<i>{}</i>", "<small>{}</small>").format(dice.pick(choices))


def under_item(content: Content) -> str:
    """Return press coverage, or a reviewer's praise."""
    dice = content.dice
    if dice.chance(0.3):
        source = f"{content.full_name('en')}, {content.any(dice.of('journals', 'institutions'), 'en')}"
        return text(f"“{content.sentence('abstracts', 'en')}” {dice.of('—', '– ', '- ')}{source}")
    stories = (markup.link(dice, text(content.sentence("media", "en")), "other") for _ in range(dice.randint(1, 3)))
    return dice.of("Press: ", "Media coverage: ", "In the news: ", "Covered by ", "") + dice.of(", ", "; ").join(
        stories
    )
