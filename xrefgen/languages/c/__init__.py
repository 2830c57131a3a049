"""The front end for C and C++. It sees every arm of an `#if`, and expands only the macros that it must."""

from pathlib import Path

from xrefgen.languages.base import FrontEnd, Rules, Source
from xrefgen.languages.c.conversions import NUMBERS, conversion_cost
from xrefgen.languages.c.dialects import RESERVED, dialect_of, is_header, likely_dialects
from xrefgen.languages.c.expressions import ARITHMETIC
from xrefgen.languages.c.files import FileBinder
from xrefgen.languages.c.includes import IncludeFinder
from xrefgen.languages.c.lexical import lex
from xrefgen.languages.c.macros import survey_file
from xrefgen.languages.c.prepass import Prepass
from xrefgen.languages.phases import Phases, in_step
from xrefgen.languages.words import Words
from xrefgen.model import Facts


def parse_in_phases(source: Source) -> Phases[Facts]:
    lexed = lex(source.text)
    dialect = dialect_of(source.path, source.place, lexed.code)
    yield
    words = Words(source.text, lexed.spans, RESERVED[dialect])
    yield
    prepass = Prepass(source, lexed, words, dialect)
    yield
    prepass.edit_macros(lexed.directives)
    yield
    binder = FileBinder(prepass, dialect)
    yield from binder.bind_file(lexed.directives)
    facts = binder.facts()
    facts.consulted, facts.language = sorted(prepass.macros.consulted().difference(facts.names)), dialect
    return facts


RULES = Rules(
    family="c",
    separator="::",
    finder=IncludeFinder,
    prelude=str(Path(__file__).with_name("prelude.hpp")),
    textual_includes=True,
    argument_lookup=True,
    implicit_conversions=True,
    call_operator="operator()",
    index_operator="operator[]",
    deref_operator="operator*",
    arrow_operator="operator->",
    operators=ARITHMETIC,
    iteration=("begin", "operator*"),
    null="nullptr",
    numbers=NUMBERS,
    tuples=("pair", "tuple"),
    conversion=conversion_cost,
)
FRONT_END = FrontEnd(
    RULES,
    lambda source: in_step([parse_in_phases(source)])[0],
    lambda path, text: dialect_of(path, "", b""),
    survey_file,
    likely_dialects,
    libraries=("tree-sitter", "tree-sitter-c", "tree-sitter-cpp"),
    is_surveyed=is_header,
    parse_in_phases=parse_in_phases,
)
