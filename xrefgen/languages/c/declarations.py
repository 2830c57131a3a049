"""Declarations: which are of functions, and those of variables and fields."""

from tree_sitter import Node

from xrefgen.languages.c.classes import TAGS
from xrefgen.languages.c.declarators import AUTO, CONSTANT, EXTERN, Declarator
from xrefgen.languages.c.functions import FunctionBinder
from xrefgen.model import CONSTRUCTS, Declaration, Flag, Kind

_LONGEST_SHOWN_VALUE = 120
_NAMED_TYPES = frozenset({"type_identifier", "qualified_identifier", "template_type"})


class DeclarationBinder(FunctionBinder):
    def visit_linkage_specification(self, node: Node) -> int:
        around, self.c_linkage = self.c_linkage, True
        body = node.named_children[-1]
        self.visit(body)
        self.c_linkage = around
        return 0

    def visit_friend_declaration(self, node: Node) -> int:
        self.is_friend = True
        self.visit_children(node)
        self.is_friend = False
        return 0

    def visit_declaration(self, node: Node) -> int:
        type_node, first = node.child_by_field_name("type"), node.child_by_field_name("declarator")
        kind = type_node.type if type_node else ""
        if type_node is not None and kind in TAGS:
            base = self.tagged(type_node, first, announces=first is None)
        else:
            base = self.handlers[type_node.kind_id](self, type_node) if type_node else 0
        type_word = self.word if kind in _NAMED_TYPES else self.words.count
        base = AUTO if self.texts[type_word] == "__auto_type" else base
        specifiers = self.specifiers(node, type_node, first)
        # Asking for them all is slow, and most have one.
        alone = first and (self.code.startswith(b";", first.end_byte) or node.type == "function_definition")
        for declarator in (first,) if first and alone else node.children_by_field_name("declarator"):
            value = None
            if declarator.type == "init_declarator":
                parts = declarator.named_children
                declarator, value = parts[0], parts[-1]
            found = self.declarator(declarator, base, specifiers)
            if self._is_function(found, specifiers, typed=type_node is not None):
                self.function(node, found, specifiers, typed=type_node is not None)
            else:
                self._object(node, found, specifiers, value or self._value_after(node, declarator), type_word)
        return 0

    visit_field_declaration = visit_function_definition = visit_declaration

    def _is_function(self, found: Declarator, specifiers: int, *, typed: bool) -> bool:
        if found.function is None:
            return not typed and found.name is not None and self.last_part(found.name).type == "operator_cast"
        if self.in_function and not self.in_class and self.is_cpp and self._reads_as_arguments(found, specifiers):
            self.bind_as_call(found.function.named_children[1])
            return False
        return True

    def _value_after(self, node: Node, declarator: Node) -> Node | None:
        """That of a field or a condition, which is no part of its declarator. A field's width is visited here."""
        end = declarator.end_byte
        if self.code[end : end + 1] in (b";", b","):
            return None
        for part in node.named_children:
            if part.type == "bitfield_clause" and end <= part.start_byte <= end + 1:
                self.visit(part)
                end = part.end_byte
            elif part.start_byte >= end and self.code[end : part.start_byte].strip() in (b"", b"="):
                return part
        return None

    def _object(self, node: Node, found: Declarator, specifiers: int, value: Node | None, type_word: int) -> None:
        is_copy = value is not None and not self.code.startswith((b"(", b"{"), value.start_byte)
        if self.is_cpp and not (found.depth or found.form or is_copy or self.in_class or specifiers & EXTERN):
            self.roles[type_word] = CONSTRUCTS
        if not self.in_function or self.in_class or specifiers & EXTERN:
            self._variable(node, found, specifiers, value)
        elif found.type == AUTO:
            self.local_variable(found, self._sole_value(value))
        else:
            self.local_variable(found, 0)
            self.initial_value(value, found.type)

    def _sole_value(self, value: Node | None) -> int:
        if value is not None and value.type in ("argument_list", "initializer_list") and value.named_child_count == 1:
            return self.visit_last(value)
        return self.visit(value)

    def _reads_as_arguments(self, found: Declarator, specifiers: int) -> bool:
        """Inside a function, `Foo x(a, b);` almost never declares another function."""
        assert found.function is not None
        listed = found.function.named_children[1].named_children if found.function.named_child_count == 2 else []
        types = [each.child_by_field_name("type") for each in listed]
        typed = any(each is None or each.type in ("primitive_type", "sized_type_specifier") for each in types)
        ends = self.code.startswith((b";", b" ;", b","), found.function.end_byte)
        return bool(listed) and ends and not typed and not specifiers & EXTERN

    def _variable(self, node: Node, found: Declarator, specifiers: int, value: Node | None) -> None:
        if found.name is None or found.name.type == "structured_binding_declarator":
            self.visit(value)
            return
        qualifier, name = self.split_qualified(found.name)
        spelled, scope = self.spelling(name), self.scope
        static = bool(specifiers & Flag.STATIC)
        constant = bool(specifiers & CONSTANT) and not found.depth
        own_constant = constant and self.is_cpp and not specifiers & EXTERN and not qualifier and not self.is_header
        flags = specifiers & Flag.STATIC | self.linkage(spelled, static=static or own_constant)
        if value is not None or not (specifiers & EXTERN or (static and self.in_class)):
            flags |= Flag.DEFINITION
        kind = Kind.FIELD if self.in_class else Kind.VARIABLE
        if constant and (static or not self.in_class):
            kind = Kind.CONSTANT
        parent = self.namespace if self.in_function and not self.in_class else self.parent
        declaration = Declaration(spelled, kind, flags, parent, node.start_byte, node.end_byte, qualifier=qualifier)
        declaration.generics, _ = self.take_template()
        if qualifier:
            declaration.within, self.scope = self.within(found.name, name), self.scope_of(scope, qualifier)
        if value is not None and value.end_byte - value.start_byte > _LONGEST_SHOWN_VALUE:
            declaration.head_end = value.start_byte
        self.define(name, declaration)
        if found.type == AUTO:
            declaration.type = self.deduced(self._sole_value(value), found.depth, found.constant, found.form)
        else:
            declaration.type = found.type
            self.initial_value(value, found.type)
        self.scope = scope

    def visit_translation_unit(self, node: Node) -> int:
        """A block outside any function is the body of the macro's use before it."""
        head = None
        for child in node.named_children:
            self.catch_up(child.start_byte)
            if child.type == "compound_statement" and head is not None:
                self.macro_block(head, child)
            else:
                self.handlers[child.kind_id](self, child)
            head = child
        self.catch_up(node.end_byte - 1)
        return 0

    visit_declaration_list = visit_translation_unit
