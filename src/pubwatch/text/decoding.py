"""Decode plain files, such as lists of sites, references and BibTeX."""

from w3lib.encoding import html_to_unicode, http_content_type_encoding


def decode(body: bytes, content_type: str | None = None) -> str:
    """Return the text in the encoding that its byte order mark or Content-Type declares, or else in UTF-8.

    A byte that is invalid in that encoding becomes U+FFFD, and the rest of the text is unaffected. Byte order marks
    are removed everywhere, since files that were concatenated have them in the middle too.
    """
    charset = http_content_type_encoding(content_type) or "utf-8"
    return html_to_unicode(f"text/plain; charset={charset}", body)[1].replace("\ufeff", "")


def find_invalid_line(text: str) -> int | None:
    """Return the number of the first line in which `decode` replaced a byte, so that a message can name it."""
    at = text.find("\N{REPLACEMENT CHARACTER}")
    return text.count("\n", 0, at) + 1 if at >= 0 else None
