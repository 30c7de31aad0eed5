"""A page as its database row. Only workers decode these, so that the coordinator merely passes them on."""

import json
from dataclasses import replace
from typing import NamedTuple, Self

from pubwatch.codec import JsonText, from_json, to_json_text
from pubwatch.scan.state import PageState


class PageRow(NamedTuple):
    url: str
    #: "dedicated" or "mixed" for a list, else empty.
    kind: str
    #: A `PageState` without its content.
    data: JsonText
    content: bytes | None

    @classmethod
    def from_state(cls, state: PageState) -> Self:
        return cls(state.url, state.verdict.index or "", to_json_text(replace(state, content=None)), state.content)

    def decode(self) -> PageState:
        return from_json(PageState, json.loads(self.data) | {"content": self.content})
