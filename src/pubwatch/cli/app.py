"""The commands, in the order of the help."""

from collections.abc import Callable, Sequence

from cyclopts import App, CycloptsError, Group, Parameter

from pubwatch.cli import (
    backup,
    calibrate,
    check,
    demo,
    discover,
    extract,
    mail,
    output,
    papers,
    parse,
    scan,
    serve,
    users,
    watch,
)

MISUSED = 2

SERVICE = "Run a service"
COMMANDS: dict[str, list[Callable[..., int | None]]] = {
    "Read publications": [scan.scan, extract.extract, parse.parse],
    "Watch sites": [watch.add, check.check, papers.papers, watch.sites, watch.remove, demo.demo],
    "Find researchers": [discover.discover, calibrate.calibrate],
    SERVICE: [serve.serve, backup.backup, backup.restore],
}


def build_app() -> App:
    app = App(
        name="pubwatch",
        help="Find researchers' publication lists, turn them into citations, and report the new papers.",
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_int_as_exit_code_else_zero",
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
    )
    groups = {title: Group.create_ordered(title) for title in COMMANDS}
    for title, commands in COMMANDS.items():
        for order, command in enumerate(commands):
            app.command(command, group=groups[title], sort_key=order)
    users.register(app, groups[SERVICE])
    mail.register(app, groups[SERVICE])
    return app


def run(words: Sequence[str] | None) -> int:
    try:
        return int(build_app()(words))
    except CycloptsError as problem:
        output.error(f"{problem} See pubwatch {' '.join(problem.command_chain or ())} --help.")
        return MISUSED
