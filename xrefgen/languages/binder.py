"""The base of every front end's tree walk: it records declarations and uses, and turns them into Facts."""

import time
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import repeat
from typing import Any, cast

import numpy as np
from tree_sitter import Language, Node, Parser

from xrefgen import limits, ops
from xrefgen.errors import LimitError
from xrefgen.languages.folding import Fold, Sketch, draw_sketch
from xrefgen.languages.words import Words
from xrefgen.model import (
    CLASSES,
    FUNCTIONS,
    Declaration,
    Expression,
    Facts,
    Flag,
    Import,
    Kind,
    Role,
    Scope,
    Table,
)

Handler = Callable[[Any, Node], int]

_READ_BYTES = 1 << 16
_ENCLOSING = FUNCTIONS | CLASSES | {Kind.PROPERTY, Kind.MACRO}


def parse_tree(grammar: Language, text: bytes) -> Node:
    seconds = limits.PARSE_SECONDS + limits.PARSE_SECONDS_PER_MB * len(text) / 1e6
    if len(text) <= _READ_BYTES // 4:
        return _parser(grammar).parse(text).root_node
    deadline = time.process_time() + seconds

    # Ending the input early is what stops a runaway parse.
    def read(offset: int, _point: object) -> bytes:
        return text[offset : offset + _READ_BYTES] if time.process_time() < deadline else b""

    tree = _parser(grammar).parse(read)
    if time.process_time() >= deadline:
        raise LimitError(f"parsing took more than {seconds:.0f} seconds")
    return tree.root_node


@cache
def _parser(grammar: Language) -> Parser:
    return Parser(grammar)


@cache
def _handlers(binder: Any, grammar: Language) -> list[Handler]:
    handlers: list[Handler] = [binder.visit_children] * (1 << 16)  # ERROR is the last 16-bit kind.
    handlers[-1] = binder.visit_error
    for kind in range(grammar.node_kind_count):
        if grammar.node_kind_is_named(kind):
            handlers[kind] = getattr(binder, f"visit_{grammar.node_kind_for_id(kind)}", binder.visit_children)
    return handlers


class Binder:
    """A subclass has a `visit_<kind>` method per kind of syntax node, which returns the node's expression.

    `word_at` maps a node's first byte to its word. Words that no handler binds become guesses.
    """

    def __init__(self, words: Words, grammar: Language, code: bytes, starts: Table | None = None) -> None:
        """`starts` says where the words stand in the parsed text, if that is not the file's own."""
        self.words = words
        self.grammar = grammar
        self.code = code  # What the nodes' offsets refer to.
        self.handlers = _handlers(cast(Any, type(self)), grammar)
        # Words past the file's own are scratch. The first stands for any node that is no word, such as a missing one.
        self.texts = [*words.texts, ""]
        self.uses = [0] * len(self.texts)
        self.roles = bytearray(len(self.texts))
        word_at = array("i", [words.count]) * (len(code) + 1)
        np.asarray(word_at)[words.starts if starts is None else starts] = np.arange(words.count)
        self.word_at: array[int] | dict[int, int] = word_at
        self.folds: dict[int, Fold] = {}  # By where their numbers start.
        self.expressions: dict[Expression, int] = {(ops.NOTHING,): 0}
        self.declarations: list[Declaration] = []
        self.scopes = [Scope(-1)]
        self.imports: list[Import] = []
        self.docs: dict[int, str] = {}
        self.scope = 0
        self.parent = -1
        # Locals in sight, for languages that declare before use, and what each one hid.
        self.bindings: dict[str, int] = {}
        self.hidden: list[tuple[str, int]] = []

    @contextmanager
    def aside(self, code: bytes, starts: Iterable[int], words: Iterable[int]) -> Iterator[None]:
        """For visiting a text that was parsed on its own, in which the words stand at the starts."""
        around = self.code, self.word_at, self.folds
        self.code, self.folds = code, {}
        self.word_at = defaultdict(repeat(self.words.count).__next__, zip(starts, words, strict=True))
        yield
        self.code, self.word_at, self.folds = around

    def sketch(self, code: bytes, letters: Mapping[str, int]) -> Sketch:
        return draw_sketch(code, np.asarray(self.word_at), self.words, self.texts[self.words.count + 1 :], letters)

    def add_words(self, spellings: list[str]) -> range:
        """Scratch words, for text that is bound but does not stand in the file as code."""
        first = len(self.texts)
        self.texts += spellings
        self.uses += [0] * len(spellings)
        self.roles += bytes(len(spellings))
        return range(first, len(self.texts))

    def text(self, node: Node) -> bytes:
        return self.code[node.start_byte : node.end_byte]

    def spelling(self, node: Node) -> str:
        return self.texts[self.word_at[node.start_byte]]

    def use(self, node: Node, expression: int, role: int = Role.READ) -> int:
        """Links the word at which the node starts."""
        word = self.word_at[node.start_byte]
        self.uses[word], self.roles[word] = expression, role
        return expression

    def visit(self, node: Node | None) -> int:
        return self.handlers[node.kind_id](self, node) if node is not None else 0

    def visit_children(self, node: Node) -> int:
        handlers = self.handlers
        for child in node.named_children:
            handlers[child.kind_id](self, child)
        return 0

    def visit_error(self, node: Node) -> int:
        return self.visit_children(node)

    def skip(self, node: Node) -> int:
        return 0

    def expression(self, *parts: object) -> int:
        return self.expressions.setdefault(parts, len(self.expressions))

    def nowhere(self) -> int:
        """For a word that is a name of nothing in the tree."""
        return self.expression(ops.ROOT)

    def either(self, alternatives: list[int]) -> int:
        if len(alternatives) == 1:
            return alternatives[0]
        distinct = list(dict.fromkeys(alternatives))
        return self.expression(ops.EITHER, *distinct) if len(distinct) > 1 else distinct[0] if distinct else 0

    def add_scope(self, scope: Scope) -> int:
        self.scopes.append(scope)
        return len(self.scopes) - 1

    def add_import(self, spec: str, start: int = 0, end: int = 0) -> int:
        self.imports.append(Import(spec, start, end))
        return self.expression(ops.MODULE, len(self.imports) - 1)

    def declare(self, word: int | None, declaration: Declaration) -> int:
        """Returns the declaration's number; `~number` is its expression."""
        number = len(self.declarations)
        self.declarations.append(declaration)
        if word is not None:
            self.uses[word] = ~number
            self.roles[word] = Role.DEFINITION if declaration.flags & Flag.DEFINITION else Role.DECLARATION
        return number

    def bind(self, name: str, expression: int) -> None:
        self.hidden.append((name, self.bindings.get(name, 0)))
        self.bindings[name] = expression

    def unbind_to(self, mark: int) -> None:
        """Ends the block that began when `hidden` had this length."""
        hidden, bindings = self.hidden, self.bindings
        while len(hidden) > mark:
            name, bindings[name] = hidden.pop()

    def facts(self) -> Facts:
        words = self.words
        uses = np.fromiter(self.uses, np.int32, words.count)
        for position in np.logical_not(uses | words.tokens).nonzero()[0].tolist():
            uses[position] = self.expression(ops.GUESS, self.texts[position])
        spans, named, rows = words.tables(uses != 0)
        rows["use"], rows["role"] = uses.take(named), np.frombuffer(self.roles, np.uint8).take(named)
        rows["scope"] = self._enclosing(words.starts.take(named))
        expressions = list(self.expressions)
        return Facts(spans, rows, words.names, self.declarations, self.scopes, expressions, self.imports, self.docs)

    def _enclosing(self, starts: Table) -> Table:
        """The innermost function or class around each word; inner ones are declared later, so they paint last."""
        numbers: list[int] = []
        edges: list[int] = []
        for number, declaration in enumerate(self.declarations):
            if declaration.kind in _ENCLOSING and not declaration.flags & Flag.LOCAL:
                numbers.append(number)
                edges += declaration.start, declaration.end
        bounds = starts.searchsorted(edges).tolist()
        scopes = np.full(len(starts), -1, np.int32)
        cells = scopes.data  # Quicker than a slice for one word, which is all that most macros have.
        for number, first, after in zip(numbers, bounds[0::2], bounds[1::2], strict=True):
            if first + 1 == after:
                cells[first] = number
            else:
                scopes[first:after] = number
        return scopes
