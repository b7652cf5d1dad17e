"""Decode the files and file names that users give us."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# A short text reads equally well in several of these, and then the first is taken.
CODECS = ("utf_8", "cp949", "gb18030", "utf_16_le", "utf_16_be", "cp1252", "latin_1")
# Those of file names. In each, a dot and a slash are what they are in ASCII.
NAME_CODECS = ("utf_8", "cp949", "gb18030", "cp437")


def _doubt(codecs: tuple[str, ...], reading: "CharsetMatch") -> tuple[bool, bool, float, int]:
    """Return a sort key that puts the likeliest decoding first.

    Real text contains no NUL, and text in another encoding is hardly ever valid UTF-8.
    """
    place = codecs.index(reading.encoding)
    return "\0" in str(reading), place > 0, reading.chaos, place


@lru_cache(maxsize=4)
def codec_of(data: bytes, codecs: tuple[str, ...] = CODECS) -> str:
    """Return the likeliest codec for the data. Decoding with it keeps any byte order mark."""
    from charset_normalizer import from_bytes  # `solve` with its dice as arguments does without.

    readings = from_bytes(data, cp_isolation=[*codecs], threshold=100, preemptive_behaviour=False)
    return min(readings, key=partial(_doubt, codecs)).encoding


def decode(data: bytes) -> str:
    return data.decode(codec_of(data), "replace").removeprefix("\ufeff")


def decode_name(name: bytes) -> str:
    return name.decode(codec_of(name, NAME_CODECS), "replace")
