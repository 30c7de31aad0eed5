"""The protocol's errors."""

from typing import Literal

Code = Literal[
    "badArgument",
    "badResumptionToken",
    "badVerb",
    "cannotDisseminateFormat",
    "idDoesNotExist",
    "noMetadataFormats",
    "noRecordsMatch",
    "noSetHierarchy",
]


class ProtocolError(Exception):
    """An error that is sent as an <error> element, with HTTP status 200."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code
