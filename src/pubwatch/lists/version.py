"""The extractor's version. When it changes, stored pages are read again, and that raises no alert."""

import hashlib
import json
from functools import cache

from pubwatch.inference import weights_digest
from pubwatch.text import words

#: Raise this when a change to the code alters what is extracted. The test in tests/golden fails until you do.
EXTRACTOR_REVISION = 7


def extractor_version() -> str:
    """Return the revision of the code, with digests of the model weights and the word lists."""
    return f"{EXTRACTOR_REVISION}-{weights_digest()}-{_words_digest()}"


@cache
def _words_digest() -> str:
    return hashlib.sha256(json.dumps([words.languages(), words.load("records")]).encode()).hexdigest()[:16]
