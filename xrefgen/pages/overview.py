"""The pages about the whole tree: the overview, and the front of the symbol index."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from xrefgen.index.reader import Index
from xrefgen.model import KIND_NAMES, Table
from xrefgen.pages.addresses import OVERVIEW, ROOT_FOLDER, SYMBOL_INDEX, list_address, symbol_address
from xrefgen.pages.context import Context
from xrefgen.pages.folders import Folders
from xrefgen.pages.lists import TOP_LEVEL, UNREFERENCED, list_members, plural_title
from xrefgen.pages.markup import about, counted, crumbs, escape, link, table
from xrefgen.pages.page import Page
from xrefgen.pages.source import RESOLVERS, language_title
from xrefgen.pages.usage import IS_CONTAINER, Usage

_MOST_USED = 25
_LARGEST_NAMESPACES = 100
_OPEN_ROWS = 20  # A longer table starts folded.


class Totals(NamedTuple):
    files: int
    lines: int
    symbols: int
    references: int


def count_totals(index: Index, usage: Usage) -> Totals:
    paged = ~usage.symbols["local"]
    lines = sum(file.lines for file in index.files)
    return Totals(len(index.files), lines, int(paged.sum()), int(usage.symbols["count"][paged].sum()))


def tree_pages(context: Context) -> Iterator[Page]:
    folders = Folders(context)
    sizes = {name: len(members) for name, members in list_members(context.usage)}
    yield _overview(context, folders, sizes)
    yield _symbol_index(context, sizes)
    yield from folders.pages()


def _overview(context: Context, folders: Folders, sizes: dict[str, int]) -> Page:
    index, usage = context.index, context.usage
    figures = zip(count_totals(index, usage), ("file", "line", "symbol", "reference"), strict=True)
    totals = "".join(f"<li><b>{count:,}</b> {counted(count, noun).split()[1]}</li>" for count, noun in figures)
    slots = {
        "totals": f'<ul class="xr-totals">{totals}</ul>',
        "browse": about(f"Browse {link(ROOT_FOLDER, 'files')} or {link(SYMBOL_INDEX, 'symbols')}"),
        "files": folders.listing("", ""),
        "coverage": _coverage(index),
    }
    if folders.dependencies:
        # Where one folder holds nearly all the code, its parts say more than the root's do.
        top = max(sorted(folders.dependencies), key=lambda folder: _prominence(folders, folder))
        within = f"<p>Within {link(folders.atlas.paths.folder_address(top), f'{top}/')}</p>\n" if top else ""
        slots["dependencies"] = within + folders.dependency_table(top, "")
    counts = np.where(usage.symbols["local"] | IS_CONTAINER[usage.symbols["kind"]], 0, usage.symbols["count"])
    if counts.any():
        slots["most_used"] = _ranking(context, counts, _MOST_USED, "References")
    if UNREFERENCED in sizes:
        listed = link(list_address(UNREFERENCED), counted(sizes[UNREFERENCED], "symbol"))
        slots["unreferenced"] = f"<p>{listed} with no definite or possible use in this tree.</p>"
    problems = [(link(folders.atlas.sources[n], f.path), f.problem) for n, f in enumerate(index.files) if f.problem]
    skipped = [(escape(file.path), file.reason) for file in index.skipped]
    slots |= {slot: _reasons(rows) for slot, rows in (("problems", problems), ("skipped", skipped)) if rows}
    return context.templates.fill("overview", OVERVIEW, "Overview", slots)


def _prominence(folders: Folders, folder: str) -> tuple[bool, int]:
    """The highest folder with more than a pair of related parts, or failing that, the highest."""
    parts = {part for pair in folders.dependencies[folder] for part in pair}
    return len(parts) > 2, -folder.count("/") - bool(folder)


def _coverage(index: Index) -> str:
    files: Counter[tuple[str, str]] = Counter()
    lines: Counter[tuple[str, str]] = Counter()
    for file in index.files:
        files[file.language, file.resolver] += 1
        lines[file.language, file.resolver] += file.lines
    rows = (
        f"<tr><td>{escape(language_title(language))}</td><td>{RESOLVERS[resolver]}</td>"
        f"<td>{files[language, resolver]:,}</td><td>{count:,}</td></tr>"
        for (language, resolver), count in lines.most_common()
    )
    return table("xr-coverage", ["Language", "Links", "Files", "Lines"], rows)


def _reasons(files: list[tuple[str, str]]) -> str:
    rows = table("xr-reasons", ["File", "Reason"], (f"<tr><td>{f}</td><td>{escape(why)}</td></tr>" for f, why in files))
    if len(files) <= _OPEN_ROWS:
        return rows
    return f"<details><summary>{counted(len(files), 'file')}</summary>{rows}</details>"


def _ranking(context: Context, counts: Table, most: int, heading: str) -> str:
    """The symbols with the highest counts."""
    rows, symbols_of = [], cache(context.index.symbol_columns)
    for top in (-counts.astype(np.int64)).argsort(kind="stable")[:most].tolist():
        if counts[top]:
            site = context.usage.symbols[top]
            symbols, number = symbols_of(int(site["file"])), site["number"]
            name = link(symbol_address(symbols.names[number], int(site["key"])), symbols.qualified_names[number])
            rows.append(f"<tr><td>{name}</td><td>{KIND_NAMES[site['kind']]}</td><td>{counts[top]:,}</td></tr>")
    return table("xr-ranking", ["Symbol", "Kind", heading], rows)


def _symbol_index(context: Context, sizes: dict[str, int]) -> Page:
    usage = context.usage
    total = count_totals(context.index, usage).symbols
    slots = {"crumbs": crumbs(""), "about": about(counted(total, "symbol"))}
    rows = [
        f"<tr><td>{link(list_address(name), plural_title(name))}</td><td>{size:,}</td></tr>"
        for name, size in sizes.items()
        if name in KIND_NAMES
    ]
    if rows:
        slots["kinds"] = table("xr-kinds", ["Kind", "Symbols"], rows)
    owners = usage.find(usage.symbols["owner"][~usage.symbols["local"]])
    members = np.bincount(owners[owners >= 0], minlength=len(usage.keys)) * IS_CONTAINER[usage.symbols["kind"]]
    if members.any():
        notes = []
        if np.count_nonzero(members) > _LARGEST_NAMESPACES:
            notes.append(f"These are the {_LARGEST_NAMESPACES} largest; the lists by kind have them all.")
        if TOP_LEVEL in sizes:
            notes.append(f"Outside any: {link(list_address(TOP_LEVEL), counted(sizes[TOP_LEVEL], 'symbol'))}.")
        note = f"<p>{' '.join(notes)}</p>\n" if notes else ""
        slots["namespaces"] = note + _ranking(context, members, _LARGEST_NAMESPACES, "Members")
    return context.templates.fill("symbols", SYMBOL_INDEX, "Symbols", slots)
