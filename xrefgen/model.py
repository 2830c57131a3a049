"""What every front end says of a file, in the terms that the resolver reads. No I/O.

Kinds, roles and flags are plain integers, not enums: they fill numpy columns and are compared in the hottest loops.
"""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from xrefgen.constants import constants

Table = NDArray[Any]
Expression = tuple[Any, ...]


@constants
class Kind:
    NAMESPACE = 0
    MODULE = 1
    CLASS = 2
    STRUCT = 3
    UNION = 4
    INTERFACE = 5
    TRAIT = 6
    ENUM = 7
    ALIAS = 8
    TYPE_PARAMETER = 9
    FUNCTION = 10
    METHOD = 11
    CONSTRUCTOR = 12
    DESTRUCTOR = 13
    MACRO = 14
    PROPERTY = 15
    FIELD = 16
    VARIABLE = 17
    CONSTANT = 18
    ENUMERATOR = 19
    PARAMETER = 20
    LABEL = 21
    IMPORT = 22  # Stands for whatever its `type` finds. Named `*`, for every member of that.
    MACRO_PARAMETER = 23
    EXTENSION = 24  # A block, named `+Class`, that adds members and bases to the class that is its `type`.


KIND_NAMES = [name.lower().replace("_", " ") for name in vars(Kind) if name.isupper()]
CONTAINERS = frozenset({Kind.NAMESPACE, Kind.MODULE})
CLASSES = frozenset({Kind.CLASS, Kind.STRUCT, Kind.UNION, Kind.INTERFACE, Kind.TRAIT, Kind.ENUM})
TYPES = CLASSES | {Kind.ALIAS, Kind.TYPE_PARAMETER}
FUNCTIONS = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.DESTRUCTOR})

# The name of every conversion operator, whose `type` says to what.
CONVERTER = "operator type"


@constants
class Role:
    READ = 0
    DEFINITION = 1
    DECLARATION = 2
    CALL = 3
    WRITE = 4
    ADDRESS = 5
    TYPE = 6
    INHERIT = 7
    IMPORT = 8
    OTHER = 9


ROLE_NAMES = [name.lower() for name in vars(Role) if name.isupper()]
# A front end's role for the type in `T x;`. Linking makes it a call where that is a class of the tree.
CONSTRUCTS = 10


@constants
class Flag:
    DEFINITION = 1 << 0
    LOCAL = 1 << 1  # Has no page; its uses stand on the name page.
    PRIVATE = 1 << 2  # Its id carries the path, and other files see it only by including this one.
    STATIC = 1 << 3
    CONST = 1 << 4  # A method that can be called on a constant receiver.
    VIRTUAL = 1 << 5
    VARIADIC = 1 << 6
    TRANSPARENT = 1 << 7  # Its members are also found in its parent, and are named as the parent's.
    INFERRED = 1 << 8  # `type` is a value that was assigned or returned, not a written type.
    BY_KEYWORD = 1 << 9  # A parameter that callers in other files can name.
    MEMBER = 1 << 10  # Declared in a class: a candidate for `x.name` when the type of x is unknown.
    UNNAMED = 1 << 11  # Lookup by name never finds it.
    PARAMETERISED = 1 << 12  # A macro that applies only where it is called.
    ASSIGNED = 1 << 13  # Declared by assignment, so it is the inherited member of that name where there is one.
    OVERLOADABLE = 1 << 14  # Told apart from others of its name by its parameters.
    SPECIALISED = 1 << 15  # One case of a template; `pattern` says which.
    EXPLICIT = 1 << 16  # A constructor or conversion that is never applied implicitly.
    OUTSIDE = 1 << 17  # From a prelude or an unknown library: it has a type but no place in the tree.
    OPAQUE = 1 << 18  # Outside, and known by name alone.
    DELETED = 1 << 19  # A function that a correct program never calls.
    FALLBACK = 1 << 20  # A macro that is defined only where no other of its name is.
    FOREIGN = 1 << 21  # A class that the tree announces and never defines, so it is probably a library's.
    HANDLE = 1 << 22  # A class that is announced under a name of the tree's own, and may never be defined.
    TABULATED = 1 << 23  # It has an `origin`.


class Declaration(Struct, array_like=True, omit_defaults=True, gc=False):
    """One place that declares a name. Expressions are numbers, as `ops` describes."""

    name: str
    kind: int
    flags: int
    parent: int  # The enclosing declaration, or -1.
    start: int  # The byte extent of the whole declaration.
    end: int = 0
    type: int = 0  # Of a variable; a function's result; what an alias or import stands for; a type parameter's bound.
    default: int = 0  # A type parameter's default.
    head_end: int = 0  # Where the signature stops and the body starts.
    qualifier: int = 0  # The owner, when this stands outside it: `A::B` in `void A::B::f() {}`.
    within: str = ""  # How that owner is spelled, or a module's package.
    overload: str = ""  # What tells it from others of its name, such as normalised parameter types.
    parameters: tuple[int, ...] = ()
    required: int = 0  # How many parameters have no default.
    generics: tuple[int, ...] = ()
    bases: tuple[int, ...] = ()
    pattern: tuple[int, ...] = ()
    origin: str = ""  # `FILE-NAME:OFFSET` in the X-macro table that spells this name, when this file does not.


class Scope(Struct, array_like=True, gc=False):
    """Where a name is looked up: in `names`, among the members of `owner`, in `using`, then in `parent`."""

    parent: int
    owner: int = 0
    using: int = 0
    constant: bool = False  # `this` is constant here.
    names: dict[str, int] | None = None  # Expressions by name, where a local is visible before its declaration.


@constants
class Token:
    """Classes of highlighted text; `TOKEN_CLASSES` has Pygments' name for each."""

    PLAIN = 0
    COMMENT = 1
    STRING = 2
    NUMBER = 3
    KEYWORD = 4
    TYPE = 5
    CONSTANT = 6
    DIRECTIVE = 7
    DOC = 8


TOKEN_CLASSES = ["", "c", "s", "m", "k", "kt", "kc", "cp", "sd"]


@constants
class Link:
    """How far an occurrence was resolved, and so what its target is."""

    OUTSIDE = 0  # No target.
    SYMBOL = 1  # A symbol's key.
    LOCAL = 2  # The row of the occurrence that declares it, in the same file.
    POSSIBLE = 3  # The key of a set of candidates.
    SPELLING = 4  # No target: the file's language is highlighted but not parsed.


SPAN = np.dtype([("start", "u4"), ("end", "u4"), ("token", "u1")])
# `use` is an expression; `scope` is the enclosing declaration, or -1; `name` indexes the file's names.
WORD = np.dtype([("start", "u4"), ("end", "u4"), ("name", "i4"), ("use", "i4"), ("scope", "i4"), ("role", "u1")])


class Import(Struct, array_like=True, gc=False):
    """A file or module that this file asks for. Its extent, where it has one, links to that file."""

    spec: str
    start: int = 0
    end: int = 0
    scope: int = 0  # Where the included text lands.


class Facts(Struct):
    """A front end's whole answer for one file."""

    spans: Table
    words: Table
    names: list[str]
    declarations: list[Declaration] = []
    scopes: list[Scope] = []
    expressions: list[Expression] = []
    imports: list[Import] = []
    docs: dict[int, str] = {}  # By declaration, where the doc is not the comment beside it.
    consulted: list[str] = []  # Survey entries that shaped the parse though the file does not spell their names.
    problem: str = ""
    language: str = ""  # Where it takes the parse to tell.
