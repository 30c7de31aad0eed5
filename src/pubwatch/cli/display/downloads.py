"""`papers --download`: saves full texts, with progress and a warning for each paper that gets none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pubwatch.cli.display import output
from pubwatch.service.folder.entries import FolderEntry
from pubwatch.settings import Settings

MAX_TITLE_LENGTH = 80


@dataclass(frozen=True, slots=True)
class Downloads:
    #: The absolute path of each paper's full text by its key, whether it was saved now or before.
    files: Mapping[str, Path]
    #: Whether a download failed. A paper with no link to request is not a failure.
    has_failures: bool


def download_full_texts(entries: Sequence[FolderEntry], folder: Path, settings: Settings) -> Downloads:
    """Save the full texts that the folder lacks. The database must be open."""
    from pubwatch.service.downloads.saving import save_full_texts  # imported late, because it loads the HTTP client

    titles = {entry.key: (entry.citation.title or entry.citation.text)[:MAX_TITLE_LENGTH] for entry in entries}
    files, size = {}, 0
    counts: Counter[str] = Counter()
    with output.progress() as show, closing(save_full_texts(entries, folder, settings)) as results:
        show(f"Saving the full texts of {output.counted(len(entries), 'paper')}")
        for result in results:
            counts[result.state] += 1
            size += result.size
            if result.state in ("saved", "present"):
                files[result.key] = result.path
            else:
                verdict = "failed" if result.state == "failed" else "has no full text"
                output.warn(f'{result.key} ("{titles[result.key]}") {verdict}: {result.reason}')
            show(f"{counts.total():,} of {len(entries):,} papers, {counts['saved']:,} saved, {size / 1e6:,.1f} MB")
    rest = {"already there": counts["present"], "failed": counts["failed"], "with no full text": counts["no link"]}
    others = "".join(f"; {count:,} {words}" for words, count in rest.items() if count)
    output.note(f"Saved {output.counted(counts['saved'], 'full text')} in {folder} ({size / 1e6:,.1f} MB){others}.")
    return Downloads(files, bool(counts["failed"]))
