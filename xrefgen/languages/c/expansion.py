"""Expands the macros that the parser cannot do without, keeping track of where each word was written."""

import re
from functools import cache, lru_cache

from xrefgen.languages.binder import parse_tree
from xrefgen.languages.c.dialects import grammar
from xrefgen.languages.c.folded.letters import letters
from xrefgen.languages.c.lexical import CONSTANTS, Directive, constant_names, lex
from xrefgen.languages.c.macros import CONSTANT, HEAD, WORD, Lookup, Macro, Shape, balanced, classify, read_macro

# A text, and the offset at which it was written, or one of these.
Piece = tuple[bytes, int]
MADE = -1
ATTRIBUTE_KEYWORDS = frozenset(b"__attribute__ __attribute __declspec alignas _Alignas _Pragma __pragma".split())
TYPEOF = frozenset(b"typeof __typeof__ __typeof".split())  # No grammar has it.
_BUILT_IN = ATTRIBUTE_KEYWORDS | TYPEOF | {b"offsetof"}
_OPERATORS = frozenset({b"#", b"##"})
_LEFT_ALONE = Shape.PLAIN, Shape.LOOP
_PIECE = re.compile(rb"(?=\S)(?:%b|\.?\d[\w.']*|##?|[(),]|\"\"|' '|[^\w\s(),#\"'\x80-\xff]+|.)" % WORD)
_NAME = re.compile(rb"[A-Za-z_]\w*")
_ROW = re.compile(rb"(%b)\s*+%b" % (WORD, balanced(4)))
# Real uses make a few hundred pieces. Macros that double each other would make billions.
_MOST_PIECES = 20_000
_PLACES = {
    b";": (b"%b;", b"struct _{%b;};", b"void _(){%b;}", b"int _=%b;"),
    b"{": (b"%b{}", b"void _(){%b{}}", b"struct _{%b{}};"),
    b"=": (b"%b=0;",),
    b"": (b"%b _;", b"struct _{%b};", b"enum{%b};", b"int _[]={%b};", b"void _(){%b;}", b"%b _(){}"),
    b")": (b"int _[]={%b};", b"%b _;", b"void _(%b);"),
}
_KEPT_SPECIFIERS = re.compile(rb"\b(?:static|extern|virtual)\b")
_DEFINED = re.compile(rb"(!?) ?defined\W*(\w+)\)?")


class TooLongError(Exception):
    pass


def pieces(code: bytes, offset: int) -> list[Piece]:
    """`offset` is where the code starts."""
    return [(match[0], offset + match.start()) for match in _PIECE.finditer(code)]


@lru_cache(maxsize=1024)
def _made_pieces(body: bytes) -> list[Piece]:
    return [(text, MADE) for text in _PIECE.findall(body)]


def parses(expanded: list[Piece], after: bytes, dialect: str) -> bool:
    """Whether an expansion makes sense somewhere that `after` can follow it. If not, it would harm its neighbours."""
    starts_another = after.isalnum() or b"_" in after or after in b"}~"
    places = _PLACES.get(after) or _PLACES[b"" if starts_another else b")"]
    keywords = _keywords(dialect)
    # Which names it has makes no difference to the parser, and without them most expansions have been seen before.
    texts = [b"w" if text not in keywords and _NAME.fullmatch(text) else text for text, _ in expanded]
    return _parses_in(b" ".join(texts), places, dialect)


@cache
def _keywords(dialect: str) -> frozenset[bytes]:
    return frozenset(map(str.encode, letters(dialect)))


@lru_cache(maxsize=2048)
def _parses_in(text: bytes, places: tuple[bytes, ...], dialect: str) -> bool:
    if text.count(b"{") != text.count(b"}"):
        return True
    return any(not parse_tree(grammar(dialect), place % text).has_error for place in places)


def kept_specifiers(macro: Macro) -> bytes:
    """What stays of an attribute."""
    return b" ".join(_KEPT_SPECIFIERS.findall(macro.body)[:1])


class Expander:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.budget = _MOST_PIECES

    def expand(self, given: list[Piece], active: frozenset[bytes] = frozenset()) -> list[Piece]:
        expanded: list[Piece] = []
        pending, lookup = given[::-1], self.lookup
        while pending:
            piece = pending.pop()
            name = piece[0]
            if name in _BUILT_IN:
                is_replaced = name != b"offsetof" and _take_arguments(pending)
                expanded.append((b"__auto_type" if name in TYPEOF else b"", MADE) if is_replaced else piece)
                continue
            macro = lookup(name) if name not in active else None
            if macro is None or (macro.shape in _LEFT_ALONE and not self._takes_part(macro, active)):
                expanded.append(piece)
                continue
            arguments = _take_arguments(pending) if macro.parameters is not None else []
            if arguments is None:
                expanded.append(piece)
            elif macro.shape == Shape.ATTRIBUTE:
                expanded.append((kept_specifiers(macro), MADE))
            else:
                expanded += self.expand(self._substitute(macro, arguments), active | {name})
        return expanded

    @staticmethod
    def _takes_part(macro: Macro, active: frozenset[bytes]) -> bool:
        """Inside an expansion, so does one that hands on its arguments, or is a whole statement."""
        forwards = macro.body == b"__VA_ARGS__" or macro.body in (macro.parameters or ())
        return bool(active) and (forwards or macro.shape == Shape.LOOP or macro.body.endswith((b"}", b";")))

    def _substitute(self, macro: Macro, arguments: list[list[Piece]]) -> list[Piece]:
        values: dict[bytes, list[Piece]] = {}
        for position, name in enumerate(macro.parameters or ()):
            taken = arguments[position:] if name.endswith(b"...") else arguments[position : position + 1]
            value = values[name.removesuffix(b"...") or b"__VA_ARGS__"] = taken[0][:] if taken else []
            for each in taken[1:]:
                value += (b",", MADE), *each
        result: list[Piece] = []
        operator = b""
        for piece in macro.pieces or _made_pieces(macro.body):
            text = piece[0]
            if text in _OPERATORS:
                operator = text
                continue
            if not operator and text not in values:
                result.append(piece)
                continue
            value = [(b'""', MADE)] if operator == b"#" else values.get(text, [piece])
            if operator != b"##" or not result:
                result += value or [(b"", MADE)]
            elif result[-1][0] == b",":
                result[-1:] = [result[-1], *value] if value else []
            elif value:
                result[-1:] = [(result[-1][0] + value[0][0], MADE) if result[-1][0] else value[0], *value[1:]]
            operator = b""
        self.budget -= len(result) + 1
        if self.budget < 0:
            raise TooLongError
        return [piece for piece in result if piece[0]]


def _take_arguments(pending: list[Piece]) -> list[list[Piece]] | None:
    """Takes nothing unless a whole argument list comes next."""
    if not pending or pending[-1][0] != b"(":
        return None
    arguments: list[list[Piece]] = [[]]
    depth = 0
    for at in range(len(pending) - 2, -1, -1):
        text = pending[at][0]
        depth += (text == b"(") - (text == b")")
        if depth < 0:
            del pending[at:]
            return arguments
        if text == b"," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(pending[at])
    return None


def _as_row(macro: Macro) -> Macro:
    """Whatever its shape, a row's macro has to go. Its words have no offsets in the table."""
    return macro._replace(shape=Shape.STRUCTURE, pieces=())


@lru_cache(maxsize=16)
def _directives_of(table: bytes) -> list[Directive]:
    """A file may include one table dozens of times."""
    return lex(table).directives


def expand_table(table: bytes, macros: dict[bytes, Macro], lookup: Lookup) -> list[Piece]:
    """What including an X-macro table gives where these macros are defined."""
    defined = {name: _as_row(macro) for name, macro in macros.items()}

    def find(name: bytes) -> Macro | None:
        macro = defined.get(name)
        return macro if macro and macro.parameters is not None else lookup(name)

    def unless_unwanted(row: re.Match[bytes]) -> bytes:
        """Most rows are of the kinds that the table itself defines as nothing."""
        macro = defined.get(row[1])
        return b" " * len(row[0]) if macro and macro.parameters is not None and not macro.body else row[0]

    expanded: list[Piece] = []
    taken: list[bool] = []
    position = 0
    for directive in [*_directives_of(table), Directive(b"", len(table), len(table), len(table))]:
        name, start, rest, end = directive.name, directive.start, directive.rest, directive.end
        if all(taken) and not table[position:start].isspace():
            expander = Expander(find)
            expander.budget += 4 * (start - position)
            rows = _ROW.sub(unless_unwanted, table[position:start])
            expanded += expander.expand(pieces(rows, position))
        position = end
        line = table[rest:end].replace(b"\\\n", b" ")
        head = HEAD.match(line)
        if name.startswith(b"if"):
            tests = [(b"!" * (name == b"ifndef"), head[1])] if name != b"if" and head else _DEFINED.findall(line)
            results = [(tested in defined) != bool(negated) for negated, tested in tests]
            taken.append(any(results) if b"||" in line else all(results) and line.strip() != b"0")
        elif name.startswith(b"el") and taken:
            taken[-1] = not taken[-1]
        elif name == b"endif" and taken:
            taken.pop()
        elif head and all(taken) and name == b"undef":
            defined.pop(head[1], None)
        elif all(taken) and name == CONSTANTS:
            defined |= dict.fromkeys(constant_names(table, directive), CONSTANT)
        elif head and all(taken) and name == b"define":
            defined[head[1]] = _as_row(classify(read_macro(line[head.end(1) :]), lookup))
    return expanded
