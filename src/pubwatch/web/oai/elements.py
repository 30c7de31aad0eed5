"""Build XML elements whose text is valid whatever a page held."""

from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement

from pubwatch.service.display_text import printable_line

XSI = "http://www.w3.org/2001/XMLSchema-instance"


def schema_attributes(namespace: str, schema: str) -> dict[str, str]:
    return {"xmlns:xsi": XSI, "xsi:schemaLocation": f"{namespace} {schema}"}


def add_text(parent: Element, tag: str, text: str) -> Element:
    child = SubElement(parent, tag)
    child.text = printable_line(text)
    return child


def format_datestamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
