"""The outline beside each part of a source file."""

from itertools import pairwise

import numpy as np

from xrefgen.model import KIND_NAMES, Flag, Kind, Table
from xrefgen.pages.addresses import part_address, way_up
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import edges_of, member_table, objects, spread
from xrefgen.pages.labels import short_names
from xrefgen.pages.markup import escape_all
from xrefgen.pages.pool import Pool, pieces_between
from xrefgen.pages.sheaf import Sheaf
from xrefgen.pages.shorthand import ENTRY, LINK_END

_IS_OUTLINED = ~member_table({Kind.ENUMERATOR, Kind.MODULE, Kind.TYPE_PARAMETER})


def file_outlines(sheaf: Sheaf) -> list[list[str]]:
    """For each part of each file, the symbols that stand in it, or that are still open where it starts."""
    pool, atlas, symbols = Pool(), atlas_of(sheaf.index), sheaf.symbols
    numbers = (_IS_OUTLINED.take(symbols["kind"]) & (symbols["flags"] & Flag.LOCAL == 0)).nonzero()[0]
    numbers = numbers[np.lexsort((-symbols["end"][numbers], symbols["offset"][numbers]))]
    symbols, files = symbols.take(numbers), sheaf.file_of_symbol[numbers]
    lines = symbols["line"].astype(np.intp)
    last_lines = np.maximum(sheaf.lines.of(symbols["end"] - 1) + 1 - sheaf.first_lines[files], lines)

    sizes = atlas.part_lines[sheaf.numbers]
    counts = [-(-max(file.lines, 1) // size) for file, size in zip(sheaf.files, sizes.tolist(), strict=True)]
    first_parts = edges_of(counts)
    parts, last_parts = (
        np.minimum((each - 1) // sizes[files] + first_parts[files], first_parts[files + 1] - 1)
        for each in (lines, last_lines)
    )
    anchors = [
        f'"><a href="{way_up(address) + part_address(address, part + 1) if count > 1 else ""}#L'
        for address, count in zip(map(atlas.sources.__getitem__, sheaf.numbers), counts, strict=True)
        for part in range(count)
    ]
    depths, in_owner = _nesting(symbols)
    names = sheaf.symbol_names.take(numbers)
    names[~in_owner] = objects(short_names(sheaf, numbers[~in_owner]))
    items = pool.join(
        pool.each([f'{ENTRY}{kind}" data-depth="' for kind in KIND_NAMES]).take(symbols["kind"]),
        *(pool.decimals(depths), '" data-end="', pool.decimals(last_lines)),
        *(pool.each(anchors).take(parts), pool.decimals(lines), '">'),
        *(pool.each(escape_all(names.tolist())), f"{LINK_END}</li>"),
    )
    listed, parts = spread(parts, last_parts + 1 - parts)
    order = parts.argsort(kind="stable")
    edges = pool.chain(items[listed[order]])[parts[order].searchsorted(np.arange(first_parts[-1] + 1))]
    outlines = [
        html and f'<nav class="xr-outline" aria-label="Outline"><ul>\n{html}</ul></nav>\n'
        for html in pool.strings(pieces_between(edges[:-1], edges[1:]))
    ]
    return [outlines[first:last] for first, last in pairwise(first_parts.tolist())]


def _nesting(symbols: Table) -> tuple[Table, Table]:
    """How many of these symbols each stands in, and whether the nearest of them is its owner."""
    starts, ends = symbols["start"].tolist(), symbols["end"].tolist()
    depths, parents, around = [], [], [-1]
    for number, start in enumerate(starts):
        while (parent := around[-1]) >= 0 and not starts[parent] < start < ends[parent]:
            around.pop()
        depths.append(len(around) - 1)
        parents.append(parent)
        around.append(number)
    nested = np.array(depths, np.intp)
    return nested, (nested > 0) & (symbols["key"].take(parents) == symbols["owner"])
