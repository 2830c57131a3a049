"""Namespaces, classes, enums, aliases and templates."""

from tree_sitter import Node

from xrefgen import ops
from xrefgen.languages.c.asides import AsideBinder
from xrefgen.languages.c.declarators import AUTO, normalised
from xrefgen.languages.scoped import LOCAL
from xrefgen.model import CLASSES, Declaration, Flag, Kind, Role
from xrefgen.ops import Mode

TAGS = {
    "class_specifier": Kind.CLASS,
    "struct_specifier": Kind.STRUCT,
    "union_specifier": Kind.UNION,
    "enum_specifier": Kind.ENUM,
}
_Surroundings = tuple[int, int, int | None, int]


class ClassBinder(AsideBinder):
    def take_template(self) -> tuple[tuple[int, ...], bytes]:
        taken = self.generics, self.template_head
        self.generics, self.template_head = (), b""
        return taken

    def placed(self, *, own_file: bool) -> int:
        """The flags that a declaration has from where it stands. `own_file` says that no linker joins it to others."""
        if self.in_macro:
            return Flag.LOCAL
        if self.in_class:
            return Flag.MEMBER
        return Flag.PRIVATE if self.in_function or (own_file and not self.is_header) else self.private

    def define(self, name: Node | None, declaration: Declaration) -> int:
        """Declares what is no local variable."""
        if declaration.flags & Flag.LOCAL or (self.in_function and not self.in_class):
            return self.declare_local(name, declaration)
        return self.declare(self.word_at[name.start_byte] if name else None, declaration)

    def within(self, node: Node, last: Node) -> str:
        """How a qualified name's owner is spelled, without template arguments."""
        parts = []
        while node.type == "qualified_identifier" and node != last:
            parts += [self.spelling(part) for part in node.named_children[:-1]]
            node = node.named_children[-1]
        return "::".join(parts)

    def visit_namespace_definition(self, node: Node) -> int:
        around = self._open_namespace(node, node.child_by_field_name("name"))
        self.visit(node.child_by_field_name("body"))
        self._close_namespace(around)
        return 0

    def _open_namespace(self, extent: Node, name: Node | None) -> _Surroundings:
        # What an unnamed namespace uses, the one around it uses too.
        around = self.parent, self.namespace, self.scope if name else None, self.private
        self.private = self.private if name else Flag.PRIVATE
        pending = [name] if name else []
        while pending:
            name = pending.pop()
            if name.type == "nested_namespace_specifier":
                pending += name.named_children[::-1]
                continue
            inline = Flag.TRANSPARENT if self.code.startswith(b"inline", extent.start_byte) else 0
            flags = Flag.DEFINITION | inline | self.placed(own_file=False)
            declaration = Declaration(self.spelling(name), Kind.NAMESPACE, flags, self.parent, extent.start_byte)
            declaration.end, declaration.head_end = max(extent.end_byte, name.end_byte), name.end_byte
            self.parent = self.namespace = self.define(name, declaration)
            self.scope = self.scope_of(self.scope, ~self.parent)
        return around

    def _close_namespace(self, around: _Surroundings) -> None:
        self.parent, self.namespace, scope, self.private = around
        self.scope = self.scope if scope is None else scope

    def visit_error(self, node: Node) -> int:
        """One unreadable statement can leave a whole file as loose parts, which are still in their namespaces."""
        parts = node.children
        opened: list[_Surroundings | None] = []
        for at, part in enumerate(parts):
            self.catch_up(part.start_byte)
            if part.type == "{":
                head = [each for each in parts[max(at - 2, 0) : at] if each.type == "namespace"]
                name = parts[at - 1] if head and head[-1] != parts[at - 1] else None
                opened.append(self._open_namespace(head[-1], name) if head else None)
            elif part.type == "}" and opened and (around := opened.pop()):
                self._close_namespace(around)
            elif part.is_named:
                self.visit(part)
        for around in filter(None, reversed(opened)):
            self._close_namespace(around)
        return 0

    def _name_of_scope(self, node: Node) -> int:
        if node.type == "qualified_identifier":
            return self.member(*self.split_qualified(node), Mode.TYPE)
        if node.type != "nested_namespace_specifier":
            return self.first_scope(node) if node.type == "template_type" else self.visit_namespace_identifier(node)
        owner = self.expression(ops.ROOT) if self.code.startswith(b"::", node.start_byte) else 0
        pending = node.named_children[::-1]
        while pending:
            part = pending.pop()
            if part.type == "nested_namespace_specifier":
                pending += part.named_children[::-1]
            else:
                owner = self.member(owner, part, Mode.TYPE) if owner else self.visit_namespace_identifier(part)
        return owner

    def visit_namespace_alias_definition(self, node: Node) -> int:
        parts = node.named_children
        self._alias(parts[0], node, self._name_of_scope(parts[-1]))
        return 0

    def visit_using_declaration(self, node: Node) -> int:
        named = node.named_children[-1]
        whole = node.child_count > 1 and node.children[1].type in ("namespace", "enum")
        self.word = self.words.count
        target = self._name_of_scope(named) if whole else self.visit(named)
        name = "*" if whole else self.texts[self.word]
        self.roles[self.word] = Role.IMPORT
        if whole:
            self.scope = self.scope_of(self.scope, using=target)
        if self.in_function and not self.in_class:
            if not whole:
                self.bind(name, target)
        elif target and (self.is_header or not whole) and not self.in_macro and not self._inherits_constructors(named):
            name = self.operator_name(self.last_part(named)) if name == "operator" else name
            declaration = Declaration(
                name, Kind.IMPORT, self.placed(own_file=True), self.parent, node.start_byte, node.end_byte, target
            )
            declaration.overload = self.text(named).replace(b" ", b"").decode(errors="replace")
            self.declare(None, declaration)
        return 0

    def _inherits_constructors(self, named: Node) -> bool:
        last = self.last_part(named)
        return self.in_class and self.within(named, last).rpartition("::")[2] == self.spelling(last)

    def _alias(self, name: Node, extent: Node, type_: int) -> Declaration:
        flags = Flag.DEFINITION | (Flag.LOCAL if self.in_function and not self.in_class else self.placed(own_file=True))
        declaration = Declaration(
            self.spelling(name), Kind.ALIAS, flags, self.parent, extent.start_byte, extent.end_byte, type_
        )
        self.define(name, declaration)
        return declaration

    def visit_alias_declaration(self, node: Node) -> int:
        generics, _ = self.take_template()
        parts = node.named_children
        self._alias(parts[0], node, self.visit(parts[-1])).generics = generics
        return 0

    visit_concept_definition = visit_alias_declaration

    def visit_type_definition(self, node: Node) -> int:
        type_node, declarators = node.child_by_field_name("type"), node.children_by_field_name("declarator")
        if type_node is None or not declarators:
            return self.visit_children(node)
        tag = same = None
        if type_node.type in TAGS:
            tag = type_node.child_by_field_name("name")
            named = next((each for each in declarators if each.type in ("type_identifier", "primitive_type")), None)
            # `typedef struct X X` and `typedef struct {} X` declare one thing.
            if named and (tag is None or self.text(tag) == self.text(named)):
                same = named
            base = self.tagged(type_node, same or declarators[0], announces=True, names=same is not None)
        else:
            base = self.visit(type_node)
        specifiers = self.specifiers(node, type_node, declarators[0])
        for declarator in declarators:
            if declarator == same:
                if tag is not None:
                    self.use(declarator, base, Role.DECLARATION)
                continue
            found = self.declarator(declarator, 0 if base == AUTO else base, specifiers)
            if found.name is not None:
                self._alias(found.name, node, self.whole_type(found))
        return 0

    def visit_class_specifier(self, node: Node) -> int:
        return self.tagged(node, None, announces=self.code.startswith((b";", b" ;"), node.end_byte))

    visit_struct_specifier = visit_union_specifier = visit_enum_specifier = visit_class_specifier

    def tagged(self, node: Node, user: Node | None, *, announces: bool, names: bool = False) -> int:
        """`user` is the first declarator after it, which `names` it if it has no name of its own."""
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None and (name is None or not announces or (user is not None and (not names or self.in_class))):
            return self._name_of_scope(name) if name else 0
        generics, _ = self.take_template()
        kind = TAGS[node.type]
        flags = self.placed(own_file=body is not None) | (Flag.DEFINITION if body else Flag.HANDLE if names else 0)
        declaration = Declaration("", kind, flags, self.parent, node.start_byte, node.end_byte, generics=generics)
        declaration.head_end = body.start_byte if body else 0
        if kind == Kind.ENUM and node.children[1].type not in ("class", "struct"):
            declaration.flags |= Flag.TRANSPARENT
        if not self.is_cpp and self.in_class and name is not None and not self.in_function:
            # In C, a tag inside a struct belongs to the file.
            declaration.parent = -1
            declaration.flags = declaration.flags & ~Flag.MEMBER | (Flag.PRIVATE if body and not self.is_header else 0)
        number = self._declare_class(name or (user if names else None), user, declaration)
        if body is not None:
            self.visit(node.child_by_field_name("base"))
            self._class_body(node, body, number)
        return ~number

    def _declare_class(self, name: Node | None, user: Node | None, declaration: Declaration) -> int:
        if name is None:
            if user is None or declaration.kind == Kind.ENUM:
                declaration.flags |= Flag.LOCAL | Flag.TRANSPARENT
            else:
                declaration.name = f"(type of {self.spelling(self.declarator(user, 0, 0).name or user)})"
            return self.declare(None, declaration)
        declaration.qualifier, last = self.split_qualified(name)
        declaration.within, declaration.name = self.within(name, last), self.spelling(last)
        # Lookup finds the announcement inside the owner instead.
        declaration.flags |= Flag.UNNAMED * bool(declaration.qualifier)
        if last.type == "template_type":
            arguments = last.named_children[-1]
            declaration.pattern = tuple(self.visit(each) for each in arguments.named_children)
            declaration.overload = normalised(self.text(arguments))
            declaration.flags |= Flag.SPECIALISED | Flag.UNNAMED
        return self.define(last, declaration)

    def _class_body(self, node: Node, body: Node, number: int) -> None:
        declaration = self.declarations[number]
        around = self.parent, self.scope, self.in_class
        if declaration.qualifier:
            self.scope = self.scope_of(self.scope, declaration.qualifier)
        for clause in node.named_children if self.is_cpp else ():
            for base in clause.named_children if clause.type == "base_class_clause" else ():
                if base.type not in ("access_specifier", "attribute_declaration"):
                    declaration.bases += (self.visit(base),)
                    self.roles[self.word] = Role.INHERIT
        self.parent = number
        if not declaration.flags & Flag.TRANSPARENT:
            self.scope = self.scope_of(self.scope, ~number) if self.is_cpp else self.scope
            self.in_class = True
        elif declaration.kind != Kind.ENUM and not self.in_function:
            self.in_class = self.in_class or declaration.kind == Kind.STRUCT
        self.visit_each(body)
        self.parent, self.scope, self.in_class = around

    def visit_enumerator(self, node: Node) -> int:
        name, *value = node.named_children
        local = self.in_function and not self.in_class
        flags = Flag.DEFINITION | (Flag.LOCAL if local else self.placed(own_file=True))
        enum = self.parent if self.parent >= 0 and self.declarations[self.parent].kind in CLASSES else -1
        extent = node.start_byte, node.end_byte
        self.define(name, Declaration(self.spelling(name), Kind.ENUMERATOR, flags, self.parent, *extent, ~enum))
        if value and value[-1].type != "number_literal":
            self.visit(value[-1])
        return 0

    def visit_template_declaration(self, node: Node) -> int:
        mark = len(self.hidden)
        self.visit_each(node)
        self.take_template()
        self.unbind_to(mark)
        return 0

    def visit_template_parameter_list(self, node: Node) -> int:
        self.generics = tuple(self._template_parameter(each) for each in node.named_children)
        self.template_head = self.text(node)
        return 0

    def _template_parameter(self, node: Node) -> int:
        if node.type == "template_template_parameter_declaration":
            node = node.named_children[-1]
        name: Node | None = node.child_by_field_name("name")
        if (type_node := node.child_by_field_name("type")) is not None:
            self.visit(type_node)
            name = self.declarator(node.child_by_field_name("declarator"), 0, 0).name
        elif not node.type.startswith("optional") and node.named_child_count:
            name = node.named_children[0]
        default = self.visit(node.child_by_field_name("default_type") or node.child_by_field_name("default_value"))
        declaration = Declaration("", Kind.TYPE_PARAMETER, LOCAL, self.parent, node.start_byte, node.end_byte)
        declaration.default = 0 if default == AUTO else default
        declaration.required = int(not node.type.startswith("optional"))
        declaration.flags |= Flag.VARIADIC * node.type.startswith("variadic")
        return self.declare_local(name, declaration)
