"""The keys by which a citation finds the few others that it is worth comparing with."""

from collections.abc import Iterator
from hashlib import blake2b

from pubwatch.identity.features import Features
from pubwatch.identity.fields import first_page
from pubwatch.text.garbling import ascii_skeleton

#: This many letters at either end of a title are a key. A typo, a cut or a subtitle leaves one end as it was.
EDGE_LETTERS = 14
KEYED_AUTHORS = 2


def index_keys(features: Features) -> set[int]:
    """Return 64-bit hashes for the database. Few papers share one, however many are known."""
    keys = (*_content_keys(features), *_author_keys(features))
    digests = (blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in keys)
    return {int.from_bytes(digest, signed=True) for digest in digests}


def _content_keys(features: Features) -> Iterator[str]:
    citation, title = features.citation, features.spelled
    yield from (f"id {each}" for each in (features.doi, *features.preprint_ids) if each)
    if citation.pdf_url:
        yield f"link {citation.pdf_url.split('://')[-1]}"
    if features.is_generic:
        yield f"title {title} {citation.year} {features.text_letters[:40]}"
    else:
        yield f"title {title}"
        yield f"former {features.title_letters[:20]}"
    yield from (f"title {part}" for parts in features.divisions for part in parts if len(part) > EDGE_LETTERS)
    if features.former_title:
        yield f"former {features.former_title[:20]}"
    if not features.title.isascii() and len(skeleton := ascii_skeleton(features.title)) > EDGE_LETTERS:
        yield f"skeleton {skeleton}"
    if citation.year and first_page(citation) not in ("", "1"):
        yield f"place {citation.year} {citation.volume} {citation.pages}"


def _author_keys(features: Features) -> Iterator[str]:
    title = features.spelled
    families = [person.family for person in features.people]
    for family in families[:KEYED_AUTHORS]:
        yield from (f"start {title[:EDGE_LETTERS]} {family}", f"end {title[-EDGE_LETTERS:]} {family}")
    if len(families) > 2:
        yield f"authors {' '.join(sorted(families))}"


def local_keys(features: Features) -> Iterator[str]:
    """Yield the keys for the few citations that are grouped at once, among which the ends of a title suffice."""
    title = features.spelled
    yield from _content_keys(features)
    yield from (f"start {title[:EDGE_LETTERS]}", f"end {title[-EDGE_LETTERS:]}")
    yield from (f"link {link}" for link in features.links)
    if features.text_letters:
        yield f"text {features.text_letters}"
