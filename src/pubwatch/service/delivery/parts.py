"""Split a long digest into messages that fit a channel."""

import json
import uuid
from bisect import bisect_right
from dataclasses import replace

from pubwatch.service.delivery.message import Message

#: A message this small is not split further when a server calls it too long.
MIN_SIZE = 1000


def size(text: str) -> int:
    """Return the length of a text in JSON. Services count characters, bytes or this, which is the largest."""
    return len(json.dumps(text))


def next_part(message: Message, start: int, max_size: int | None) -> Message:
    """Return the message from character `start` on, up to the last paper, line or word that fits.

    A part has no HTML, and has a token of its own.
    """
    text = message.text[start:]
    if max_size and size(text) > max_size:
        fitting = bisect_right(range(1, max_size), max_size, key=lambda length: size(text[:length]))
        text = text[: max(fitting, 1)]
        breaks = (at + len(gap) for gap in ("\n\n", "\n", " ") if (at := text.rfind(gap)) > len(text) // 4)
        text = text[: next(breaks, len(text))]
    if text == message.text:
        return message
    subject = f"{message.subject} (continued)" if start else message.subject
    return replace(message, subject=subject, text=text, html="", token=uuid.uuid5(message.token, str(start)))
