"""The table of languages. Front ends load on first use, so a tree pays only for the grammars that it needs."""

from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points, version
from pathlib import Path
from posixpath import splitext

from xrefgen.cache.version import code_stamp
from xrefgen.hashing import stamp
from xrefgen.languages.base import FrontEnd

ENTRY_POINT_GROUP = "xrefgen.languages"
PLAIN = "xrefgen.languages.plain:FRONT_END"

_SHARED_CODE = [f"languages/{name}.py" for name in ("base", "binder", "folding", "phases", "scoped", "words")]
_BUILT_IN = {
    "xrefgen.languages.c:FRONT_END": (
        ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .tpp .def .cu .cuh"
    ),
    "xrefgen.languages.go:FRONT_END": ".go",
    "xrefgen.languages.java:FRONT_END": ".java",
    "xrefgen.languages.rust:FRONT_END": ".rs",
    "xrefgen.languages.typescript:FRONT_END": ".ts .tsx .mts .cts .js .jsx .mjs .cjs",
    "xrefgen.languages.python:FRONT_END": ".py .pyi .pyw",
}


@cache
def _by_ending() -> dict[str, str]:
    table = {ending: target for target, endings in _BUILT_IN.items() for ending in endings.split()}
    return table | {f".{point.name.lower()}": point.value for point in entry_points(group=ENTRY_POINT_GROUP)}


def front_end_name(path: str) -> str:
    """Which front end reads this path, as `module:attribute`."""
    return _by_ending().get(splitext(path)[1].lower(), PLAIN)


@cache
def front_end(name: str) -> FrontEnd:
    loaded: FrontEnd = EntryPoint(name, name, ENTRY_POINT_GROUP).load()
    return loaded


@cache
def front_end_stamp(name: str) -> int:
    """Changes with the front end's code and libraries."""
    module = Path(import_module(name.partition(":")[0]).__file__ or "")
    code = code_stamp(str(module.parent if module.stem == "__init__" else module), *_SHARED_CODE)
    return stamp(code, [version(library) for library in front_end(name).libraries])
