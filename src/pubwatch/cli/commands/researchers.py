"""`pubwatch researchers`."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands import options
from pubwatch.cli.commands.account import NO_SITES, UserName, acting_for
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Cell, Column, Detailed
from pubwatch.errors import InputError
from pubwatch.service.folder.lookup import find_entry
from pubwatch.service.models import Credit, Entry, Researcher, Subscription, User
from pubwatch.service.researchers import credits, editing, overview, queries
from pubwatch.service.sites import subscriptions
from pubwatch.settings import Settings

PEOPLE = (Column("No."), Column("Researcher", 1), Column("Papers"), Column("Waiting"))
CLAIMS = (Column("Key"), Column("Printed as"), Column("Paper that may be theirs", 1))


def _repeated(help_: str) -> Parameter:
    return Parameter(help=f"{help_}; may be repeated.", show_default=False)


def researchers(
    name: Annotated[str | None, Parameter(help="A name, an ORCID iD, or a number such as '#12'.")] = None,
    /,
    *,
    tag: Annotated[tuple[str, ...], _repeated("List only those with this tag")] = (),
    claim: Annotated[tuple[str, ...], _repeated("The key or id of a paper that is theirs")] = (),
    reject: Annotated[tuple[str, ...], _repeated("The key or id of a paper that is not theirs")] = (),
    forget: Annotated[tuple[str, ...], _repeated("The key or id of a paper whose claim or rejection is undone")] = (),
    variant: Annotated[tuple[str, ...], _repeated("Another form of their name, always taken for them")] = (),
    drop_variant: Annotated[tuple[str, ...], _repeated("A variant to remove")] = (),
    rename: Annotated[str | None, Parameter(help="Their new name.")] = None,
    orcid: Annotated[str | None, Parameter(help="Their ORCID iD, or '' for none.")] = None,
    merge: Annotated[str | None, Parameter(help="Another researcher who is the same person.")] = None,
    part: Annotated[str | None, Parameter(help="One of their sites that is a namesake's.")] = None,
    user: UserName = None,
    format: options.Format = "table",
) -> None:
    """List the researchers whom you follow. With a name, show or settle the papers that may be theirs."""
    decisions: list[tuple[Sequence[str], bool | None]] = [(claim, True), (reject, False), (forget, None)]
    is_edited = variant or drop_variant or rename is not None or orcid is not None
    with acting_for(user, Settings.from_environment()) as account:
        if name is None:
            if claim or reject or forget or is_edited or merge or part:
                raise InputError("Say whom you mean, as in: pubwatch researchers 'Ana Lima' --claim KEY")
            subscriptions.select(account, (), tag)  # refuses an unknown tag
            return _print_people(account, queries.list_researchers(account, tag), format)
        researcher = queries.find_researcher(account, name)
        # Everything is looked up first, so that a mistyped argument changes nothing.
        other, site = merge and queries.find_researcher(account, merge), part and _find_site(researcher, part)
        answers = _find_answers(account, decisions)
        if unknown := set(drop_variant) - set(researcher.variants):
            raise InputError(f"{min(unknown)!r} is not a variant of {researcher.name}.")
        if is_edited:
            variants = [each for each in (*researcher.variants, *variant) if each not in drop_variant]
            editing.edit(researcher, name=rename, variants=variants, orcid=orcid)
            researcher = queries.find_by_id(account, researcher.id) or researcher  # the new name may have merged them
        if other and (other == researcher or queries.find_by_id(account, other.id) != researcher):
            editing.merge(researcher, other)
        if site:
            namesake = editing.part(site)
            output.note(f"{part} now belongs to {namesake.name}, #{namesake.id}.")
        for answer in set(answers.values()):
            credits.decide_all([row for row in answers if answers[row] is answer], researcher, answer)
        return _print_person(queries.find_by_id(account, researcher.id) or researcher, format)


def _find_answers(user: User, decisions: Sequence[tuple[Sequence[str], bool | None]]) -> dict[Entry, bool | None]:
    answers: dict[Entry, bool | None] = {}
    for keys, answer in decisions:
        for key in keys:
            if not (row := find_entry(user, key)):
                raise InputError(f"No paper has the key or id {key!r}.")
            if answers.setdefault(row, answer) is not answer:
                raise InputError("A paper can be given only one of --claim, --reject and --forget.")
    return answers


def _find_site(researcher: Researcher, url: str) -> Subscription:
    own = [each for each in subscriptions.find_by_url(researcher.user, url) if each.person_id == researcher.id]
    if not own:
        raise InputError(f"{url} is not a site of {researcher.name}.")
    return own[0]


def _print_people(user: User, people: Sequence[Researcher], format: options.Format) -> None:
    summaries = overview.summarize(people)
    if format == "jsonl":
        output.print_records(each.json for each in summaries)
    elif summaries:
        output.print_table(PEOPLE, map(_person_row, summaries))
    if not summaries:
        unnamed = "No site is known to be one person's. `pubwatch add URL --name NAME` says whose it is."
        output.note(unnamed if user.subscriptions.exists() else NO_SITES)
    elif any(each.waiting for each in summaries):
        output.note("`pubwatch researchers NAME` shows the papers that wait for you to claim or reject them.")


def _person_row(summary: overview.Summary) -> list[Cell]:
    person = summary.researcher
    details = [*(f"also {each}" for each in person.variants), person.orcid, *(each.url for each in summary.sites)]
    name = Detailed(person.name, [each for each in details if each])
    return [f"#{person.id}", name, f"{summary.papers:,}", f"{summary.waiting:,}" if summary.waiting else ""]


def _print_person(researcher: Researcher, format: options.Format) -> None:
    [summary], claims = overview.summarize([researcher]), overview.list_claims(researcher, Credit.State.WAITING)
    if format == "jsonl":
        return output.print_records([summary.json | {"waiting_papers": [each.json for each in claims]}])
    output.print_table(PEOPLE, [_person_row(summary)])
    if claims:
        output.print_table(CLAIMS, map(_claim_row, claims))
        output.note(
            "Settle each with --claim KEY or --reject KEY. --variant NAME takes a printed name for them always."
        )
    return None


def _claim_row(claim: overview.Claim) -> list[Cell]:
    citation = claim.entry.citation
    details = ", ".join(str(each) for each in (*citation.authors[:8], citation.venue, citation.year) if each)
    return [claim.entry.key, claim.credit.author, Detailed(citation.title or citation.text, [details])]
