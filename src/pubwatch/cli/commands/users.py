"""`pubwatch user`."""

from typing import Annotated, Literal

from cyclopts import App, Parameter

from pubwatch.cli.commands.account import acting_for
from pubwatch.cli.commands.mail import NO_SERVER, no_address_message
from pubwatch.cli.commands.options import Format
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Column, plain
from pubwatch.service.accounts import users
from pubwatch.service.accounts.keyword_syntax import format_keywords, parse_keywords
from pubwatch.service.accounts.users import Preferences
from pubwatch.service.db import database
from pubwatch.service.models import User
from pubwatch.settings import Settings

Name = Annotated[str, Parameter(name="NAME", help="The user's name.")]
NameOrFirst = Annotated[str | None, Parameter(name="NAME", help="The user's name. By default the first user.")]
Email = Annotated[str | None, Parameter(help='The address for digests; "" for none.')]
Digest = Annotated[
    Literal["each-check", "weekly", "never"] | None, Parameter(help="How often digests come. At first, each-check.")
]
Keywords = Annotated[
    tuple[str, ...] | None,
    Parameter(
        name="--keyword",
        help='Tell only of papers with one of these, as in "ice, sea level"; may be repeated; "" for all papers.',
    ),
]
Published = Annotated[
    bool | None, Parameter(negative="--no-published", help="Also tell when a known paper is now published.")
]

COLUMNS = (Column("User"), Column("Address", 1), Column("Digest"), Column("Keywords", 1), Column("Sites", right=True))


def add(
    name: Name, /, *, email: Email = None, digest: Digest = None, keywords: Keywords = None, published: Published = None
) -> None:
    """Add a user, who has their own sites, folder and digests."""
    settings = Settings.from_environment()
    with database.open_database(settings):
        user = users.add(plain(name), _wishes(email, digest, keywords, published))
        output.note(f"Added {user.username}. `pubwatch add URL --user {user.username}` watches a site for them.")
        _note_missing_mail_settings(user, settings)


def change(
    name: NameOrFirst = None,
    /,
    *,
    email: Email = None,
    digest: Digest = None,
    keywords: Keywords = None,
    published: Published = None,
) -> None:
    """Change a user's address, or what their digests tell and how often."""
    settings = Settings.from_environment()
    with acting_for(name, settings) as user:
        users.change(user, _wishes(email, digest, keywords, published))
        output.note(
            f"{user.username}: {user.email or 'no address'}; digest: {_digest_text(user)}; {_keywords_text(user)}."
        )
        _note_missing_mail_settings(user, settings)


def show(*, format: Format = "table") -> None:
    """List the users, and any digest of theirs that could not be sent."""
    with database.open_database(Settings.from_environment()):
        everyone = [(user, user.subscriptions.count(), users.delivery_error(user)) for user in users.list_all()]
    if not everyone:
        output.note("There are no users yet. Run `pubwatch user add NAME --email ADDRESS` to add one.")
    elif format == "jsonl":
        output.print_records(_record(*each) for each in everyone)
    else:
        rows = [
            (user.username, user.email, _digest_text(user), format_keywords(user.keywords), n)
            for user, n, _ in everyone
        ]
        output.print_table(COLUMNS, rows)
        for user, _, error in everyone:
            if error:
                is_waiting = user.digests.filter(trouble=error, due_at__isnull=False).exists()
                state = "is waiting" if is_waiting else "was not delivered"
                output.warn(f"A digest for {user.username} {state}. {error}")
            if user.link_error:
                output.warn(f"A link for {user.username} was not mailed. {user.link_error}")


def link(name: NameOrFirst = None, /) -> None:
    """Print a one-time link at which a user sets their password for the web app."""
    from pubwatch.web import config  # here, so that the other subcommands do not load the web app
    from pubwatch.web.accounts import links

    settings = Settings.from_environment()
    with acting_for(name, settings) as user:
        config.configure(settings)
        output.say(links.password_url(user))
        output.note(f"It sets the password of {user.username}, once, within {config.LINK_DAYS} days.")
        if not settings.base_url:
            output.note(f"If the web app is not at {config.base_url()}, set PUBWATCH_BASE_URL to its address.")


def remove(name: Name, /) -> None:
    """Remove a user, with their list of sites and their unsent digests."""
    with acting_for(name, Settings.from_environment()) as user:
        users.remove(user)
        output.note(f"Removed {user.username}.")


def _wishes(email: Email, digest: Digest, keywords: Keywords, published: Published) -> Preferences:
    words = None if keywords is None else parse_keywords("\n".join(keywords))
    return Preferences(email and email.strip(), digest, words, published)


def _note_missing_mail_settings(user: User, settings: Settings) -> None:
    if user.frequency == user.Frequency.NEVER:
        return
    if not user.email:
        output.note(no_address_message(user.username))
    elif not settings.smtp_url:
        output.note(NO_SERVER)


def _digest_text(user: User) -> str:
    return f"{user.frequency}, with now published" if user.wants_published else user.frequency


def _keywords_text(user: User) -> str:
    return f"keywords: {format_keywords(user.keywords)}" if user.keywords else "no keyword filter"


def _record(user: User, sites: int, error: str) -> dict[str, object]:
    return {
        "name": user.username,
        "email": user.email or None,
        "digest": user.frequency,
        "keywords": user.keywords,
        "published": user.wants_published,
        "sites": sites,
        "trouble": error or None,
    }


user = App(name="user", help="Add, change, list and remove users.")
user.command(add, sort_key=1)
user.command(change, name="set", sort_key=2)
user.command(show, name="list", sort_key=3)
user.command(link, sort_key=4)
user.command(remove, sort_key=5)
