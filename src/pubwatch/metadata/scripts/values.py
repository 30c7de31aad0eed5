"""Evaluates the constant expressions of a script: literals, concatenations, and the names that stand for them."""

import json
import re
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING

from pubwatch.metadata.data.limits import MAX_DEPTH, MAX_SCRIPT_BYTES
from pubwatch.metadata.scripts.elements import Element, render_element
from pubwatch.metadata.scripts.strings import unescape
from pubwatch.page.limits import LimitError

if TYPE_CHECKING:
    from tree_sitter import Node

#: A name is replaced only by a short value, since `b = a + a; c = b + b` would grow without bound.
MAX_SUBSTITUTED_LENGTH, MAX_SUBSTITUTED_FIELDS = 300, 12
SUBSTITUTED_PER_BYTE = 4
MAX_PARAMETERS, MAX_MINIFIED_LENGTH = 30, 3
WRITES_HTML = re.compile(r"write(?:ln)?|append|insertAdjacentHTML")
JSX_EXPRESSION = re.compile(r"""\{(?: ?(["'`])([^{}]*)\1 ?|[^{}]*)\}""")
CALLS = frozenset({"call_expression", "new_expression"})
EXPRESSIONS = CALLS | {"string", "template_string", "binary_expression", "object", "array", "jsx_element"}
#: The fields that hold the name and the value.
BINDINGS = {
    "variable_declarator": ("name", "value"),
    "assignment_expression": ("left", "right"),
    "augmented_assignment_expression": ("left", "right"),
    "field_definition": ("property", "value"),
}


@dataclass(slots=True)
class ScriptData:
    #: The outermost objects, arrays and strings, each with the name that it is assigned or passed to.
    values: list[tuple[str, object]] = field(default_factory=list)
    #: Every string, wherever it stands.
    strings: list[str] = field(default_factory=list)


def read_script(source: bytes, name: str = "The script") -> ScriptData:
    """Return the data in a script. The parts around a syntax error are still read."""
    import tree_sitter_javascript
    from tree_sitter import Language, Parser

    if len(source) > MAX_SCRIPT_BYTES:
        raise LimitError(name, f"is a script of more than {MAX_SCRIPT_BYTES // 1_000_000} MB")
    tree = Parser(Language(tree_sitter_javascript.language())).parse(source)
    return _Evaluator(source).read(tree.root_node)


class _Evaluator:
    """Visits each node once. What is not constant evaluates to None, and is searched for constants afterwards."""

    def __init__(self, source: bytes) -> None:
        self.source, self.data = source, ScriptData()
        self.budget = SUBSTITUTED_PER_BYTE * len(source) + MAX_SUBSTITUTED_LENGTH
        self.constants: dict[str, object] = {}
        self.parameters: dict[str, list[str]] = {}
        self.positions: dict[int, int] = {}  # of each list in `data.values`, by its id
        self.deferred: list[Node] = []
        self.written: list[str] = []  # HTML that is put out piece by piece

    def read(self, root: "Node") -> ScriptData:
        stack = [root]
        while stack:
            node = stack.pop()
            kind = node.type
            if kind in EXPRESSIONS:
                self._keep("", self._evaluate(node, 0))
            elif kind in BINDINGS:
                self._bind(node)
            else:
                if kind == "function_declaration":
                    self._declare(node)
                elif kind == "class_declaration" and (body := node.child_by_field_name("body")):
                    self._declare(node, body.named_child(0) if body.named_child_count else None)
                self.deferred = node.named_children
            stack.extend(reversed(self.deferred))
            self.deferred = []
        self._keep("", "".join(self.written))
        return self.data

    def _text(self, node: "Node") -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def _name(self, node: "Node | None") -> str:
        """Return the last part of `a.b.c`."""
        if node and node.type == "member_expression":
            node = node.child_by_field_name("property")
        return self._text(node) if node and node.type.endswith("identifier") else ""

    def _keep(self, name: str, value: object) -> None:
        if value and isinstance(value, str | list | dict):
            if isinstance(value, list):
                self.positions[id(value)] = len(self.data.values)
            self.data.values.append((name, value))

    def _rename(self, variable: "Node", key: str) -> None:
        """A minifier renames variables but not keys, so `{talks: a}` tells what the list `a` holds."""
        at = self.positions.get(id(self.constants.get(self._text(variable))))
        if at is not None and len(self.data.values[at][0]) <= MAX_MINIFIED_LENGTH:
            self.data.values[at] = key, self.data.values[at][1]

    def _bind(self, node: "Node") -> None:
        target, source = map(node.child_by_field_name, BINDINGS[node.type])
        name, value = self._name(target), self._evaluate(source, 0) if source else None
        if target and target.type == "subscript_expression":  # papers[3] = {...}
            self._keep(self._name(target.child_by_field_name("object")), value)
        elif node.type.startswith("augmented") and isinstance(value, str):
            self.written.append(value)
        else:
            if target and target.type == "identifier":
                self.constants[name] = value
            self._keep(name, value)

    def _declare(self, node: "Node", constructor: "Node | None" = None) -> None:
        """Remember the parameters of a function such as `addPaper(title, authors, year)`: they name its arguments."""
        listed = (constructor or node).child_by_field_name("parameters")
        if listed and 2 < listed.named_child_count <= MAX_PARAMETERS:
            names = [self._name(each.child_by_field_name("left") or each) for each in listed.named_children]
            if any(len(name) > 3 for name in names):
                self.parameters[self._name(node.child_by_field_name("name"))] = names

    def _evaluate(self, node: "Node", depth: int) -> object:
        match node.type if depth < MAX_DEPTH else "":
            case "string":
                return self._join([unescape(self._text(node)[1:-1])])
            case "number":
                return int(text) if len(text := self._text(node)) < 10 and text.isdecimal() else None
            case "identifier":
                return self._substitute(self.constants.get(self._text(node)))
            case "member_expression" if (owner := node.child_by_field_name("object")) and owner.type == "identifier":
                table = self.constants.get(self._text(owner))
                return self._substitute(table.get(self._name(node))) if isinstance(table, dict) else None
            case "template_string" | "binary_expression":
                return self._join(self._parts(node, depth))
            case "array":
                return self._evaluate_children(node, depth)
            case "object":
                return self._object(node, depth)
            case "parenthesized_expression" | "template_substitution" if node.named_child_count == 1:
                return self._evaluate(node.named_children[0], depth + 1)
            case "call_expression" | "new_expression":
                return self._call(node, depth)
            case "jsx_element":
                return Element(JSX_EXPRESSION.sub(lambda found: found[2] or "", self._text(node)))
        self.deferred.append(node)
        return None

    def _evaluate_children(self, node: "Node", depth: int) -> list[object]:
        return [self._evaluate(child, depth + 1) for child in node.named_children if child.type != "comment"]

    def _object(self, node: "Node", depth: int) -> dict[str, object]:
        fields: dict[str, object] = {}
        for pair in node.named_children:
            key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
            if key and value and key.type != "computed_property_name":
                name = unescape(self._text(key)[1:-1]) if key.type == "string" else self._text(key)
                fields[name] = self._evaluate(value, depth + 1)
                if value.type == "identifier":
                    self._rename(value, name)
            elif pair.type == "shorthand_property_identifier":
                fields[self._text(pair)] = self._substitute(self.constants.get(self._text(pair)))
            else:
                self.deferred.append(pair)
        return fields

    def _parts(self, node: "Node", depth: int) -> list[object]:
        """Return the operands of a concatenation, or the parts of a template."""
        if node.type == "template_string":
            parts: list[object] = []
            start = node.start_byte + 1
            for child in node.named_children:
                if child.type == "template_substitution":
                    parts += [unescape(self.source[start : child.start_byte].decode(errors="replace"))]
                    parts += [self._evaluate(child, depth + 1)]
                    start = child.end_byte
            return [*parts, unescape(self.source[start : node.end_byte - 1].decode(errors="replace"))]
        operands = []
        while node.type == "binary_expression" and (sign := node.child_by_field_name("operator")) and sign.type == "+":
            operands.append(node.named_children[-1])
            node = node.named_children[0]
        if operands:
            return [self._evaluate(operand, depth + 1) for operand in (node, *reversed(operands))]
        self.deferred += node.named_children
        return []

    def _join(self, parts: list[object]) -> str | None:
        """Join the constant parts. Each unbroken row of them is one of the script's strings."""
        if not any(isinstance(part, str) for part in parts):
            return None
        rows = groupby(parts, lambda part: isinstance(part, str | int))
        pieces = ["".join(map(str, row)) for is_constant, row in rows if is_constant]
        self.data.strings += filter(None, pieces)
        return "".join(pieces)

    def _call(self, node: "Node", depth: int) -> object:
        function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        listed, name = node.child_by_field_name("arguments"), self._name(function)
        owner = function.child_by_field_name("object") if function else None
        subject = self._evaluate(owner, depth + 1) if owner and owner.type in ("array", "template_string") else None
        if function and function.type != "identifier" and subject is None:
            self.deferred.append(function)
        if listed and listed.type == "template_string":  # html`<li>...</li>`
            return self._evaluate(listed, depth + 1)
        arguments = self._evaluate_children(listed, depth) if listed else []
        first = arguments[0] if arguments else None
        if name == "join" and isinstance(subject, list) and isinstance(first, str) and len(first) < 10:
            return first.join(part for part in subject if isinstance(part, str)) or subject
        if name == "parse" and isinstance(first, str) and (parsed := self._parse_json(first)):
            return parsed
        if WRITES_HTML.fullmatch(name) and arguments and isinstance(arguments[-1], str):
            self.written.append(arguments[-1])
            return None
        if name in self.parameters:
            return dict(zip(self.parameters[name], arguments, strict=False))
        if element := render_element(arguments):
            return element
        # A call with one constant mostly wraps it: `Object.freeze([...])`, `new Date("2020")`, a text node.
        constants = [argument for argument in arguments if argument is not None and not isinstance(argument, int)]
        if depth and len(constants) == 1 and subject is None:
            return constants[0]
        for constant in constants:
            self._keep(self._name(owner) if name == "push" else name, constant)
        return subject

    def _parse_json(self, text: str) -> object:
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return None

    def _substitute(self, value: object) -> object:
        """Return a name's value if it is small enough to repeat: a short string, or a flat row or record of them."""
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
        if len(parts) > MAX_SUBSTITUTED_FIELDS or any(isinstance(part, dict | list) for part in parts):
            return None
        length = sum(len(part) if isinstance(part, str) else 1 for part in parts)
        if length > min(MAX_SUBSTITUTED_LENGTH, self.budget):
            return None
        self.budget -= length
        return value
