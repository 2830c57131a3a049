"""Keeps plain statements from the parser, which costs several times more for each token than binding it does.

A file's *sketch* has one character for each token, such as `w.w(w,0);` for `door.open(key, 2);`. A front end cuts it
into *phrases*, and reads each into the steps that bind it. Code repeats a few phrases endlessly, so most have been read
before. A run of readable statements is *folded*: the parser is shown a placeholder, such as one number, and the
binder runs the steps when it meets that. Whatever is unusual or ambiguous is left to the parser.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from xrefgen.languages.words import WORD_BYTES, Words
from xrefgen.model import Table, Token

# An action of the front end's, a slot, the token that it is about, counted from the phrase's first, and a detail.
# A step finds its operands in the slots from its own on, and leaves its value in its own.
Step = tuple[int, int, int, Any]
Steps = tuple[Step, ...]
SLOTS = 48

_NAME, _NUMBER, _KEYWORD, _SPACE, _LINE_END = b"w0k \n"
_IN_WORD = 0
_SIGNS = bytes(
    _IN_WORD if byte in WORD_BYTES else byte if byte == _LINE_END else max(byte, _SPACE) for byte in range(256)
)
# Longer phrases seldom come again. A full memory takes about 40 MB.
_LONGEST_REMEMBERED = 60
_MOST_REMEMBERED = 150_000


class Fold(Struct, gc=False):
    phrases: list[Steps]
    bounds: list[int]  # The token at which each phrase starts, and at which the next one would.


class Sketch(NamedTuple):
    """Columns with a row for each token."""

    tokens: Table
    places: Table
    words: Table


def draw_sketch(code: bytes, word_at: Table, words: Words, added: Sequence[str], letters: Mapping[str, int]) -> Sketch:
    """`code` has no comments, and only quotes for strings. `letters` are those of the words that are not names.

    `added` spells the scratch words after the first.
    """
    signs = np.frombuffer(code.translate(_SIGNS), np.uint8)
    is_token = signs != _SPACE
    is_token[1:] &= (signs[1:] | signs[:-1]) != _IN_WORD
    places = is_token.nonzero()[0]
    of_words = words.by_name(map(letters.get, words.names, repeat(_NAME)))
    np.putmask(of_words, words.tokens == Token.NUMBER, _NUMBER)
    of_added = [_NUMBER if text[0].isdigit() else letters.get(text, _NAME) for text in added]
    of_words = np.frombuffer(of_words.tobytes() + bytes([_KEYWORD, *of_added]), np.uint8)
    signs, token_words = signs.take(places), word_at.take(places)
    return Sketch(np.where(signs, signs, of_words.take(token_words)), places, token_words)


def letter_table(keywords: Iterable[str], words_by_letter: Mapping[str, str]) -> dict[str, int]:
    special = {word: ord(letter) for letter, words in words_by_letter.items() for word in words.split()}
    return dict.fromkeys(keywords, _KEYWORD) | special


def nested(pattern: str, depth: int) -> str:
    """A pattern that has itself as a further alternative at `%s`, so many times."""
    return pattern % ("|" + nested(pattern, depth - 1) if depth else "")


class UnreadableError(Exception):
    """The parser has to read this."""


class Reader:
    """Reads one phrase into steps."""

    first_pure = 0  # From this action on, a step does nothing but give a value.
    has_value = False  # Whether the binder wants the value that is left in the first slot.

    def __init__(self, phrase: str) -> None:
        self.phrase, self.at = phrase + "\0", 0
        self.steps: list[Step] = []
        self._operands: list[int] = []  # How many each step has, from the first pure step on.

    def read(self) -> None:
        raise NotImplementedError

    def add(self, action: int, slot: int, operands: int = 0, token: int = 0, detail: object = None) -> None:
        if slot >= SLOTS:
            raise UnreadableError
        self.steps.append((action, slot, token, detail))
        if self._operands or action >= self.first_pure:
            self._operands.append(operands)

    def needed_steps(self) -> Steps:
        """Without those whose values nothing uses."""
        needed = []
        wanted = int(self.has_value)  # A bit for each slot.
        while self._operands:
            step, operands = self.steps.pop(), self._operands.pop()
            own = 1 << step[1]
            if wanted & own or step[0] < self.first_pure:
                needed.append(step)
                wanted = wanted & ~own | (own << operands) - own
        return (*self.steps, *reversed(needed))

    def take(self, tokens: str) -> bool:
        if self.phrase.startswith(tokens, self.at):
            self.at += len(tokens)
            return True
        return False

    def expect(self, token: str) -> None:
        if self.phrase[self.at] != token:
            raise UnreadableError
        self.at += 1


class Readings(dict[str, Steps | None]):
    """The steps of each phrase, or None where the parser has to read it."""

    def __init__(self, reader: Callable[[str], Reader]) -> None:
        self.reader = reader
        self._shared: dict[Step, Step] = {}  # Few steps are distinct, and few objects stay in the processor's cache.

    def __missing__(self, phrase: str) -> Steps | None:
        reader = self.reader(phrase)
        try:
            reader.read()
            steps = reader.needed_steps() if reader.at == len(phrase) else None
        except UnreadableError:
            steps = None
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
            self._shared.clear()
        if len(phrase) <= _LONGEST_REMEMBERED:
            self[phrase] = steps = steps and tuple(map(self._shared.setdefault, steps, steps))
        return steps
