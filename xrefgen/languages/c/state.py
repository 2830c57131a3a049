"""What the binder knows at each point of a C or C++ file."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct

from xrefgen.languages.c.dialects import CPP, grammar, is_header
from xrefgen.languages.c.squeezing import Squeezed
from xrefgen.languages.scoped import ScopedBinder
from xrefgen.model import Table

NEVER = 1 << 62


class Body(Struct, gc=False):
    result: int = 0  # The written type of what it returns.
    returned: int = 0
    labels: dict[str, int] = {}
    jumps: list[int] = []


class BinderState(ScopedBinder):
    # Past 30 attributes outside slots, CPython finds all of an object's attributes and methods the slow way.
    __slots__ = (
        *("source", "written", "is_cpp", "is_header", "token_words", "token_places"),
        *("namespace", "private", "c_linkage", "in_class", "in_function", "in_macro", "body", "block_start"),
        *("is_friend", "generics", "template_head", "statics", "signatures"),
        *("macros", "undefined", "arms", "guard", "events", "event_places", "next_event"),
    )
    token_words: memoryview
    token_places: memoryview

    def __init__(self, squeezed: Squeezed, dialect: str, code: bytes, starts: Table) -> None:
        super().__init__(squeezed.words, grammar(dialect), code, starts)
        self.source = squeezed.source
        self.written = squeezed.written  # The file without comments, and with empty strings.
        self.is_cpp, self.is_header = dialect == CPP, is_header(self.source.path)

        self.namespace = -1
        self.private = 0  # Flag.PRIVATE inside an unnamed namespace.
        self.c_linkage = self.in_class = self.in_function = self.in_macro = False
        self.body = Body()
        self.block_start = 0  # How many declarations there were when the block began.

        # What the next declaration takes.
        self.is_friend = False
        self.generics: tuple[int, ...] = ()
        self.template_head = b""

        self.statics: set[str] = set()
        self.signatures: dict[tuple[object, ...], bytes] = {}

        self.macros: dict[str, int] = {}  # The file's own, where they are defined.
        self.undefined: Counter[str] = Counter()  # How many macros of each name have come and gone.
        self.arms: list[int] = []  # Where the arms of the conditionals around this point start.
        self.guard: int | None = None  # The word that the directive before tested for not being defined.

        # What happens between the parsed parts, the last first, and where. The first place is NEVER.
        self.events: list[Callable[[], None]] = []
        self.event_places = [NEVER]
        self.next_event = NEVER
