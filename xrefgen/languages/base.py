"""What a language gives the index: a front end that reads its syntax, and the rules by which its names are found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from xrefgen.languages.phases import Phases
from xrefgen.model import Facts

# Entries that `FrontEnd.survey` found anywhere in the tree: distinct values by name, in path order.
Survey = Mapping[str, Sequence[str]]
ROOT_NAME = "/"  # The survey's entry for the name of the source root, where `FrontEnd.root_package` asks for it.


class ModuleFinder:
    """Says which files an import or include means. Paths are relative to the source root."""

    def __init__(self, paths: Sequence[str], survey: Survey) -> None:
        self.paths = frozenset(paths)
        self.survey = survey

    def find(self, importer: str, spec: str) -> tuple[str, ...]:
        """Nothing when it is outside the tree, several when it is ambiguous, and `folder/` for a fileless package."""
        return ()

    def child(self, module: str, name: str) -> tuple[str, ...]:
        """The submodule that `module.name` means when the module declares no such name."""
        return ()


@dataclass(frozen=True)
class Rules:
    """How the resolver treats one family of languages, whose files can refer to each other."""

    family: str
    separator: str = "."
    finder: type[ModuleFinder] = ModuleFinder
    prelude: str = ""  # The path of a source file that describes the standard library's types.
    textual_includes: bool = False  # A file sees what it includes, directly or not, and macros apply.
    dynamic_members: bool = False  # An object may have members that its class does not declare.
    methods_are_virtual: bool = False
    inherited_overloads: bool = False  # A method does not hide the overloads of its bases.
    argument_lookup: bool = False  # A call also searches the namespaces of its arguments' types.
    implicit_conversions: bool = False  # Constructors and conversion operators convert arguments.
    constructor: str = ""  # The method that takes a class's arguments, where it has a fixed name.
    call_operator: str = ""
    index_operator: str = ""
    deref_operator: str = ""
    arrow_operator: str = ""
    operators: tuple[str, ...] = ()  # The methods behind binary operators.
    iteration: tuple[str, ...] = ()  # The methods that lead from a container to its element.
    null: str = ""  # The type of the null value, which says nothing of a variable's type.
    # Primitives that convert to each other, each with the one that it is promoted to.
    numbers: Mapping[str, str] = field(default_factory=dict)
    integer: str = "int"  # The type of a whole number's literal.
    text: str = ""  # The type that adding anything to gives the same type.
    shifts: tuple[str, ...] = ()  # Operators whose result has the left operand's type.
    tuples: tuple[str, ...] = ()  # Prelude classes whose type arguments are their parts.
    self_type: str = ""  # The builtin that stands for the receiver's type in a method's result.
    unwrap_method: str = ""  # Gives what a member access goes on to when the receiver has no such member.
    top: str = ""  # The class that all others derive from.
    structural: bool = False  # A type implements every interface whose methods it has.
    extensions: bool = False  # Blocks named `+Class` add members and bases to a class.
    # The cost of a conversion between two types as `conversions` describes them. None leaves it to the class hierarchy.
    conversion: Callable[[str, str], float | None] = lambda given, wanted: None

    def implicit_members(self) -> tuple[str, ...]:
        """Members that code uses without spelling their names."""
        operators = self.call_operator, self.index_operator, self.deref_operator, self.arrow_operator
        return self.constructor, self.unwrap_method, *operators, *self.iteration, *self.operators


@dataclass(frozen=True)
class Source:
    path: str
    text: bytes  # UTF-8, with `\n` line ends.
    place: str = ""  # What `FrontEnd.places` said of it.
    survey: Survey = field(default_factory=dict)


@dataclass(frozen=True)
class FrontEnd:
    rules: Rules
    # Never raises on bad code; raises LimitError past a limit.
    parse: Callable[[Source], Facts]
    # The language's name in the export, given the path and text.
    language: Callable[[str, bytes], str]
    # What this file tells the parsing of others, such as its macros. A change reparses the files that spell the name.
    survey: Callable[[str, bytes], dict[str, list[str]]] | None = None
    # What each file's position in the tree means for its parse, such as its module name.
    places: Callable[[Sequence[str], Survey], dict[str, str]] | None = None
    # Files beside the sources that are surveyed too, whether or not they are published.
    manifests: tuple[str, ...] = ()
    root_package: str = ""  # A file that, standing in the source root, makes the root's name part of module names.
    libraries: tuple[str, ...] = ()  # The packages whose versions shape the result, such as the grammar.
    is_surveyed: Callable[[str], bool] = lambda path: True  # Whether `survey` wants the file.
    parse_in_phases: Callable[[Source], Phases[Facts]] | None = None  # A faster `parse` for many small files.
