"""The listing that `xrefgen refs` prints."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TextIO

import numpy as np

from xrefgen.hashing import name_key
from xrefgen.index.reader import Index
from xrefgen.index.records import USE
from xrefgen.index.tables import read_rows, row_counts
from xrefgen.model import Link, Table
from xrefgen.pages.columns import locate, run_ends
from xrefgen.pages.hits import LOCAL_TAGS, group_rows, tag_names
from xrefgen.pages.labels import scope_names
from xrefgen.pages.lookup import find_symbols, split_name
from xrefgen.pages.sheaf import SHEAF_BYTES, Sheaf
from xrefgen.progress import printable
from xrefgen.workers import runs_of

_SIEVE_BITS = 16


class Tally(NamedTuple):
    rows: int
    possible: int  # Uses that may be of the symbols that a qualified name means, and are not listed.


class _Style(NamedTuple):
    path: str = "{}"
    hit: str = "{}"
    aside: str = "{}"


_COLOURS = _Style("\x1b[35m{}\x1b[0m", "\x1b[1;31m{}\x1b[0m", "\x1b[2m{}\x1b[0m")


def list_references(index: Index, name: str, path_glob: str | None, out: TextIO) -> Tally:
    """A bare name lists everything so spelled, and a qualified one the definite uses of the symbols that it means."""
    qualified = len(split_name(name)) > 1
    keys = np.array(sorted(symbol.key for symbol in find_symbols(index, name)), np.uint64)
    spellings = np.array([] if qualified else [name_key(name)], np.uint64)
    sets = index.candidates["set"][_among(index.candidates["key"], keys)] if qualified else keys[:0]
    declaring = set(index.sites["file"][_among(index.site_keys, keys)].tolist())
    files = [number for number, file in enumerate(index.files) if _matches(file.path, path_glob)]
    using, possible = _files_using(index, files, keys, spellings, sets)
    style, rows = _COLOURS if out.isatty() else _Style(), 0
    files = [number for number in files if number in using or number in declaring]
    for run in runs_of([index.files[number].links.size for number in files], SHEAF_BYTES):
        sheaf = Sheaf(index, files[run])
        hits = sheaf.hits()
        wanted = (hits["link"] == Link.SYMBOL) & _among(hits["target"], keys)
        # An alias spells another name. No one word spells `operator==`.
        if name.isidentifier():
            wanted &= hits["implicit"]
        if not qualified:
            spelled = ~hits["implicit"]
            wanted[spelled] |= (sheaf.name_keys == spellings).take(hits["name"][spelled])
        for file, listed in groupby(_rows(sheaf, hits.compress(wanted), style) if wanted.any() else (), itemgetter(0)):
            lines = [line for _, line in listed]
            out.write("\n".join([style.path.format(printable(sheaf.files[file].path)), *lines, ""]))
            rows += len(lines)
    return Tally(rows, possible)


def _among(column: Table, keys: Table) -> Table:
    """Keys are sorted and few, so their leading bits rule out most of a long column."""
    sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
    sieve[keys >> 64 - _SIEVE_BITS] = True
    found: Table = sieve.take((column >> 64 - _SIEVE_BITS).view(np.int64))
    found[found] = locate(keys, column[found]) >= 0
    return found


def _matches(path: str, pattern: str | None) -> bool:
    """A pattern may also leave out leading folders, or name a folder."""
    if pattern is None:
        return True
    pattern = pattern.removeprefix("./").strip("/")
    return any(fnmatchcase(f"/{path}", form) for form in (pattern, f"*/{pattern}", f"*/{pattern}/*"))


def _files_using(index: Index, files: list[int], keys: Table, spellings: Table, sets: Table) -> tuple[set[int], int]:
    """Those that use any of these symbols or names; and how many uses they have of these sets of candidates."""
    refs = [index.files[number].uses for number in files]
    uses, sizes = read_rows(index.store, refs, USE), row_counts(refs, USE)
    found = _among(uses["target"], keys) | _among(uses["name"], spellings)
    possible = uses.compress(uses["link"] == Link.POSSIBLE)
    owners = sizes.cumsum().searchsorted(found.nonzero()[0], "right").tolist()
    return {files[at] for at in owners}, int(possible["count"][_among(possible["target"], sets)].sum())


def _rows(sheaf: Sheaf, hits: Table, style: _Style) -> Iterator[tuple[int, str]]:
    """Each with its file."""
    text, rows = sheaf.lines.text, group_rows(sheaf, hits, np.zeros(len(hits), np.bool_))
    extents = list(zip(hits["start"].tolist(), hits["end"].tolist(), strict=True))
    columns = (
        rows.files,
        rows.lines,
        rows.first_hits,
        run_ends(rows.first_hits, len(hits)),
        rows.tags,
        scope_names(sheaf, rows.scopes),
    )
    for file, line, first, last, tags, around, start, end, cut_before, cut_after in zip(
        *(column.tolist() for column in (*columns, *rows.windows)), strict=True
    ):
        shown = "…" * cut_before
        for hit_start, hit_end in extents[first:last]:
            if start <= hit_start < hit_end <= end:
                shown += printable(text[start:hit_start].decode())
                shown += style.hit.format(printable(text[hit_start:hit_end].decode()))
                start = hit_end
        shown += printable(text[start:end].decode()) + "…" * cut_after
        asides = [f"in {printable(around)}"] if around else []
        asides += [tag for tag in tag_names(tags) if tag in LOCAL_TAGS]
        yield file, "  ".join(["", str(line), shown, *map(style.aside.format, asides)])
