"""The words of a command line to the call of a command."""

from collections.abc import Sequence
from importlib import import_module

from cyclopts import App, CycloptsError, Parameter

from pubwatch.cli.commands.index import COMMANDS
from pubwatch.cli.display import output

MISUSED = 2


def run(words: Sequence[str]) -> int:
    app = App(
        name="pubwatch",
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_int_as_exit_code_else_zero",
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
    )
    # All are loaded only for a misspelt one, so that the parser can say which was meant.
    for name in [words[0]] if words[0] in COMMANDS else COMMANDS:
        app.command(getattr(import_module(f"{__package__}.{COMMANDS[name].module}"), name))
    try:
        return int(app(words))
    except CycloptsError as problem:
        output.error(f"{problem} See pubwatch {' '.join(problem.command_chain or ())} --help.")
        return MISUSED
