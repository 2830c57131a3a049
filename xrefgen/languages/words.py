"""Splits a file into words, given its comments and strings. Every front end starts here, so no identifier is missed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, repeat

import numpy as np

from xrefgen.model import SPAN, WORD, Table, Token

WORD_BYTES = frozenset(b"0123456789_$abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") | frozenset(range(128, 256))
_ONLY_WORDS = bytes(byte if byte in WORD_BYTES else 32 for byte in range(256))
_SPACE = 32
_IS_DIGIT = np.array([bytes([byte]).isdigit() for byte in range(256)])
_WIDE_CHARACTER = re.compile(rb"[\x80-\xff][\x80-\xbf]*")


def keywords(plain: str, types: str = "", constants: str = "") -> dict[str, int]:
    groups = ((plain, Token.KEYWORD), (types, Token.TYPE), (constants, Token.CONSTANT))
    return {word: token for words, token in groups for word in words.split()}


def span_table(spans: Sequence[tuple[int, int, int]]) -> Table:
    return np.array(spans, dtype=SPAN)


def spans_at(starts: Table, ends: Table, tokens: Table | int) -> Table:
    spans = np.empty(len(starts), SPAN)
    spans["start"], spans["end"], spans["token"] = starts, ends, tokens
    return spans


def join_spans(first: Table, second: Table) -> Table:
    """As bytes, since numpy copies records field by field."""
    return np.frombuffer(bytearray(first.tobytes() + second.tobytes()), SPAN)


def match_spans(pattern: re.Pattern[bytes], text: bytes, token_by_first_byte: Mapping[bytes, int]) -> Table:
    extents = np.fromiter(chain.from_iterable(map(re.Match.span, pattern.finditer(text))), np.intp)
    tokens = np.zeros(256, np.uint8)
    for first, token in token_by_first_byte.items():
        tokens[ord(first)] = token
    starts = extents[0::2]
    return spans_at(starts, extents[1::2], tokens.take(np.frombuffer(text, np.uint8).take(starts)))


def blank_spans(text: bytes, spans: Table) -> Table:
    """The text's bytes with the spans, which are sorted and disjoint, turned to spaces."""
    edges = np.empty(2 * len(spans) + 2, np.int64)
    edges[0], edges[1:-1:2], edges[2:-1:2], edges[-1] = 0, spans["start"], spans["end"], len(text)
    kept = np.zeros(len(edges) - 1, np.uint8)
    kept[::2] = 0xFF
    # Where nothing is kept, only the second XOR is left. A masked copy would be slower.
    code = kept.repeat(edges[1:] - edges[:-1])
    code &= np.frombuffer(text, np.uint8) ^ _SPACE
    code ^= _SPACE
    return code


def without_wide_signs(code: bytes) -> bytes:
    """Non-ASCII characters that cannot be part of a name become spaces, byte for byte."""
    return _WIDE_CHARACTER.sub(_unless_in_name, code)


def _unless_in_name(match: re.Match[bytes]) -> bytes:
    return match[0] if f"a{match[0].decode(errors='replace')}".isidentifier() else b" " * len(match[0])


def _spaced_words(code: bytes) -> tuple[Table, Table, bytes]:
    """The starts and ends of the runs of word characters, and the code with only spaces between them."""
    spaced = (code if code.isascii() else without_wide_signs(code)).translate(_ONLY_WORDS)
    inside = np.frombuffer(b" %b " % spaced, np.uint8) != _SPACE
    edges = (inside[1:] != inside[:-1]).nonzero()[0]
    return edges[0::2], edges[1::2], spaced


def find_words(code: bytes) -> tuple[list[int], list[str]]:
    """The start and spelling of each."""
    starts, _, spaced = _spaced_words(code)
    return starts.tolist(), spaced.decode().split()


class Words:
    def __init__(self, text: bytes, spans: Table, reserved: Mapping[str, int], *, numbers: bool = True) -> None:
        """`spans` are the comments and strings, sorted and disjoint; `reserved` gives each keyword's token class.

        Unless `numbers` are wanted as words, they join the spans.
        """
        self.spans, self.reserved = spans, reserved
        starts, ends, spaced = _spaced_words(blank_spans(text, spans).tobytes())
        is_number = _IS_DIGIT.take(np.frombuffer(spaced, np.uint8).take(starts))
        if not numbers:
            found = spans_at(starts.compress(is_number), ends.compress(is_number), Token.NUMBER)
            self.spans, spaced = join_spans(spans, found), blank_spans(spaced, found).tobytes()
            starts, ends, is_number = (column.compress(~is_number) for column in (starts, ends, is_number))
        self.starts, self.ends, self.count = starts, ends, len(starts)
        numbering: defaultdict[bytes, int] = defaultdict(count().__next__)
        self.name_numbers = np.fromiter(map(numbering.__getitem__, spaced.split()), np.intp, self.count)
        numbering.default_factory = None
        self.names = b" ".join(numbering).decode().split()
        self.numbering = numbering  # The position of each in `names`.
        self.name_tokens = np.frombuffer(bytes(map(reserved.get, self.names, repeat(Token.PLAIN))), np.uint8)
        self.tokens = self.name_tokens.take(self.name_numbers)
        np.putmask(self.tokens, is_number, Token.NUMBER)

    @cached_property
    def texts(self) -> list[str]:
        """Equal words are one object, which dictionaries compare at a glance."""
        texts: list[str] = np.fromiter(self.names, object, len(self.names)).take(self.name_numbers).tolist()
        return texts

    def numbers_of(self, names: Iterable[bytes]) -> list[int]:
        """The positions in `names` of those that the file has."""
        return [self.numbering[name] for name in names if name in self.numbering]

    def by_name(self, values: Iterable[int]) -> Table:
        """A byte for each word, given one for each of `names`."""
        return np.frombuffer(bytes(values), np.uint8).take(self.name_numbers)

    def tables(self, is_name: Table) -> tuple[Table, Table, Table]:
        """All the coloured spans, the positions of the words that are names, and their rows with no meaning yet."""
        coloured, named = (self.tokens * ~is_name).nonzero()[0], is_name.nonzero()[0]
        keywords = spans_at(self.starts.take(coloured), self.ends.take(coloured), self.tokens.take(coloured))
        rows = np.zeros(len(named), WORD)
        rows["start"], rows["end"] = self.starts.take(named), self.ends.take(named)
        rows["name"] = self.name_numbers.take(named)
        return join_spans(self.spans, keywords), named, rows


def split_code(text: bytes, pattern: re.Pattern[bytes], reserved: Mapping[str, int]) -> tuple[Words, bytes]:
    """The words, and the text without its comments. `pattern` matches strings, and comments that start with `/`."""
    spans = match_spans(
        pattern, text, {bytes([first]): Token.COMMENT if first == ord("/") else Token.STRING for first in b"/\"'`"}
    )
    return Words(text, spans, reserved), blank_spans(text, spans[spans["token"] == Token.COMMENT]).tobytes()
