"""Wraps data in a script, which a browser can load from `file://` where it cannot fetch.

The data is gzipped and stands in a string, two bytes to a character, which is 1% larger where base64 is 33%. For that
the script is UTF-16. Browsers go by its byte order mark, whatever the host declares, and skip those of scripts joined
to it. assets/scripts/chunks.js reads it.
"""

from codecs import BOM_UTF16_LE

import numpy as np
from isal import isal_zlib

from xrefgen.model import Table

_GZIP = 31
_LEVEL = 2
_FIRST_BLOCK = 16
_ENCODING = "utf-16-le"
_UNIT = np.dtype("<u2")
_STRING_START, _BETWEEN, _END = (text.encode(_ENCODING) for text in (',"', '","', '");\n'))

# A string cannot hold surrogates, quotes, backslashes or line ends. So in two ranges, one bit of each unit is set to
# the safe value, and a second string has the true bits, eight to a character.
_BIT, _OTHER_BITS = 0x4000, 0xBFFF
_LAST_LOW, _FIRST_HIGH, _HIGH_COUNT = ord("\\"), 0xD800 & _OTHER_BITS, 0x800
_FIRST_SAFE = 0x100


def script(key: str, data: bytes) -> bytes:
    packed = _compress(data)
    units = np.frombuffer(bytearray().join((packed, bytes(len(packed) % 2))), _UNIT)
    places = _in_ranges(units)
    unsafe = units.take(places)
    bits = np.packbits(unsafe & _BIT != 0, bitorder="little") | np.uint16(_FIRST_SAFE)
    units[places] = np.where(unsafe < _FIRST_HIGH, unsafe | _BIT, unsafe & _OTHER_BITS)
    call = f'xrefgenChunk("{key}",{len(packed)}'.encode(_ENCODING)
    return b"".join((BOM_UTF16_LE, call, _STRING_START, units.data, _BETWEEN, bits.astype(_UNIT).data, _END))


def script_data(wrapped: bytes) -> bytes:
    string = np.frombuffer(wrapped[wrapped.index(_STRING_START) + len(_STRING_START) : -len(_END)], _UNIT)
    first_quote, second_quote = (string == ord('"')).nonzero()[0]
    units, bits = string[:first_quote].copy(), string[second_quote + 1 :].astype(np.uint8)
    places = _in_ranges(units)
    true_bits = np.unpackbits(bits, count=len(places), bitorder="little").astype(_UNIT) * _BIT
    units[places] = units[places] & _OTHER_BITS | true_bits
    return isal_zlib.decompressobj(_GZIP).decompress(units.tobytes())


def _in_ranges(units: Table) -> Table:
    cleared = units & _OTHER_BITS
    return ((cleared <= _LAST_LOW) | (cleared - _FIRST_HIGH < _HIGH_COUNT)).nonzero()[0]


def _compress(data: bytes) -> bytes:
    # Where its fast loop starts a stream, ISA-L hashes a memory address, so the output varies from run to run. A first
    # block that is too short for that loop starts the stream in its place.
    stream, view = isal_zlib.compressobj(_LEVEL, isal_zlib.DEFLATED, _GZIP), memoryview(data)
    first = stream.compress(view[:_FIRST_BLOCK]) + stream.flush(isal_zlib.Z_SYNC_FLUSH)
    return b"".join((first, stream.compress(view[_FIRST_BLOCK:]), stream.flush()))
