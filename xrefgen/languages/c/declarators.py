"""Written types, and the declarators that wrap a name in them."""

import re
from functools import lru_cache

from msgspec import Struct
from tree_sitter import Node

from xrefgen import ops
from xrefgen.languages.c.names import NameBinder
from xrefgen.languages.scoped import LOCAL
from xrefgen.model import Declaration, Flag, Kind
from xrefgen.ops import Form

AUTO = 1 << 40  # Stands for a type that the initialiser decides.
CONSTANT, EXTERN = 1 << 30, 1 << 31
_SPECIFIERS = {
    b"const": CONSTANT,
    b"constexpr": CONSTANT,
    b"extern": EXTERN,
    b"static": Flag.STATIC,
    b"virtual": Flag.VIRTUAL,
    b"explicit": Flag.EXPLICIT,
}
_POINTERS = frozenset({"pointer_declarator", "abstract_pointer_declarator", "pointer_type_declarator"})
_ARRAYS = frozenset({"array_declarator", "abstract_array_declarator"})
_REFERENCES = frozenset({"reference_declarator", "abstract_reference_declarator"})
_FUNCTIONS = frozenset({"function_declarator", "abstract_function_declarator"})
_WRAPPERS = frozenset(
    {"parenthesized_declarator", "abstract_parenthesized_declarator", "attributed_declarator", "variadic_declarator"}
)
_NESTING = _POINTERS | _ARRAYS | _REFERENCES | _FUNCTIONS | _WRAPPERS
_NEEDLESS = re.compile(rb"\b(?:struct|class|enum|union|typename|register|__restrict(?:__)?)\b|(?:\w+ ?)?:: ?")
_TRAILING_CONST = re.compile(rb"^([\w ]+?) const\b")
_SPACES = re.compile(rb" (?:(?<!\w )|(?! *+\w))")  # All but one between words.
_ARRAY_SUFFIX = re.compile(rb"\[[^\[\]]*\]$")


class Declarator(Struct, gc=False):
    name: Node | None
    type: int  # Of a function, its result.
    function: Node | None
    depth: int = 0
    form: int = Form.VALUE
    constant: bool = False


class Parameters(Struct, gc=False):
    numbers: list[int] = []
    spellings: list[bytes] = []
    required: int = 0
    flags: int = 0


@lru_cache(maxsize=4096)
def _specifiers(text: bytes) -> int:
    return sum({_SPECIFIERS.get(word, 0) for word in re.findall(rb"\w+", text)})


@lru_cache(maxsize=1 << 16)
def normalised(parameter: bytes) -> str:
    """A parameter's type as it is spelled in ids, without what a declaration and its definition may differ in."""
    text = _SPACES.sub(b"", _NEEDLESS.sub(b" ", parameter))
    text = _ARRAY_SUFFIX.sub(b"*", _TRAILING_CONST.sub(rb"const \1", text)).removesuffix(b"const")
    return (text if text.endswith((b"*", b"&", b")")) else text.removeprefix(b"const ")).decode(errors="replace")


@lru_cache(maxsize=256)
def primitive_name(spelled: str) -> str:
    words = spelled.split()
    if len(words) == 1 and words[0] not in ("signed", "unsigned"):
        return words[0]
    size = next((word for word in ("double", "char", "short", "long") if word in words), "int")
    size = "long long" if words.count("long") > 1 else size
    if "unsigned" in words:
        return f"unsigned {size}"
    return "signed char" if size == "char" and "signed" in words else size


class TypeBinder(NameBinder):
    def visit_primitive_type(self, node: Node) -> int:
        word = self.word_at[node.start_byte]
        # The grammar takes `size_t` and its like for keywords, but they are declared somewhere.
        name = self.texts[word]
        if name not in self.words.reserved:
            return self.visit_type_identifier(node)
        return self.builtin(primitive_name(name))

    def is_keyword(self, word: int) -> bool:
        return self.texts[word] in self.words.reserved

    def visit_sized_type_specifier(self, node: Node) -> int:
        self.visit_children(node)
        return self.builtin(primitive_name(self.text(node).decode(errors="replace")))

    def visit_placeholder_type_specifier(self, node: Node) -> int:
        self.visit_children(node)
        return AUTO

    visit_dependent_type = visit_decltype = visit_trailing_return_type = NameBinder.visit_last

    def visit_macro_type_specifier(self, node: Node) -> int:
        name, *_, argument = node.named_children
        return self.expression(ops.CALL, self.visit_callee(name), self.visit(argument))

    def visit_callee(self, node: Node) -> int:
        self.word = word = self.word_at[node.start_byte]
        return self.callee(word)

    def specifiers(self, node: Node, type_node: Node | None, declarator: Node | None) -> int:
        start, end = node.start_byte, declarator.start_byte if declarator else node.end_byte
        if type_node is None:
            return _specifiers(self.code[start:end])
        first, last = type_node.start_byte, type_node.end_byte
        return _specifiers(self.code[start:first] + self.code[last:end]) if start < first or last + 1 < end else 0

    def visit_type_descriptor(self, node: Node) -> int:
        parts = node.named_children
        if len(parts) == 1:
            type_ = self.handlers[parts[0].kind_id](self, parts[0])
            return 0 if type_ == AUTO else type_
        type_node, declarator = node.child_by_field_name("type"), node.child_by_field_name("declarator")
        base = self.visit(type_node)
        found = self.declarator(declarator, 0 if base == AUTO else base, self.specifiers(node, type_node, declarator))
        return self.whole_type(found)

    def instance(self, descriptor: Node | None) -> int:
        """A value of the described type, as a cast gives."""
        type_ = self.visit(descriptor)
        if not type_ or (descriptor and descriptor.named_child_count > 1 and descriptor.type == "type_descriptor"):
            return type_
        return self.expression(ops.QUALIFIED, type_, 0, False, Form.VALUE)

    def declarator(self, node: Node | None, base: int, specifiers: int) -> Declarator:
        """Goes from the outside in, which is the order in which the type is built."""
        if not specifiers and (node is None or node.type not in _NESTING):
            return Declarator(node, base, None)
        depth, form, function = 0, Form.VALUE, None
        constant = bool(specifiers & CONSTANT)
        while node is not None and (kind := node.type) in _NESTING:
            if function is not None and kind not in _WRAPPERS:
                base = self.callable(function, self.qualified(base, depth, constant, form))
                depth, form, function, constant = -(kind in _POINTERS), Form.VALUE, None, False
            if kind in _FUNCTIONS:
                function = node
            elif kind in _REFERENCES:
                form = Form.MOVED if self.code.startswith(b"&&", node.start_byte) else Form.REFERENCE
            elif kind not in _WRAPPERS:
                depth += 1
                if kind in _ARRAYS:
                    self.visit(node.child_by_field_name("size"))
            if kind in _REFERENCES or kind in _WRAPPERS:
                node = node.named_child(0) if node.named_child_count else None
            else:
                node = node.child_by_field_name("declarator")
        return Declarator(node, self.qualified(base, depth, constant, form), function, depth, form, constant)

    def qualified(self, base: int, depth: int, constant: bool, form: int) -> int:
        if base and base != AUTO and (depth or constant or form):
            return self.expression(ops.QUALIFIED, base, depth, constant, form)
        return base

    def whole_type(self, found: Declarator) -> int:
        return self.callable(found.function, found.type) if found.function else found.type

    def callable(self, function: Node, result: int) -> int:
        mark = len(self.hidden)
        self.parameters(function.child_by_field_name("parameters"))
        self.unbind_to(mark)
        return self.expression(ops.CALLABLE, 0 if result == AUTO else result)

    def declare_local(self, name: Node | None, declaration: Declaration) -> int:
        """Returns its number."""
        return self.declare_word(self.word_at[name.start_byte] if name else None, declaration)

    def declare_word(self, word: int | None, declaration: Declaration) -> int:
        if word is None:
            return self.declare(None, declaration)
        declaration.name = spelled = self.texts[word]
        if self.in_macro and self.is_macro_parameter(spelled):
            self.uses[word] = self.bindings[spelled]
            return self.declare(None, declaration)
        number = self.declare(word, declaration)
        self.bind(spelled, ~number)
        return number

    def parameters(self, node: Node | None) -> Parameters:
        """Declares them, and leaves them in sight."""
        listed = Parameters()
        if node is None:
            return listed
        for parameter in node.named_children:
            kind = parameter.type
            if kind == "identifier":
                self.declare_local(parameter, Declaration("", Kind.PARAMETER, LOCAL, self.parent, 0))
            elif kind.endswith("declaration"):
                self._parameter(listed, parameter, kind)
        if self.code.endswith((b"...)", b"... )"), 0, node.end_byte) and not listed.flags:
            listed.flags = Flag.VARIADIC
            listed.spellings.append(b"...")
        return listed

    def _parameter(self, listed: Parameters, node: Node, kind: str) -> None:
        start, end, code = node.start_byte, node.end_byte, self.code
        type_node, declarator = node.child_by_field_name("type"), node.child_by_field_name("declarator")
        if type_node is None or (declarator is None and code[start:end] == b"void"):
            return
        base = self.handlers[type_node.kind_id](self, type_node)
        found = self.declarator(declarator, 0 if base == AUTO else base, self.specifiers(node, type_node, declarator))
        name, type_ = found.name, self.whole_type(found)
        last = declarator.end_byte if declarator else end
        if kind == "optional_parameter_declaration":
            self.visit(node.child_by_field_name("default_value"))
            last = last if declarator else code.find(b"=", type_node.end_byte, end)
        word = self.word_at[name.start_byte] if name else None
        spelling = code[start : name.start_byte] + code[name.end_byte : last] if name else code[start:last]
        self.add_parameter(listed, word, type_, spelling, optional=kind != "parameter_declaration")
        if kind == "variadic_parameter_declaration":
            listed.flags = Flag.VARIADIC
            self.declarations[-1].flags |= Flag.VARIADIC

    def add_parameter(
        self, listed: Parameters, word: int | None, type_: int, spelling: bytes, *, optional: bool
    ) -> None:
        number = self.declare_word(word, Declaration("", Kind.PARAMETER, LOCAL, self.parent, 0, 0, type_))
        self.values[~number] = 0 if word is None else self.lvalue(type_)
        listed.numbers.append(number)
        listed.spellings.append(spelling)
        if not optional:
            listed.required = len(listed.numbers)
