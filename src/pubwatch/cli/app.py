"""Parses the command line and calls the command."""

from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from pubwatch.cli.commands.index import COMMANDS
from pubwatch.cli.display import output

USAGE_ERROR = 2


def run(args: Sequence[str]) -> int:
    app = App(
        name="pubwatch",
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_int_as_exit_code_else_zero",
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
    )
    for command in COMMANDS.values():  # given by path, so that only the one that runs is imported
        app.command(f"{__package__}.{command.module}:{command.name}", name=command.name)
    try:
        return int(app(args))
    except CycloptsError as error:
        output.error(f"{error} See pubwatch {' '.join(error.command_chain or ())} --help.")
        return USAGE_ERROR
