"""The outputs in a report, and whether each one is counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from pubwatch.citations import Citation
from pubwatch.formats.apa import Span, format_reference
from pubwatch.formats.confidence import needs_review
from pubwatch.formats.records import normalise
from pubwatch.identity.authorship import printed_people
from pubwatch.service.folder.entries import FolderEntry, iter_entries
from pubwatch.service.models import Credit
from pubwatch.service.reports.scope import Scope


class Standing(Enum):
    """Why an output is counted or not. The values are the words of the CSV."""

    PUBLISHED = "published"
    FORTHCOMING = "forthcoming"
    SUBMITTED = "submitted"
    UNDATED_FORTHCOMING = "forthcoming without a year"
    UNDATED = "no year"
    #: It is on none of the tag's sites, and belongs to the report only if one of its researchers claims it.
    UNCLAIMED = "waits to be claimed"
    DOUBTFUL = "may not be a paper"

    @property
    def is_counted(self) -> bool:
        return self in (Standing.PUBLISHED, Standing.FORTHCOMING)


@dataclass(frozen=True, slots=True)
class Output:
    entry: FolderEntry
    #: As exported, so with an inferred type.
    citation: Citation
    standing: Standing
    #: The credits of the report's researchers.
    credited: Sequence[Credit]
    waiting: Sequence[Credit]
    reference: Sequence[Span]
    #: The names of the credited researchers who are not marked in the reference.
    unmarked: Sequence[str]

    @property
    def cautions(self) -> list[str]:
        """What a reader should check before relying on it."""
        cautions = {
            "No site lists it any more.": bool(self.entry.versions) and not self.entry.listed,
            "Its details may be misread.": needs_review(self.citation) and self.standing != Standing.DOUBTFUL,
        }
        return [caution for caution, holds in cautions.items() if holds]


def iter_outputs(scope: Scope) -> Iterator[Output]:
    """Yield each output once. Only one batch of entries is in memory at a time."""
    for entry in iter_entries(scope.reported_entries()):
        credits = [each for each in entry.credits if each.researcher_id in scope.researchers]
        credited = [each for each in credits if each.state == Credit.State.CREDITED]
        waiting = [each for each in credits if each.state == Credit.State.WAITING]
        is_own = not scope.tags or bool(credited) or any(each.subscription.id in scope.sites for each in entry.versions)
        citation = normalise(entry.citation)
        standing = _find_standing(citation, is_own=is_own, is_doubtful=entry.row.is_doubtful)
        yield Output(entry, citation, standing, credited, waiting, *_mark_staff(citation, credited, standing))


def _find_standing(citation: Citation, *, is_own: bool, is_doubtful: bool) -> Standing:
    is_forthcoming = citation.status == "to_appear"
    if is_doubtful:
        return Standing.DOUBTFUL
    if not is_own:
        return Standing.UNCLAIMED
    if citation.status == "submitted":
        return Standing.SUBMITTED
    if not citation.year:
        return Standing.UNDATED_FORTHCOMING if is_forthcoming else Standing.UNDATED
    return Standing.FORTHCOMING if is_forthcoming else Standing.PUBLISHED


def _mark_staff(citation: Citation, credited: Sequence[Credit], standing: Standing) -> tuple[list[Span], list[str]]:
    """Return the reference with the researchers marked, and the names of those whom it does not show."""
    if standing == Standing.DOUBTFUL:  # its fields are probably wrong, so it is shown as printed
        citation = replace(citation, title=None if citation.text else citation.title)
    printed = {each.researcher_id: each.author for each in credited}
    left_out = [each for each in credited if not each.author and each.basis == Credit.Basis.LISTED]
    if citation.omits_owner and len(left_out) == 1 and not citation.owner:
        citation = replace(citation, owner=left_out[0].researcher.name)
        printed[left_out[0].researcher_id] = left_out[0].researcher.name
    shown = set(printed_people(citation) if citation.title else ())
    unmarked = [each.researcher.name for each in credited if printed[each.researcher_id] not in shown]
    return format_reference(citation, set(printed.values())), unmarked
