"""Reads the sketch of an expression or a type. It refuses what has two readings."""

import re

from xrefgen import ops
from xrefgen.languages.c.expressions import METHODS, TESTS
from xrefgen.languages.c.folded import steps
from xrefgen.languages.folding import Reader, UnreadableError, nested
from xrefgen.model import Role
from xrefgen.ops import Form, Mode

_ASSIGNMENTS = "= += -= *= /= %= &= |= ^= <<= >>="
_LEVELS = _ASSIGNMENTS, "?", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_SIGN = re.compile(r"&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|.", re.DOTALL)
_ANGLES = nested(r"<(?:[w0bcpy,*]|::|&(?=[,>])%s)++>", 2)
TYPE = rf"(?:p++|[ay]|g?w(?:::w|{_ANGLES})*+)"
_CAST = re.compile(rf"c?{TYPE}[*&]++\)|c?(?:p++|y)\)|{TYPE}\)(?=[w0bnvt\"!~])")
_TEMPLATE = re.compile(rf"{_ANGLES}(?=\(|::)")
_LITERALS = {
    "0": (steps.NUMBER, ""),
    '"': (steps.STRING, None),
    "'": (steps.BUILTIN, "char"),
    "b": (steps.BUILTIN, "bool"),
    "n": (steps.BUILTIN, "nullptr"),
    "v": (steps.CONSTANT, None),
    "t": (steps.THIS, None),
}
_NUMBERS = re.compile(r"(?:-?0,)+")
# These have two readings, as `(a) - b` and `a < b, c > d` do.
_CAST_OR_NOT = re.compile(r"\((?<![w>ihz]\()w(?:::w)*\)[-+*&(]")
_CLOSES_ANGLE = re.compile(r"(?:[^&|;?]|&(?!&)|\|(?!\|)){0,200}?(?<!-)>")


class ExpressionReader(Reader):
    """The methods for expressions return the token of the name that the expression is or selects, or else -1."""

    first_pure = steps.BUILTIN

    def __init__(self, is_cpp: bool, phrase: str) -> None:
        super().__init__(phrase)
        self.is_cpp = is_cpp

    def read(self) -> None:
        self.refuse_ambiguity()
        self.expression(0)

    def refuse_ambiguity(self) -> None:
        if _CAST_OR_NOT.search(self.phrase):
            raise UnreadableError

    def expression(self, slot: int, lowest: int = 0) -> int:
        phrase, named = self.phrase, self._operand(slot)
        while phrase[self.at] not in ",);" and (match := _SIGN.match(phrase, self.at)):
            sign = match[0]
            level = _PRECEDENCE.get(sign, -1)
            if level < lowest:
                break
            self.at += len(sign)
            if sign == "<" and named >= 0 and _CLOSES_ANGLE.match(phrase, self.at):
                raise UnreadableError
            if sign == "?":
                self.expression(slot)
                self.expect(":")
                self.expression(slot + 1)
                self.add(steps.CHOICE, slot, 2)
            elif level:
                self.expression(slot + 1, level + 1)
            else:
                self.give_role(slot, named, Role.WRITE)
                self.expression(slot + 1)
            if sign in TESTS:
                self.add(steps.BUILTIN, slot, detail="bool")
            elif sign in METHODS:
                self.add(steps.ARITHMETIC, slot, 2, detail=sign)
            named = -1
        return named

    def give_role(self, slot: int, named: int, role: int) -> None:
        if named >= 0:
            self.add(steps.ROLE, slot, 1, named, role)

    def _operand(self, slot: int) -> int:
        at, phrase = self.at, self.phrase
        token = phrase[at]
        self.at += 1
        if token == "w" and phrase[at + 1] in ",);":
            self.add(steps.NAME, slot, 0, at, Mode.VALUE)
            return at
        if token == "w":
            return self._suffixes(slot, self._name(slot, at, Mode.VALUE))
        if token == "(":
            return self._parenthesised(slot)
        if token == "0" and self.take(".0"):
            self.add(steps.NUMBER, slot, 0, at + len("0."), "0.")
        elif token in _LITERALS:
            action, detail = _LITERALS[token]
            self.add(action, slot, 0, at, detail)
            if token in "\"'":
                self.expect(token)
            while token == '"' and self.take('""'):
                pass
        elif token == "{":
            self.unused_items(slot, "}")
            self.add(steps.UNKNOWN, slot)
        elif token == "x":
            self.expect("<")
            self.type(slot, instance=True)
            self.expect(">")
            self.expect("(")
            self.unused_items(slot + 1, ")")
        elif token == "u":
            self.give_role(slot, self.type_name(slot), Role.CALL)
            if self.take("("):
                self.unused_items(slot + 1, ")")
            self.add(steps.QUALIFY, slot, 1, detail=(1, False, Form.VALUE))
        elif token == "z":
            self.expect("(")
            if self.phrase[self.at] in "cgpy":
                self.type(slot)
                self.expect(")")
            else:
                self.unused_items(slot, ")")
            self.add(steps.BUILTIN, slot, detail="unsigned long")
        else:
            self._prefixed(slot, token)
        return self._suffixes(slot, -1) if token in "tx" else -1

    def _prefixed(self, slot: int, sign: str) -> None:
        if sign not in "+-~!*&":
            raise UnreadableError
        writes = sign in "+-" and self.take(sign)
        named = self._operand(slot)
        if writes or sign == "&":
            self.give_role(slot, named, Role.WRITE if writes else Role.ADDRESS)
        if sign == "!":
            self.add(steps.BUILTIN, slot, detail="bool")
        elif sign in "*&":
            self.add(steps.OPERATION, slot, 1, detail=(ops.DEREF if sign == "*" else ops.ADDRESS, 1))

    def _parenthesised(self, slot: int) -> int:
        if _CAST.match(self.phrase, self.at):
            self.type(slot, instance=True)
            self.expect(")")
            self._operand(slot + 1)
            return -1
        named = self.expression(slot)
        self.expect(")")
        if self.phrase[self.at] == "(":
            raise UnreadableError
        return self._suffixes(slot, named)

    def unused_items(self, slot: int, closing: str) -> None:
        while not self.take(closing):
            if numbers := _NUMBERS.match(self.phrase, self.at):
                self.at = numbers.end()
                continue
            self.expression(slot)
            if self.phrase[self.at] != closing:
                self.expect(",")

    def _suffixes(self, slot: int, named: int) -> int:
        phrase = self.phrase
        while (token := phrase[self.at]) in "(.-[+":
            if token == "(" and named >= 0:
                self._call(slot, named)
            elif self.take(".w" if token == "." else "->w"):
                named = self._member(slot, steps.MEMBER if token == "." else steps.ARROW)
                continue
            elif self.take("["):
                self.expression(slot + 1)
                self.expect("]")
                self.add(steps.OPERATION, slot, 2, detail=(ops.INDEX, 2))
            elif self.take("++") or self.take("--"):
                self.give_role(slot, named, Role.WRITE)
            else:
                break
            named = -1
        return named

    def _member(self, slot: int, action: int) -> int:
        named, after = self.at - 1, self.phrase[self.at]
        template = after == "<" and _TEMPLATE.match(self.phrase, self.at)
        self.add(action, slot, 1, named, Mode.CALLED if template or after == "(" else Mode.VALUE)
        if template:
            self._template_arguments(slot)
        return named

    def _call(self, slot: int, named: int) -> None:
        end = slot + 1
        self.at += 1
        while self.phrase[self.at] != ")":
            if end > slot + 1:
                self.expect(",")
            self.expression(end)
            end += 1
        self.at += 1
        if self.is_cpp:
            self.add(steps.CALL, slot, end - slot, named, end)
        else:
            # With no overloads to choose among, the arguments matter only where the result does.
            self.give_role(slot, named, Role.CALL)
            self.add(steps.OPERATION, slot, end - slot, detail=(ops.CALL, end - slot))

    def _name(self, slot: int, at: int, mode: int) -> int:
        """One that may be qualified, or have template arguments."""
        phrase, has_owner = self.phrase, False
        while True:
            template = phrase[at + 1] == "<" and _TEMPLATE.match(phrase, at + 1)
            after = template.end() if template else at + 1
            qualifies = phrase.startswith("::", after)
            if qualifies:
                self.add(steps.MEMBER if has_owner else steps.SCOPE, slot, has_owner, at, Mode.TYPE)
            elif phrase[after] == "(" and mode == Mode.VALUE:
                self.add(steps.MEMBER if has_owner else steps.CALLEE, slot, has_owner, at, Mode.CALLED)
            else:
                self.add(steps.MEMBER if has_owner else steps.NAME, slot, has_owner, at, mode)
            if template or (mode == Mode.TYPE and phrase[after] == "<"):
                self._template_arguments(slot)
            if not qualifies:
                return at
            has_owner = True
            self.at = at = self.at + len("::")
            self.expect("w")

    def _template_arguments(self, slot: int) -> None:
        end = slot + 1
        while not self.take(">"):
            self.expect("," if end > slot + 1 else "<")
            if self.phrase[self.at] in "0b":
                self._operand(end)
            else:
                self.type(end)
            end += 1
        self.add(steps.APPLY, slot, end - slot, detail=end)

    def type(self, slot: int, *, instance: bool = False) -> None:
        constant = self.take("c")
        self.type_name(slot)
        constant |= self.take("c")
        depth, form = self.indirection()
        if constant or depth or form:
            self.add(steps.QUALIFY, slot, 1, detail=(depth, constant, form))
        elif instance:
            self.add(steps.INSTANCE, slot, 1)

    def type_name(self, slot: int) -> int:
        """Returns the token of its last name, if it may be a class."""
        first = self.at
        if self.take("w"):
            return self._name(slot, first, Mode.TYPE)
        if self.take("y"):
            self.add(steps.NAME, slot, 0, first, Mode.TYPE)
        elif self.take("gw"):
            self.add(steps.SCOPE, slot, 0, first + 1)
        else:
            self.expect("p")
            while self.take("p"):
                pass
            self.add(steps.PRIMITIVE, slot, 0, first, self.at - first)
        return -1

    def indirection(self) -> tuple[int, int]:
        """The pointer depth, and the form."""
        depth = 0
        while self.take("*"):
            depth += 1
            self.take("c")
        return depth, Form.MOVED if self.take("&&") else Form.REFERENCE if self.take("&") else Form.VALUE
