"""Binds a whole file: the parsed code, and between its parts, directives and text that the parser did not see."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial

from xrefgen.languages.binder import parse_tree
from xrefgen.languages.c.directives import DirectiveBinder
from xrefgen.languages.c.folded.finding import fold_code
from xrefgen.languages.c.folded.letters import letters
from xrefgen.languages.c.folded.statements import readers
from xrefgen.languages.c.lexical import DEFINES, Directive
from xrefgen.languages.c.splice import Spliced
from xrefgen.languages.c.squeezing import Squeezed
from xrefgen.languages.c.state import NEVER
from xrefgen.languages.phases import Phases
from xrefgen.model import Flag, Kind, Role, Table

_DECLARES = (Role.DEFINITION, Role.DECLARATION)


class FileBinder(DirectiveBinder):
    def __init__(self, squeezed: Squeezed, dialect: str) -> None:
        self.squeezed, self.dialect = squeezed, dialect
        self.spliced = spliced = Spliced(squeezed)
        super().__init__(squeezed, dialect, spliced.code, spliced.place(squeezed.starts))
        self.made = self.add_words([text for _, text, _, _ in spliced.made])
        for (place, _, _, _), word in zip(spliced.made, self.made, strict=True):
            self.word_at[place] = word

    def bind_file(self, directives: list[Directive]) -> Phases[None]:
        self._schedule(directives)
        sketch = self.sketch(self.code, letters(self.dialect))
        self.token_words, self.token_places = sketch.words.data, sketch.places.data
        defines = self._places([directive.start for directive in directives if directive.name in DEFINES])
        yield
        folded, self.folds = fold_code(sketch, self.code, defines, readers(is_cpp=self.is_cpp))
        yield
        root = parse_tree(self.grammar, folded)
        yield
        self.visit(root)
        self.catch_up(NEVER - 1)
        self._claim_made_words()
        self._move_extents_to_file()

    def _places(self, offsets: Sequence[int]) -> Table:
        """From the file to the parser's text."""
        return self.spliced.place(self.squeezed.offsets.searchsorted(offsets), before=True)

    def _schedule(self, directives: list[Directive]) -> None:
        events: list[tuple[int, Callable[[], None]]] = [(each.start, partial(self.obey, each)) for each in directives]
        for start, end, sure in self.squeezed.unparsed:
            events.append((start, partial(self.link_words, start, end, sure=sure)))
        events.sort(key=lambda event: -event[0])
        self.events = [event for _, event in events]
        self.event_places = [NEVER, *self._places([offset for offset, _ in events]).tolist()]
        self.next_event = self.event_places[-1]

    def _move_extents_to_file(self) -> None:
        placed = [each for each in self.declarations if not each.flags & Flag.LOCAL and each.kind != Kind.MACRO]
        starts = self.spliced.written_at([each.start for each in placed], ends=False)
        ends = self.spliced.written_at([each.end for each in placed], ends=True)
        head_ends = self.spliced.written_at([each.head_end or each.end for each in placed], ends=True)
        for declaration, start, end, head_end in zip(placed, starts, ends, head_ends, strict=True):
            declaration.start, declaration.end, declaration.head_end = start, end, head_end

    def _claim_made_words(self) -> None:
        """A macro's argument means what its first copy in the expansion does, or what any copy declares."""
        copies: dict[int, list[int]] = {}
        for made, (_, text, offset, table) in zip(self.made, self.spliced.made, strict=True):
            if table and self.roles[made] in _DECLARES and self.uses[made] < 0 <= offset:
                declaration = self.declarations[~self.uses[made]]
                declaration.origin = f"{table}:{offset}"
                declaration.flags |= Flag.TABULATED
            elif offset >= 0 and not table and self.uses[made] and text not in self.words.reserved:
                copies.setdefault(offset, []).append(made)
        for offset, made_words in copies.items():
            word = bisect_left(self.words.starts.data, offset)
            declaring = [made for made in made_words if self.roles[made] in _DECLARES]
            in_body = not self.squeezed.is_parsed[word]
            if word < self.words.count and (not in_body or (len(made_words) == 1 and declaring)):
                made = (declaring or made_words)[0]
                self.uses[word], self.roles[word] = self.uses[made], self.roles[made]
