"""The part of `discover` that crawls departments, and with --watch follows their members."""

from collections.abc import Generator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from pubwatch.cli.display import output
from pubwatch.cli.display.output import counted
from pubwatch.cli.display.researchers import Printer
from pubwatch.discovery.department.findings import Researcher, Survey, Unfollowable
from pubwatch.discovery.department.surveying import survey_departments
from pubwatch.discovery.homepages.method import Method
from pubwatch.settings import Settings

if TYPE_CHECKING:
    from pubwatch.service.models import Member, User

STATUS_WORDING = {"followed": "already followed", "rejected": "rejected earlier", "unfollowable": "unfollowable"}


def surveys_with_progress(
    urls: Sequence[str], method: Method, settings: Settings, one_off: bool, max_pages: int, external: bool
) -> Generator[Survey, None, None]:
    pages = count(1)
    with output.progress() as show:
        show(f"Crawling {urls[0] if len(urls) == 1 else counted(len(urls), 'department')}")
        yield from survey_departments(
            urls,
            method,
            settings,
            one_off=one_off,
            max_pages=max_pages,
            external=external,
            on_page=lambda url: show(f"Crawling: {counted(next(pages), 'page')}: {url}"),
        )


def report(survey: Survey, printer: Printer, user: "User | None", tags: Sequence[str], max_pages: int) -> list[str]:
    """Print a survey, and follow its researchers for the user if there is one. Return the closing notes."""
    everybody: list[Researcher | Unfollowable] = [*survey.researchers, *survey.unfollowable]
    statuses, notes = _watch(survey, user, tags) if user else ([""] * len(everybody), [])
    shared = [site.url for site in survey.shared_lists]
    for person, status in zip(everybody, statuses, strict=True):
        if isinstance(person, Researcher):
            printer.add(person.candidate, status, person.reason, shared)
        else:
            printer.add_unfollowable(person, status, shared)
    for candidate in survey.others:
        printer.add(candidate)
    _print_warnings(survey, max_pages)
    return notes


def _print_warnings(survey: Survey, max_pages: int) -> None:
    output.warn_of_failures((failure.sentence for failure in survey.failures), f"to members of {survey.url}")
    if survey.budget_spent:
        budget = counted(max_pages, "page")
        output.warn(f"The crawl of {survey.url} stopped at its budget of {budget}; --max-pages raises it.")
    elif not (survey.listed or survey.researchers or survey.unfollowable or survey.others):
        output.warn(
            f"No list of people was found at {survey.url}. If it has one, give that page's address; "
            "one that is filled in by JavaScript cannot be read."
        )


def _watch(survey: Survey, user: "User", tags: Sequence[str]) -> tuple[list[str], list[str]]:
    """Follow the researchers. Return the status of each, and the closing notes."""
    from pubwatch.service.sites import departments, shared_lists  # here, so that only --watch loads Django

    roll = departments.store_survey(user, survey, tags)
    added = {member.id for member in departments.follow_found(roll.department)}
    lists = shared_lists.follow_if_needed(roll.department)
    now = roll.department.members.in_bulk()
    statuses = ["added" if each.id in added else _status(now[each.id]) for each in roll.members]
    parts = [f"{counted(len(added), 'researcher')} added with the tag {', '.join(roll.department.tags)}"]
    for status, wording in STATUS_WORDING.items():
        if status in statuses:
            parts.append(f"{statuses.count(status):,} {wording}")
    notes = [f"{survey.url}: {', '.join(parts)}."]
    notes += (f"Following {each.url} as {each.name}, for the members who have no list of their own." for each in lists)
    if not lists:
        offered = (each.target.url for each in shared_lists.list_all(roll.department) if not each.was_followed)
        notes += (f"The group has a shared list too: `pubwatch add {url}` follows it." for url in offered)
    for member in now.values():
        who = f"{member.name or member.url} is no longer listed at {member.listed_on}"
        if member.left_at and member.subscription:
            notes.append(f"{who}, but is still followed: `pubwatch remove {member.url}` ends that.")
        elif member in roll.left and member.status != "rejected":
            notes.append(f"{who}.")
    if uncertain := statuses.count("uncertain"):
        notes.append(
            f"Not followed: {counted(uncertain, 'uncertain page')}. "
            "`pubwatch add URL` accepts one, and `pubwatch remove URL` rejects it for good."
        )
    if added or lists:
        notes.append("Next, run `pubwatch check`, and then `pubwatch sites` to see whose papers were found.")
    return statuses, notes


def _status(member: "Member") -> str:
    return "left" if member.left_at and member.status != "rejected" else member.status
