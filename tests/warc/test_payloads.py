import gzip
import random
import zlib

import brotli
import pytest

from pubwatch.errors import InputError
from pubwatch.warc.payloads import unpack

PAGE = f"<title>Tides</title>{random.Random(1).randbytes(20_000).hex()}".encode()
PACKED = [
    ("gzip", gzip.compress(PAGE)),
    ("gzip", gzip.compress(PAGE[:99]) + gzip.compress(PAGE[99:])),
    ("gzip", gzip.compress(gzip.compress(PAGE))),
    ("deflate", zlib.compress(PAGE)),
    ("deflate", zlib.compress(PAGE, wbits=-15)),
    ("deflate", gzip.compress(PAGE)),
    ("br", brotli.compress(PAGE)),
    *((coding, PAGE) for coding in ("gzip", "deflate", "br", "zstd")),
]


def chunked(body):
    parts = [body[at : at + 999] for at in range(0, len(body), 999)]
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in [*parts, b""])


@pytest.mark.parametrize(("coding", "body"), PACKED, ids=range(len(PACKED)))
@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_body_is_unpacked_as_far_as_it_goes(coding, body, is_chunked):
    body, codings = (chunked(body), [coding, "chunked"]) if is_chunked else (body, [coding])
    assert unpack("u", body, codings) == PAGE
    start = unpack("u", body[:-500], codings)
    assert len(start) > len(PAGE) * 0.8
    assert PAGE.startswith(start)


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd", "compress"])
def test_a_body_that_cannot_be_unpacked_is_named(coding):
    with pytest.raises(InputError, match="u cannot be unpacked"):
        unpack("u", b"\x1f\x9d\x90" + bytes(range(256)), [coding])


def test_damage_gives_bytes_or_a_clear_error():
    chance, outcomes = random.Random(2), set()
    for coding, body in PACKED * 30:
        damaged = bytearray(chunked(body))
        damaged[chance.randrange(40)] = chance.randrange(256)
        try:
            outcomes.add(type(unpack("u", bytes(damaged), [coding, "chunked"])))
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {bytes, InputError}
