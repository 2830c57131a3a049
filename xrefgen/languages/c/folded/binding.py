"""Binds what was folded in C and C++, by running its steps."""

from typing import Any

from tree_sitter import Node

from xrefgen import ops
from xrefgen.languages.c.declarators import Parameters, primitive_name
from xrefgen.languages.c.folded import steps as step
from xrefgen.languages.c.statements import StatementBinder
from xrefgen.languages.folding import SLOTS, Fold
from xrefgen.ops import Form


class FoldBinder(StatementBinder):
    def visit_number_literal(self, node: Node) -> int:
        if fold := self.folds.get(node.start_byte):
            self._unfold(fold)
            return 0
        return self.number(self.text(node))

    def visit_comment(self, node: Node) -> int:
        """The file's own are gone, so this is padding, or stands for a whole body."""
        if fold := self.folds.get(node.start_byte):
            self._unfold(fold)
        return 0

    def parameters(self, node: Node | None) -> Parameters:
        fold = self.folds.get(node.start_byte) if node else None
        if fold is None:
            return super().parameters(node)
        listed = Parameters()
        self._unfold(fold, listed)
        return listed

    def _unfold(self, fold: Fold, listed: Parameters | None = None) -> None:
        """The commonest steps come first."""
        words, places, expressions = self.token_words, self.token_places, self.expressions
        bounds = fold.bounds
        interrupted = listed is None and self.next_event <= places[bounds[-1] - 1]
        values, blocks = [0] * SLOTS, []
        for number, steps in enumerate(fold.phrases):
            first = bounds[number]
            if interrupted:
                self.catch_up(places[first])
            for action, slot, token, detail in steps:
                if action == step.NAME:
                    values[slot] = self.name(words[first + token], detail)
                elif action == step.CALL:
                    values[slot] = self.call(words[first + token], (ops.CALL, *values[slot:detail]))
                elif action == step.MEMBER:
                    values[slot] = self.member_name(values[slot], words[first + token], detail)
                elif action == step.ARROW:
                    reached = values[slot] and expressions.setdefault((ops.ARROW, values[slot]), len(expressions))
                    values[slot] = self.member_name(reached, words[first + token], detail)
                elif action == step.CALLEE:
                    values[slot] = self.callee(words[first + token])
                elif action == step.SCOPE:
                    values[slot] = self.scope_name(words[first + token])
                elif action >= step.CONSTANT:
                    values[slot] = self._value(action, values, slot, first + token, detail)
                elif action == step.OPEN:
                    blocks.append((len(self.hidden), self.block_start))
                    self.block_start = len(self.declarations)
                elif action == step.CLOSE:
                    mark, self.block_start = blocks.pop()
                    self.unbind_to(mark)
                elif action == step.ROLE:
                    self.roles[words[first + token]] = detail
                elif action == step.RETURN:
                    self.returns(values[slot])
                elif action == step.DECLARE:
                    self.local(words[first + token], self.qualified(values[slot], *detail))
                elif action == step.DEDUCE:
                    self.local(words[first + token], self.deduced(values[slot], *detail))
                elif action == step.JUMP:
                    self.jump(words[first + token])
                elif action == step.LABEL:
                    self.label(words[first + token])
                elif listed is not None:
                    length, named, optional = detail
                    name = first + token + length
                    word, spelling = words[name] if named else None, self.code[places[first + token] : places[name]]
                    self.add_parameter(listed, word, values[slot], spelling, optional=optional)

    def _value(self, action: int, values: list[int], slot: int, token: int, detail: Any) -> int:
        if action == step.QUALIFY:
            return self.qualified(values[slot], *detail)
        if action == step.BUILTIN:
            return self.builtin(detail)
        if action == step.NUMBER:
            return self.number((detail + self.texts[self.token_words[token]]).encode())
        if action == step.PRIMITIVE:
            spelled = " ".join([self.texts[word] for word in self.token_words[token : token + detail]])
            return self.builtin(primitive_name(spelled))
        if action == step.STRING:
            return self.string()
        if action == step.APPLY:
            return self.expression(ops.APPLY, *values[slot:detail])
        if action == step.OPERATION:
            op, count = detail
            return values[slot] and self.expression(op, *values[slot : slot + count])
        if action == step.ARITHMETIC:
            return self.binary(detail, values[slot], values[slot + 1])
        if action == step.INSTANCE:
            return values[slot] and self.expression(ops.QUALIFIED, values[slot], 0, False, Form.VALUE)
        if action == step.CHOICE:
            return self.either(values[slot : slot + 2])
        if action == step.CONSTANT:
            return self.constant(self.token_words[token])
        return self.expression(ops.THIS, self.scope) if action == step.THIS else 0
