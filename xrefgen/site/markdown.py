"""The section as Markdown files, for any site builder. The folder may hold hand-written pages too."""

import os
import shutil
from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path

from xrefgen.assets.files import STYLES
from xrefgen.cache.store import Ref, Store
from xrefgen.errors import XrefgenError
from xrefgen.hashing import checksum
from xrefgen.pages.addresses import way_up
from xrefgen.pages.book import Book
from xrefgen.progress import Progress
from xrefgen.site import layouts
from xrefgen.site.layouts.writing import write_scripts
from xrefgen.site.outputs import read_marker, write_files, write_marker
from xrefgen.site.section import SCRIPTS, SEARCH_PAGE, Section
from xrefgen.sources import OUTPUT_MARKER
from xrefgen.sources.text import read_bytes

HOME = "index.md"
_SEARCH_FILE = (
    "search.md",
    f"---\ntitle: Search\nhide: [navigation, toc]\nsearch:\n  exclude: true\n---\n\n{SEARCH_PAGE.body}",
)


def check_markdown_folder(output: Path) -> None:
    marker = read_marker(output)
    if (marker and marker.kind != "markdown") or (not marker and (output / OUTPUT_MARKER).exists()):
        raise XrefgenError(f"{output} has an {OUTPUT_MARKER} that is not of Markdown output: choose another folder")


def markdown_pages(section: Section, book: Book) -> Iterator[tuple[str, str]]:
    """The path below the prefix, and the text, of each page."""
    for script in book.scripts(markdown=True):
        yield from layouts.markdown_files(book.index.store, script, section.site.directory_urls)
    yield _SEARCH_FILE


def write_markdown(section: Section, draft: Path) -> dict[str, int]:
    """Returns the checksum of each file."""
    folder, form = draft / section.options.prefix, (section.site.directory_urls, section.provenance)

    def write_pages(book: Book) -> dict[str, int]:
        return write_scripts(book.cache, folder, partial(_standalone_files, *form), book.scripts(markdown=True))

    section.expect_writing()
    write_files(folder, [_standalone(*form, *_SEARCH_FILE)])
    write_files(draft, {HOME: f"# Home\n\n[Browse the source code]({section.options.prefix}/{HOME})\n".encode()})
    section.write_support(draft)
    section.write_inventory(draft)
    others = {path: checksum(read_bytes(f"{draft}/{path}")) for path in _files(draft, ".")}
    return others | {f"{section.options.prefix}/{path}": known for path, known in section.read(write_pages).items()}


def _standalone_files(directory_urls: bool, provenance: str, store: Store, script: Ref) -> Iterator[tuple[str, bytes]]:
    for file in layouts.markdown_files(store, script, directory_urls):
        yield _standalone(directory_urls, provenance, *file)


def _standalone(directory_urls: bool, provenance: str, path: str, text: str) -> tuple[str, bytes]:
    """The builder knows nothing of our assets, so each page loads them itself."""
    # In raw HTML, MkDocs reads a link from the page's URL and Zensical from its file. For an index, both agree.
    if directory_urls and path != HOME:
        path = f"{path.removesuffix('.md')}/{HOME}"
    up = way_up(path)
    scripts = "".join(f'<script src="{up}{script}"></script>' for script in SCRIPTS)
    return path, f'{text}\n<div><link rel="stylesheet" href="{up}{STYLES}">{scripts}{provenance}</div>\n'.encode()


def keep_hand_written(
    draft: Path, checksums: dict[str, int], output: Path, prefix: str, progress: Progress
) -> set[str]:
    """Readies the draft to replace the returned entries of the output.

    A file is ours only while it holds what we wrote. Every other file stays, in place of a generated one too.
    """
    old = read_marker(output)
    written = old.checksums if old else {}
    if (output / "README.md").exists():  # Builders take it for the home page.
        (draft / HOME).unlink()
        del checksums[HOME]
    entries = {prefix, *(old.entries if old else ()), *(path for path in checksums if "/" not in path)}
    entries -= {entry for entry in entries for parent in Path(entry).parents if parent.as_posix() in entries}
    for path in (path for entry in sorted(entries) for path in _files(output, entry)):
        file = f"{output}/{path}"
        if os.path.islink(file) or checksum(read_bytes(file)) not in (written.get(path, -1), checksums.get(path, -1)):
            if checksums.pop(path, None) is not None and path != HOME:
                progress.warn(f"{file} is hand-written or edited, so it stays in place of the generated file")
            if (draft / path).is_dir():
                raise XrefgenError(f"{file} stands where xrefgen needs a folder: move it, or choose another prefix")
            (draft / path).unlink(missing_ok=True)
            if "/" in path:
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file, draft / path, follow_symlinks=False)
            entries.discard(path)
    write_marker(draft, "markdown", {prefix} | (entries & checksums.keys()), checksums)
    return {OUTPUT_MARKER, *entries}


def _files(top: Path, entry: str) -> Iterator[str]:
    """The entry, or every file below it, by its path from `top`. A link counts as a file."""
    if (top / entry).is_dir() and not (top / entry).is_symlink():
        yield from _files_below(str(top / entry), f"{entry}/".removeprefix("./"))
    elif os.path.lexists(top / entry):
        yield entry


def _files_below(folder: str, prefix: str) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if entry.is_dir(follow_symlinks=False):
            yield from _files_below(entry.path, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name
