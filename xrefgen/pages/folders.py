"""The pages of folders: what each holds, and which of its parts depend on which."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from xrefgen.pages.addresses import way_up
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.context import Context
from xrefgen.pages.markup import about, counted, crumbs, link, table
from xrefgen.pages.page import Page


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


def _ancestry(folder: str) -> list[str]:
    """From the root down to the folder itself."""
    names = folder.split("/") if folder else []
    return ["/".join(names[:depth]) for depth in range(len(names) + 1)]


class Folders:
    def __init__(self, context: Context) -> None:
        self.context, self.index = context, context.index
        self.atlas = atlas_of(self.index)
        self.all = self.atlas.folders
        self.children: dict[str, list[str]] = defaultdict(list)
        self.files: dict[str, list[int]] = defaultdict(list)
        self.file_totals: Counter[str] = Counter()
        self.line_totals: Counter[str] = Counter()
        for number, file in enumerate(self.index.files):
            self.files[_parent(file.path)].append(number)
        for folder in reversed(self.all):
            self.file_totals[folder] += len(self.files[folder])
            self.line_totals[folder] += sum(self.index.files[number].lines for number in self.files[folder])
            if folder:
                self.children[_parent(folder)].append(folder)
                self.file_totals[_parent(folder)] += self.file_totals[folder]
                self.line_totals[_parent(folder)] += self.line_totals[folder]

    def pages(self) -> Iterator[Page]:
        return map(self.page, self.all)

    def page(self, folder: str) -> Page:
        address = self.atlas.paths.folder_address(folder)
        up = way_up(address)
        slots = {
            "crumbs": self.atlas.crumbs(folder, up) if folder else crumbs(up),
            "title": self.context.templates.code(f"{folder.rpartition('/')[2]}/") if folder else "Files",
            "about": about(counted(self.file_totals[folder], "file"), counted(self.line_totals[folder], "line")),
            "files": self.listing(folder, up),
        }
        if folder in self.dependencies:
            slots["dependencies"] = self.dependency_table(folder, up)
        return self.context.templates.fill("folder", address, f"{folder}/" if folder else "Files", slots)

    def listing(self, folder: str, up: str) -> str:
        def row(kind: str, address: str, name: str, files: str, lines: int) -> str:
            return f'<tr data-kind="{kind}"><td>{link(up + address, name)}</td><td>{files}</td><td>{lines:,}</td></tr>'

        start, files, address = len(folder) + bool(folder), self.index.files, self.atlas.paths.folder_address
        rows = [
            row("folder", address(child), f"{child[start:]}/", f"{self.file_totals[child]:,}", self.line_totals[child])
            for child in sorted(self.children[folder])
        ]
        rows += [
            row("file", self.atlas.sources[n], files[n].path[start:], "", files[n].lines) for n in self.files[folder]
        ]
        return table("xr-files", ["Name", "Files", "Lines"], rows)

    @cached_property
    def dependencies(self) -> dict[str, Counter[tuple[str, str]]]:
        """By folder, the references from one of its children to another. The folder itself stands for its own files."""
        ancestries = [[*_ancestry(folder), folder] for folder in self.all]
        found: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for source, target, count in self.context.usage.dependencies.tolist():
            if source != target:
                here, there, depth = ancestries[source], ancestries[target], 1
                while here[depth] == there[depth]:
                    depth += 1
                found[here[depth - 1]][here[depth], there[depth]] += count
        return dict(found)

    def dependency_table(self, folder: str, up: str) -> str:
        def cell(child: str) -> str:
            name = f"{child.rpartition('/')[2]}/" if child != folder else "./"
            return f"<td>{link(up + self.atlas.paths.folder_address(child), name)}</td>"

        heaviest_first = sorted(self.dependencies[folder].items(), key=lambda item: (-item[1], item[0]))
        rows = (
            f'<tr>{cell(a)}{cell(b)}<td data-count="{count}">{count:,}</td></tr>' for (a, b), count in heaviest_first
        )
        return f'<div id="xr-dependencies">{table("xr-dependencies", ["Folder", "Uses", "References"], rows)}</div>'
