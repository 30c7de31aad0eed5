"""`pubwatch discover`."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from pubwatch.cli.commands.account import UserName, acting_for
from pubwatch.cli.commands.method import KeywordFile, Model, Threshold, method_from
from pubwatch.cli.commands.options import Cluster, refuse_options
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import plain
from pubwatch.cli.display.output import counted
from pubwatch.cli.display.researchers import Printer
from pubwatch.discovery.archives.pipeline import discover_homepages
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.inputs import DEPARTMENT_PAGES, is_file, parse_urls
from pubwatch.errors import InputError
from pubwatch.settings import Settings

Sources = Annotated[
    list[str],
    Parameter(
        name="SOURCE",
        validator=refuse_options,
        help="A department's URL, or a WARC file: a path, a URL, or a pattern such as s3://bucket/*.warc.gz.",
    ),
]
Format = Annotated[Literal["table", "jsonl", "csv"], Parameter(help="A table to read, or a format for a program.")]
Budget = Annotated[int, Parameter(validator=validators.Number(gte=1), help="The page budget of each department.")]
External = Annotated[bool, Parameter(negative="--no-external", help="Follow members to their sites on other hosts.")]
Tags = Annotated[
    tuple[str, ...],
    Parameter(help="A label for those who are followed; by default the department's address.", show_default=False),
]
Work = Annotated[
    Path | None, Parameter(help="A folder that keeps what has been read of WARC files, so that a run can be resumed.")
]


def discover(
    sources: Sources,
    /,
    *,
    watch: Annotated[bool, Parameter(help="Follow each researcher found. Run again, it adds only newcomers.")] = False,
    tag: Tags = (),
    format: Format = "table",
    everything: Annotated[bool, Parameter(name="--all", help="Also show what the second stage rejected.")] = False,
    max_pages: Budget = DEPARTMENT_PAGES,
    external: External = True,
    rough: Annotated[bool, Parameter(help="Stop after the first stage, which keeps nearly every homepage.")] = False,
    model: Model = None,
    threshold: Threshold = None,
    keywords: KeywordFile = None,
    user: UserName = None,
    work: Work = None,
    cluster: Cluster = None,
) -> int:
    """Find researchers' homepages on a department's site or in a web crawl."""
    method, settings = method_from(model, threshold, keywords, rough), Settings.from_environment()
    files = list(dict.fromkeys(filter(is_file, sources)))
    _validate_watch_options(watch, method, files, has_options=bool(tag or user))
    if not files and (work or cluster):
        raise InputError("--work and --cluster are for WARC files. A department is crawled by this process.")
    errors: list[str] = []

    def fail(sentence: str) -> None:
        errors.append(sentence)
        output.error(sentence)

    pages, urls = 0, parse_urls([source for source in sources if source not in files], fail)
    with ExitStack() as stack:
        account = stack.enter_context(acting_for(user, settings)) if watch else None
        printer = Printer(format, everything=everything, has_status=watch, is_rough=method.rough)
        notes: list[str] = []
        if urls:
            from pubwatch.cli.commands.departments import report, surveys_with_progress  # not for WARC files

            tags = list(filter(None, map(plain, tag)))
            surveys = surveys_with_progress(urls, method, settings, not watch, max_pages, external)
            for survey in stack.enter_context(closing(surveys)):
                if survey.error:
                    fail(survey.error)
                else:
                    notes += report(survey, printer, account, tags, max_pages)
                    pages += survey.pages
        if files:
            pages += _read_files(
                files, method, replace(settings, cluster=cluster or settings.cluster), work, printer, fail
            )
    printer.finish()
    if pages or not errors:
        output.note(printer.summary(pages))
    for sentence in reversed(dict.fromkeys(reversed(notes))):  # advice that several departments give comes once, last
        output.note(sentence)
    return int(bool(errors))


def _validate_watch_options(watch: bool, method: Method, files: Sequence[str], *, has_options: bool) -> None:
    if has_options and not watch:
        raise InputError("--tag and --user say how researchers are followed, so they need --watch.")
    if watch and method.rough:
        raise InputError("--watch follows only what the second stage is sure of: leave out --rough and --keywords.")
    if watch and files:
        raise InputError(
            f"--watch needs a department's URL, which {files[0]} is not. "
            "To follow a crawl's researchers, save them with --format csv and give that file to `pubwatch add`."
        )


def _read_files(
    paths: Sequence[str],
    method: Method,
    settings: Settings,
    work: Path | None,
    printer: Printer,
    fail: Callable[[str], None],
) -> int:
    """Print their candidates, and return the number of pages read."""
    pages = 0
    with output.progress() as show:

        def on_page(count: int) -> None:
            nonlocal pages
            pages = count
            show(f"Reading WARC files: {counted(count, 'page')}")

        with closing(
            discover_homepages(paths, method, fail, on_page, output.warn, settings=settings, work=work)
        ) as found:
            for candidate in found:
                printer.add(candidate)
    return pages
