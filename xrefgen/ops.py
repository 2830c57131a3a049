"""The expression language in which front ends describe uses and types.

An expression is a number within its file: 0 is unknown, `~n` is declaration n, and a positive number indexes the file's
table of tuples `(op, *operands)`. Equal tuples share a number, so each distinct use is resolved once.
"""

from xrefgen.constants import constants

NOTHING = 0

# These find symbols.
NAME = 1  # scope, name, Mode
MEMBER = 2  # receiver, name, Mode: of a value, class, namespace or module
CALL = 3  # callee, *arguments: finds the chosen overload, and has the type of its result
APPLY = 4  # template, *arguments
MODULE = 5  # the number of one of the file's imports
KEYWORD = 6  # callee, name: the parameter that a keyword argument names
GUESS = 7  # name: in code that could not be parsed, so anything of that name is possible
EITHER = 8  # *alternatives
FIRST = 25  # *alternatives: the first that is surely found

# These only have a type.
BUILTIN = 9  # name: a primitive, or a class of the prelude
QUALIFIED = 10  # type, pointer depth, constant, Form
THIS = 11  # scope
SUPER = 12  # class: its bases, in order
DEREF = 13  # operand: `*x`
ARROW = 14  # operand: the object that `x->` reaches
ADDRESS = 15  # operand
INDEX = 16  # operand, index
ELEMENT = 17  # iterable
ITEM = 18  # operand, position: one part of a destructured value
BINARY = 19  # operator's method name, left, right
CALLABLE = 20  # result, *parameters
ROOT = 21  # the outermost namespace
STATIC = 22  # instance: its class, as a value
NUMBER = 23  # value: a constant template argument or subscript
EXPECTED = 24  # call, position: the type of the parameter that takes that argument
ITSELF = 26  # name: an enum's variant as the owner of its fields; anything else as its type

# Which operands of each op are expressions. Those before them, and after, are plain values.
OPERANDS = {
    **dict.fromkeys((CALL, APPLY, EITHER, FIRST, CALLABLE, INDEX), slice(1, None)),
    **dict.fromkeys((MEMBER, KEYWORD, QUALIFIED, SUPER, DEREF, ARROW, ADDRESS, ELEMENT), slice(1, 2)),
    **dict.fromkeys((ITEM, STATIC, EXPECTED, ITSELF), slice(1, 2)),
    BINARY: slice(2, None),
}


@constants
class Mode:
    VALUE = 0
    TYPE = 1  # Types and namespaces hide values of the same name.
    CALLED = 2  # Macros with parameters apply.
    MACRO = 3  # Only macros apply.
    LOOSE = 4  # In a macro's body, where names get their meaning wherever it is expanded.
    # Where methods have names of their own:
    METHOD = 5
    FIELD = 6


@constants
class Form:
    VALUE = 0  # A temporary, or a parameter passed by value.
    REFERENCE = 1
    MOVED = 2
    STATIC = 3  # The class or namespace itself, not an instance.
