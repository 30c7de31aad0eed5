"""Parses JSON, JSON Lines and YAML into dicts, lists and strings. Numbers stay as they are written."""

import json
import re
from collections.abc import Iterable
from typing import Any

from pubwatch.errors import InputError
from pubwatch.metadata.data.limits import MAX_DEPTH, MAX_VALUES, MAX_YAML_BYTES
from pubwatch.page.limits import MAX_PAGE_BYTES, LimitError, check_count

NOT_SPACE = re.compile(r"\S")
#: YAML forbids these, but text that is pasted from a PDF has them.
CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
YAML_CONSTANTS = {"~": None, "null": None, "true": True, "false": False}


def damaged(name: str, format: str, line: int, cause: str) -> InputError:
    return InputError(f"{name} is not valid {format} at line {line}: {cause}.")


def too_deep(name: str) -> LimitError:
    return LimitError(name, f"is nested more than {MAX_DEPTH} levels deep")


def parse_json(text: str, name: str, max_values: int | None = None) -> list[object]:
    """Return each value in the text. JSON Lines has several."""
    max_values = max_values or MAX_VALUES
    check_count(name, sum(map(text.count, ",[{")), max_values, "values")
    decoder, end = json.JSONDecoder(parse_int=str, parse_float=str, strict=False), 0
    values: list[object] = []
    while start := NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            is_cut = not text[error.pos :].strip()
            cause = "it ends too early" if is_cut else error.msg.removesuffix(" at").removesuffix(" starting")
            raise damaged(name, "JSON", error.lineno, cause[0].lower() + cause[1:]) from None
        except RecursionError:
            raise too_deep(name) from None
        values.append(value)
        check_count(name, len(values), max_values, "values")
    return values


def parse_yaml(text: str, name: str) -> list[object]:
    """Return each document in the text. Tags are ignored, so no object is ever constructed."""
    import yaml

    if len(text) > MAX_YAML_BYTES:
        raise LimitError(name, f"has more than {MAX_YAML_BYTES // 1_000_000} MB of YAML")
    try:
        return _compose(
            yaml.parse(CONTROLS.sub(" ", text).replace(":\xa0", ": "), getattr(yaml, "CSafeLoader", yaml.SafeLoader)),
            name,
        )
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise damaged(name, "YAML", line, error.problem or "it cannot be parsed") from None
    except (yaml.YAMLError, ValueError):  # an escape that is no character
        raise InputError(f"{name} is not valid YAML: it has a character that YAML does not allow.") from None


def _compose(events: Iterable[Any], name: str) -> list[object]:
    """Build the values. An alias counts as much as what it repeats, so aliases cannot multiply a small file."""
    anchors: dict[str, tuple[object, int, int]] = {}
    stack: list[tuple[list[object], str, int, int]] = [([], "", 0, 0)]  # children, anchor, and the counts at the start
    values = characters = 0
    for event in events:
        value: object
        match type(event).__name__:
            case "MappingStartEvent" | "SequenceStartEvent":
                stack.append(([], event.anchor, values, characters))
                if len(stack) > MAX_DEPTH:
                    raise too_deep(name)
                continue
            case "MappingEndEvent" | "SequenceEndEvent" as kind:
                children, anchor, values_before, characters_before = stack.pop()
                value = _mapping(children) if kind == "MappingEndEvent" else children
                anchors[anchor] = value, values - values_before, characters - characters_before
            case "ScalarEvent":
                value = event.value if event.style else YAML_CONSTANTS.get(event.value.lower(), event.value)
                anchors[event.anchor] = value, 0, len(event.value)
                characters += len(event.value)
            case "AliasEvent":
                if event.anchor not in anchors:
                    raise damaged(name, "YAML", event.start_mark.line + 1, "an alias has no anchor before it")
                value, more_values, more_characters = anchors[event.anchor]
                values, characters = values + more_values, characters + more_characters
            case _:
                continue
        values += 1
        check_count(name, values, MAX_VALUES, "values")
        check_count(name, characters, MAX_PAGE_BYTES, "characters of text")
        stack[-1][0].append(value)
    return stack[0][0]


def _mapping(children: list[object]) -> dict[str, object]:
    fields = {key: value for key, value in zip(children[::2], children[1::2], strict=True) if isinstance(key, str)}
    merged = fields.pop("<<", None)
    for defaults in merged if isinstance(merged, list) else [merged]:
        if isinstance(defaults, dict):
            for key, value in defaults.items():
                fields.setdefault(key, value)
    return fields
