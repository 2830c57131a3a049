"""Blocks, loops, labels and lambdas."""

from tree_sitter import Node

from xrefgen import ops
from xrefgen.languages.c.declarators import AUTO, Declarator
from xrefgen.languages.c.expressions import ExpressionBinder
from xrefgen.languages.c.state import Body
from xrefgen.languages.scoped import LOCAL
from xrefgen.model import Declaration, Kind, Role
from xrefgen.ops import Form

_VARIABLES = (Kind.VARIABLE, Kind.PARAMETER)


class StatementBinder(ExpressionBinder):
    def enter_body(self, result: int) -> tuple[Body, bool]:
        """Returns what `leave_body` takes."""
        outer = self.body, self.in_function
        self.body, self.in_function = Body(0 if result == AUTO else result), True
        return outer

    def leave_body(self, outer: tuple[Body, bool]) -> int:
        """Returns the first value that the body returned."""
        body = self.body
        for word in body.jumps:
            self.uses[word] = body.labels.get(self.texts[word]) or self.bindings.get(self.texts[word], 0)
        self.body, self.in_function = outer
        return body.returned

    def visit_compound_statement(self, node: Node) -> int:
        mark, scope, block_start = len(self.hidden), self.scope, self.block_start
        self.block_start = len(self.declarations)
        value = self.visit_each(node)
        if len(self.hidden) > mark:
            self.unbind_to(mark)
        self.scope, self.block_start = scope, block_start
        return value

    visit_if_statement = visit_for_statement = visit_while_statement = visit_switch_statement = visit_compound_statement
    visit_requires_expression = visit_compound_statement
    visit_case_statement = ExpressionBinder.visit_each

    def visit_parameter_list(self, node: Node) -> int:
        self.parameters(node)
        return 0

    visit_catch_clause = visit_compound_statement

    def visit_for_range_loop(self, node: Node) -> int:
        mark, block_start = len(self.hidden), self.block_start
        self.block_start = len(self.declarations)
        self.visit(node.child_by_field_name("initializer"))
        range_ = self.visit(node.child_by_field_name("right"))
        type_node, declarator = node.child_by_field_name("type"), node.child_by_field_name("declarator")
        specifiers = self.specifiers(node, type_node, declarator)
        found = self.declarator(declarator, self.visit(type_node), specifiers)
        self.local_variable(found, range_ and self.expression(ops.ELEMENT, range_))
        self.visit(node.child_by_field_name("body"))
        self.unbind_to(mark)
        self.block_start = block_start
        return 0

    def deduced(self, value: int, depth: int, constant: bool, form: int) -> int:
        """The type of a variable that is declared `auto`."""
        if value and constant and depth == 1:
            return self.expression(ops.QUALIFIED, self.expression(ops.DEREF, value), 1, True, Form.VALUE)
        return value and self.expression(ops.QUALIFIED, value, 0, constant, form)

    def local_variable(self, found: Declarator, value: int) -> None:
        name = found.name
        type_ = self.deduced(value, found.depth, found.constant, found.form) if found.type == AUTO else found.type
        if name is not None and name.type == "identifier":
            self.local(self.word_at[name.start_byte], type_)
        elif name is not None and name.type == "structured_binding_declarator":
            for position, part in enumerate(name.named_children):
                self.local(self.word_at[part.start_byte], type_ and self.expression(ops.ITEM, type_, position))
        else:
            self.visit(name)

    def local(self, word: int, type_: int) -> None:
        earlier = self.bindings.get(self.texts[word], 0)
        if earlier < 0 and ~earlier >= self.block_start and self.declarations[~earlier].kind in _VARIABLES:
            # Only the arms of an `#if`, and old-style parameters, declare a name twice in one block.
            self.uses[word], self.roles[word] = earlier, Role.DEFINITION
            self.values[earlier] = self.values.get(earlier) or self.lvalue(type_)
        else:
            number = self.declare_word(word, Declaration("", Kind.VARIABLE, LOCAL, self.parent, 0))
            self.values[~number] = self.lvalue(type_)

    def visit_return_statement(self, node: Node) -> int:
        for child in node.named_children:
            self.returns(self.initial_value(child, self.body.result))
        return 0

    def returns(self, value: int) -> None:
        if self.in_function and not self.body.returned:
            self.body.returned = value

    def visit_labeled_statement(self, node: Node) -> int:
        label, *rest = node.named_children
        self.label(self.word_at[label.start_byte])
        for statement in rest:
            self.visit(statement)
        return 0

    def label(self, word: int) -> None:
        if self.in_function and not self.is_keyword(word):
            name = self.texts[word]
            self.body.labels.setdefault(name, ~self.declare(word, Declaration(name, Kind.LABEL, LOCAL, self.parent, 0)))

    def visit_statement_identifier(self, node: Node) -> int:
        self.jump(self.word_at[node.start_byte])
        return 0

    def jump(self, word: int) -> None:
        if self.in_function:
            self.body.jumps.append(word)

    def visit_lambda_expression(self, node: Node) -> int:
        mark = len(self.hidden)
        result = AUTO
        *heads, body = node.named_children
        for head in heads:
            for part in head.named_children if head.type != "template_parameter_list" else [head]:
                value = self.visit(part)
                result = value if part.type == "trailing_return_type" else result
        outer = self.enter_body(result)
        self.visit(body)
        returned = self.leave_body(outer)
        self.unbind_to(mark)
        return self.expression(ops.CALLABLE, returned if result == AUTO else result)

    def visit_lambda_capture_initializer(self, node: Node) -> int:
        parts = node.named_children
        value = self.visit(parts[-1])
        declaration = Declaration("", Kind.VARIABLE, LOCAL, self.parent, node.start_byte, node.end_byte)
        self.values[~self.declare_local(parts[0], declaration)] = self.lvalue(value)
        return 0
