"""Reads the sketch of a statement, or of a parameter list."""

import re
from functools import cache, partial
from typing import NamedTuple

from xrefgen import ops
from xrefgen.languages.c.folded import steps
from xrefgen.languages.c.folded.expressions import TYPE, ExpressionReader
from xrefgen.languages.folding import Readings, UnreadableError
from xrefgen.model import CONSTRUCTS

_DECLARATION = re.compile(rf"[cs]*+{TYPE}(?:w[=;,(\[{{:]|[*&][*&c]*+w(?:[;,\[]|=(?!=)|:(?!:)))")
_DECLARING_CONDITION = re.compile(rf"c?{TYPE}[*&c]*+w=(?!=)")


class _StatementReader(ExpressionReader):
    """For a simple statement, the head of a compound one, a label or a brace."""

    def read(self) -> None:
        self.refuse_ambiguity()
        first = self.phrase[0]
        if (whole := self.phrase[:-1]) in ("w:", "qw;"):
            self.add(steps.LABEL if first == "w" else steps.JUMP, 0, 0, whole.index("w"))
            self.at = len(whole)
            return
        if first not in "{}deihfrjlm":
            self._clause(";", _DECLARATION)
            return
        self.at = 1
        if first in "{}":
            self.add(steps.OPEN if first == "{" else steps.CLOSE, 0)
        elif first in "ihf":
            self._head(first)
        elif first == "r" and not self.take(";"):
            self.expression(0)
            self.add(steps.RETURN, 0, 1)
            self.expect(";")
        elif first == "l":
            self.expression(0)
            self.expect(":")
        elif first in "jm":
            self.expect(";" if first == "j" else ":")

    def _head(self, keyword: str) -> None:
        """One that declares something opens a block, which `finding` closes after the whole statement."""
        self.expect("(")
        declaration = _DECLARATION if keyword == "f" else _DECLARING_CONDITION
        if declaration.match(self.phrase, self.at):
            self.add(steps.OPEN, 0)
        if keyword == "f" and ";" in self.phrase:
            self._clause(";", declaration)
            if _DECLARING_CONDITION.match(self.phrase, self.at):
                raise UnreadableError
            self._expressions(";")
            self._expressions(")")
        else:
            self._clause(")", declaration)

    def _clause(self, end: str, declaration: re.Pattern[str]) -> None:
        if not declaration.match(self.phrase, self.at):
            self._expressions(end)
            return
        constant = False
        while (specifier := self.phrase[self.at]) in "cs":
            constant |= specifier == "c"
            self.at += 1
        deduced = self.take("a")
        type_name = -1 if deduced else self.type_name(0)
        self._declarator(type_name, constant=constant, deduced=deduced)
        while self.take(","):
            self._declarator(type_name, constant=constant, deduced=deduced)
        self.expect(end)

    def _expressions(self, end: str) -> None:
        if self.phrase[self.at] != end:
            self.expression(0)
            while self.take(","):
                self.expression(0)
        self.expect(end)

    def _declarator(self, type_name: int, *, constant: bool, deduced: bool) -> None:
        """The type is in the first slot, and the value goes to the second."""
        depth, form = self.indirection()
        name = self.at
        self.expect("w")
        while self.take("["):
            depth += 1
            self.unused_items(1, "]")
        sign, start = self.phrase[self.at], self.phrase[self.at : self.at + 2]
        if deduced and (sign not in "=:" or start == "={"):
            raise UnreadableError
        is_copy = sign == ":" or (sign == "=" and start not in ("=(", "={"))
        if self.is_cpp and not (depth or form or is_copy):
            self.give_role(0, type_name, CONSTRUCTS)
        if self.take(":"):
            self.expression(1)
            self.add(steps.OPERATION, 1, 1, detail=(ops.ELEMENT, 1))
        if not deduced:
            self.add(steps.DECLARE, 0, 1, name, (depth, constant, form))
        if self.take("="):
            self.expression(1)
        elif sign in "({" and start != "()":
            self.at += 1
            self.unused_items(1, ")" if sign == "(" else "}")
        if deduced:
            self.add(steps.DEDUCE, 1, 1, name, (depth, constant, form))


class _ParameterReader(ExpressionReader):
    """For what stands between a function's parentheses."""

    def read(self) -> None:
        self.refuse_ambiguity()
        while True:
            first = self.at
            self.type(0)
            after_type, named, optional = self.at, self.take("w"), self.take("=")
            if optional:
                self.expression(1)
            self.add(steps.PARAMETER, 0, 1, first, (after_type - first, named, optional))
            if not self.take(","):
                return


class Readers(NamedTuple):
    statements: Readings
    tables: Readings
    parameters: Readings


@cache
def readers(*, is_cpp: bool) -> Readers:
    kinds = _StatementReader, ExpressionReader, _ParameterReader
    return Readers(*(Readings(partial(kind, is_cpp)) for kind in kinds))
