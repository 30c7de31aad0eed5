"""Reads the constant data in JavaScript from its syntax tree. Nothing is run."""

from pubwatch.metadata.scripts.values import ScriptData, read_script

__all__ = ["ScriptData", "find_string_literals", "read_script"]


def find_string_literals(source: bytes) -> list[str]:
    """Return a script's distinct strings. Constant parts of a template or a concatenation are joined.

    `"bib/" + kind + ".bib"` gives "bib/" and ".bib", or one string if `kind` is a constant.
    Raise `LimitError` if the script is too large.
    """
    return list(dict.fromkeys(read_script(source).strings))
