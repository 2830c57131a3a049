"""Names in C and C++: plain, qualified and with template arguments."""

from tree_sitter import Node

from xrefgen import ops
from xrefgen.languages.c.state import NEVER, BinderState
from xrefgen.model import TYPES, Kind
from xrefgen.ops import Form, Mode

TEMPLATES = frozenset({"template_type", "template_function", "template_method"})
_PLAIN_NAMES = frozenset({"identifier", "field_identifier", "type_identifier", "namespace_identifier"})
_NAMES_A_SCOPE = TYPES | {Kind.IMPORT}


class NameBinder(BinderState):
    def catch_up(self, position: int) -> None:
        """Deals with the directives and unparsed text up to here."""
        while self.next_event <= position:
            self.event_places.pop()
            self.next_event = NEVER
            self.events.pop()()
            self.next_event = self.event_places[-1]

    def visit_each(self, node: Node) -> int:
        """Visits the parts of a list, between which directives may have stood."""
        handlers, end = self.handlers, node.end_byte
        if self.next_event >= end:
            value = 0
            for child in node.named_children:
                value = handlers[child.kind_id](self, child)
            return value
        for child in node.named_children:
            self.catch_up(child.start_byte)
            handlers[child.kind_id](self, child)
        self.catch_up(end - 1)
        return 0

    def lvalue(self, type_: int) -> int:
        expressions = self.expressions
        return type_ and expressions.setdefault((ops.QUALIFIED, type_, 0, False, Form.REFERENCE), len(expressions))

    def visit_identifier(self, node: Node, mode: int = Mode.VALUE) -> int:
        self.word = word = self.word_at[node.start_byte]
        return self.name(word, mode)

    def visit_type_identifier(self, node: Node) -> int:
        self.word = word = self.word_at[node.start_byte]
        return self.name(word, Mode.TYPE)

    def visit_namespace_identifier(self, node: Node) -> int:
        self.word = word = self.word_at[node.start_byte]
        return self.scope_name(word)

    def name(self, word: int, mode: int) -> int:
        name = self.texts[word]
        bound = self.bindings.get(name)
        if bound:
            self.uses[word] = bound
            return self.values.get(bound, bound)
        self.uses[word] = bound = self.looked_up(name, mode)
        return bound

    def scope_name(self, word: int) -> int:
        """Also a tag. No variable hides either."""
        name = self.texts[word]
        bound = self.bindings.get(name, 0)
        if not bound or (
            bound < 0 and self.declarations[~bound].kind not in _NAMES_A_SCOPE and name not in self.macros
        ):
            bound = self.looked_up(name, Mode.TYPE)
        self.uses[word] = bound
        return bound

    def callee(self, word: int) -> int:
        """A plain name before parentheses."""
        name = self.texts[word]
        self.uses[word] = bound = self.bindings.get(name) or self.macros.get(name) or self.looked_up(name, Mode.CALLED)
        return bound

    def looked_up(self, name: str, mode: int) -> int:
        parts = ops.NAME, self.scope, name, Mode.LOOSE if self.in_macro else mode
        return self.expressions.setdefault(parts, len(self.expressions))

    def member_name(self, owner: int, word: int, mode: int) -> int:
        name, expressions = self.texts[word], self.expressions
        member = expressions.setdefault((ops.MEMBER, owner, name, mode), len(expressions))
        if name in self.macros and (mode == Mode.CALLED or self.bindings.get(name) == self.macros[name]):
            member = self.macros[name]
        elif self.in_macro and self.is_macro_parameter(name):
            self.uses[word] = self.bindings[name]
            return 0
        self.uses[word] = member
        return member

    def split_qualified(self, node: Node) -> tuple[int, Node]:
        """The owner, and the last part of the name."""
        owner = 0
        while node.type == "qualified_identifier":
            parts = node.named_children
            if len(parts) == 1:
                owner = self.expression(ops.ROOT)
            elif owner:
                owner = self.member(owner, parts[0], Mode.TYPE)
            else:
                owner = self.first_scope(parts[0]) or self.expression(ops.CALL, 0)
            node = parts[-1]
        return owner, node

    def last_part(self, node: Node) -> Node:
        while node.type == "qualified_identifier":
            node = node.named_children[-1]
        return node

    def first_scope(self, node: Node) -> int:
        if node.type == "template_type":
            return self.applied(node, self.visit_namespace_identifier(node.named_children[0]))
        return self.handlers[node.kind_id](self, node)

    def visit_qualified_identifier(self, node: Node) -> int:
        owner, last = self.split_qualified(node)
        return self.member(owner, last, Mode.TYPE if last.type in ("type_identifier", "template_type") else Mode.VALUE)

    def member(self, owner: int, node: Node, mode: int) -> int:
        kind = node.type
        if kind in _PLAIN_NAMES:
            self.word = word = self.word_at[node.start_byte]
            return self.member_name(owner, word, mode)
        if kind in TEMPLATES:
            return self.applied(node, self.member(owner, node.named_children[0], mode))
        if kind == "dependent_name":
            return self.member(owner, node.named_children[-1], mode)
        if kind == "qualified_identifier":
            return self.member(*self.split_qualified(node), mode)
        if kind == "operator_name":
            self.word = self.word_at[node.start_byte]
            return self.use(node, self.expression(ops.MEMBER, owner, self.operator_name(node), mode))
        self.visit_children(node)
        self.word = self.words.count
        return 0

    def is_macro_parameter(self, name: str) -> bool:
        bound = self.bindings.get(name, 0)
        return bound < 0 and self.declarations[~bound].kind == Kind.MACRO_PARAMETER

    def operator_name(self, node: Node) -> str:
        sign = self.text(node)[len(b"operator") :].replace(b" ", b"").decode(errors="replace")
        return f"operator {sign}" if sign[:1].isalpha() else f"operator{sign}"

    def applied(self, node: Node, template: int) -> int:
        word, handlers = self.word, self.handlers
        arguments = [handlers[each.kind_id](self, each) for each in node.named_children[-1].named_children]
        self.word = word
        return self.expression(ops.APPLY, template, *arguments)

    def visit_template_type(self, node: Node) -> int:
        return self.applied(node, self.visit(node.named_children[0]))

    visit_template_function = visit_template_type

    def visit_field_identifier(self, node: Node) -> int:
        return self.member(0, node, Mode.VALUE)
