"""Functions: their names, signatures and bodies."""

import re
from functools import lru_cache
from zlib import crc32

from tree_sitter import Node

from xrefgen import ops
from xrefgen.languages.c.classes import ClassBinder
from xrefgen.languages.c.declarators import AUTO, Declarator, normalised
from xrefgen.languages.c.names import TEMPLATES
from xrefgen.model import CONVERTER, Declaration, Flag, Kind, Role
from xrefgen.ops import Form, Mode

_KEPT_SPECIFIERS = Flag.STATIC | Flag.VIRTUAL | Flag.EXPLICIT
# GoogleTest's macros whose first argument is the class that the test is a method of.
_FIXTURE_MACROS = ("_F", "_P", "TYPED_TEST")
_BODIES = frozenset({"compound_statement", "try_statement"})
_BODILESS = {"delete_method_clause": Flag.DELETED, "default_method_clause": Flag.DEFINITION}
_HOLD_EXPRESSIONS = frozenset({"noexcept", "requires_clause", "throw_specifier", "gnu_asm_expression"})
_OVERRIDES = re.compile(rb"\b(?:override|final)\b")
_TRAILING_WORDS = frozenset({b"const", b"noexcept", b"override", b"final"})


@lru_cache(maxsize=1024)
def _read_trailer(text: bytes) -> tuple[int, bool]:
    """The flags in what follows a parameter list, and whether it says more than flags can."""
    qualifiers = text.partition(b"->")[0]
    flags = Flag.CONST * qualifiers.lstrip().startswith(b"const") | Flag.VIRTUAL * bool(_OVERRIDES.search(qualifiers))
    return flags, not _TRAILING_WORDS.issuperset(text.split())


class FunctionBinder(ClassBinder):
    def linkage(self, name: str, *, static: bool) -> int:
        if self.in_macro or self.in_class:
            return self.placed(own_file=False)
        if static:
            self.statics.add(name)
        # In C, a definition need not repeat the `static` of its prototype.
        return Flag.PRIVATE if static or (name in self.statics and not self.is_cpp) else self.private

    def function(self, node: Node, found: Declarator, specifiers: int, *, typed: bool) -> None:
        if found.name is None:
            return
        generics, head = self.take_template()
        friend, self.is_friend = self.is_friend, False
        qualifier, name = self.split_qualified(found.name)
        start, last = node.start_byte, node.child(node.child_count - 1)
        ending = last.type if last else ""
        body = last if ending in _BODIES else None
        declaration = Declaration("", Kind.FUNCTION, specifiers & _KEPT_SPECIFIERS, self.parent, start, node.end_byte)
        declaration.type, declaration.generics = found.type, generics
        if qualifier:
            declaration.qualifier, declaration.within = qualifier, self.within(found.name, name)
        function, word = self._name_function(name, found.function, declaration)
        if function is not None and not typed and declaration.name == self._class_name(declaration):
            declaration.kind = Kind.CONSTRUCTOR
            declaration.flags |= Flag.UNNAMED
        elif function is None or (not typed and self._is_macro_use(name, body)):
            self.macro_block(found.function or node, body)
            return
        around = self.parent, self.scope, self.in_class, self.block_start
        self._place_function(declaration, friend=friend)
        if head and not generics and not qualifier:
            declaration.flags |= Flag.UNNAMED
        declaration.flags |= Flag.DEFINITION if body else _BODILESS.get(ending, 0)
        named = not (self.in_macro and self.is_macro_parameter(declaration.name))
        if friend and qualifier:
            self.uses[word] = self.expression(ops.MEMBER, qualifier, declaration.name, Mode.VALUE)
            declaration.flags |= Flag.LOCAL
            named = False
        listed, end = function.child_by_field_name("parameters"), function.end_byte
        flags, has_more = _read_trailer(self.code[listed.end_byte : end] if listed else b"")
        declaration.flags |= flags
        self.parent = self.declare(word if named else None, declaration)
        self._enter_function(declaration, friend=friend)
        mark, self.in_class, self.block_start = len(self.hidden), False, len(self.declarations)
        trailer = function.named_children if has_more else []
        self._signature(listed, trailer, declaration, head and head + self.code[start : name.start_byte])
        self._body(node, end, body, declaration)
        self.unbind_to(mark)
        self.parent, self.scope, self.in_class, self.block_start = around

    def _class_name(self, function: Declaration) -> str:
        return function.within.rpartition("::")[2] or (self.declarations[self.parent].name if self.in_class else "")

    def _is_macro_use(self, name: Node, body: Node | None) -> bool:
        """For a function with no type, which only old C can define."""
        return name.type == "identifier" and not self.in_macro and (self.is_cpp or body is None)

    def _place_function(self, function: Declaration, *, friend: bool) -> None:
        if friend:
            self.in_class = False
        if friend or (self.in_function and not self.in_class):
            function.parent = self.namespace
        if function.kind == Kind.FUNCTION and (self.in_class or function.qualifier):
            function.kind = Kind.METHOD
        is_main = function.name == "main" and not function.qualifier
        function.flags |= self.linkage(function.name, static=is_main or bool(function.flags & Flag.STATIC))

    def _name_function(self, name: Node, function: Node | None, declaration: Declaration) -> tuple[Node | None, int]:
        """Returns the node with its parameters, and its word."""
        kind = name.type
        if kind in TEMPLATES:
            arguments = name.named_children[-1]
            self.visit_children(arguments)
            declaration.overload = normalised(self.text(arguments))
            declaration.flags |= Flag.UNNAMED
            name = name.named_children[0]
        declaration.name = self.spelling(name)
        if kind == "operator_name":
            declaration.name = self.operator_name(name)
        elif kind == "destructor_name":
            name = name.named_children[-1]
            declaration.name, declaration.kind = f"~{self.spelling(name)}", Kind.DESTRUCTOR
        elif kind == "operator_cast":
            type_node, declarator = name.child_by_field_name("type"), name.child_by_field_name("declarator")
            found = self.declarator(declarator, self.visit(type_node), self.specifiers(name, type_node, declarator))
            declaration.type, function = found.type, found.function
            target = self.code[name.start_byte + len("operator") : function.start_byte if function else name.end_byte]
            declaration.name, declaration.overload = CONVERTER, f" {normalised(target)}"
        return function, self.word_at[name.start_byte]

    def _enter_function(self, declaration: Declaration, *, friend: bool) -> None:
        constant = bool(declaration.flags & Flag.CONST)
        if declaration.qualifier and not friend:
            self.scope = self.scope_of(self.scope, declaration.qualifier, constant=constant)
        elif constant and self.in_class:
            self.scope = self.scope_of(self.scope, ~declaration.parent, constant=True)

    def _signature(
        self, parameters: Node | None, trailer: list[Node], declaration: Declaration, template: bytes
    ) -> None:
        listed, moved = self.parameters(parameters), ""
        declaration.parameters, declaration.required = tuple(listed.numbers), listed.required
        declaration.flags |= listed.flags
        for part in trailer:
            kind = part.type
            if kind == "trailing_return_type":
                declaration.type = self.visit(part)
            elif kind == "ref_qualifier":
                moved = self.text(part).decode()
            elif kind in _HOLD_EXPRESSIONS:
                self.visit(part)
        is_c = declaration.kind == Kind.FUNCTION and (self.c_linkage or declaration.name == "main") and not template
        if self.is_cpp and not is_c:
            constant = "const" if declaration.flags & Flag.CONST else ""
            declaration.overload += f"({','.join(map(normalised, listed.spellings))}){constant}{moved}"
            declaration.flags |= Flag.OVERLOADABLE
            self._tell_apart(declaration, b"".join([template, *listed.spellings]).replace(b" ", b""))

    def _tell_apart(self, function: Declaration, spelled: bytes) -> None:
        """Overloads may differ only in what ids leave out: a namespace, or a template's constraints."""
        key = function.parent, function.within, function.name, function.overload, function.flags & Flag.DEFINITION
        if self.signatures.setdefault(key, spelled) != spelled:
            function.overload += f"~{crc32(spelled):08x}"

    def _body(self, node: Node, signature_end: int, body: Node | None, declaration: Declaration) -> None:
        inferred = declaration.type == AUTO
        declaration.type = 0 if inferred else declaration.type
        if body is None:
            self.catch_up(node.end_byte - 1)
            return
        declaration.head_end = start = body.start_byte
        outer = self.enter_body(declaration.type)
        adjoins_signature = start <= signature_end + 1
        for part in () if adjoins_signature else node.children[1:-1]:
            if part.type == ("field_initializer_list" if self.is_cpp else "declaration"):
                declaration.head_end = min(declaration.head_end, part.start_byte)
                self.visit(part)
        self.visit(body)
        returned = self.leave_body(outer)
        if inferred and returned:
            declaration.type = self.expression(ops.QUALIFIED, returned, 0, False, Form.VALUE)

    def visit_field_initializer(self, node: Node) -> int:
        name, *_, arguments = node.named_children
        if name.type == "qualified_identifier":
            target = self.visit(name)
        else:
            # A parameter of the same name does not hide the member here.
            word, spelled = self.word_at[name.start_byte], self.spelling(name)
            bound = self.bindings.get(spelled, 0)
            hidden = bound < 0 and self.declarations[~bound].kind == Kind.PARAMETER
            self.word = word
            target = bound if bound and not hidden else self.expression(ops.NAME, self.scope, spelled, Mode.CALLED)
            self.uses[word] = target
            if name.type in TEMPLATES:
                self.applied(name, target)
        self.roles[self.word] = Role.WRITE
        self.initial_value(arguments, target)
        return 0

    def macro_block(self, head: Node, body: Node | None) -> None:
        macro, *names = self.link_loosely(head) or [""]
        if body is None:
            return
        name = ".".join(names) or f"{macro}.{len(self.signatures)}"
        self.signatures[name,] = b""
        flags = Flag.DEFINITION | Flag.UNNAMED | (Flag.LOCAL if self.in_function else Flag.PRIVATE)
        declaration = Declaration(
            name, Kind.FUNCTION, flags, self.parent, head.start_byte, body.end_byte, head_end=head.end_byte
        )
        around = self.parent, self.scope, self.in_class
        self.parent, self.in_class = self.declare(None, declaration), False
        if names and macro.endswith(_FIXTURE_MACROS):
            self.scope = self.scope_of(self.scope, self.expression(ops.NAME, self.scope, names[0], Mode.TYPE))
        outer = self.enter_body(0)
        self.visit(body)
        self.leave_body(outer)
        self.parent, self.scope, self.in_class = around
