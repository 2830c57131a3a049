"""The one URL policy. An address is a page's `.html` path below the prefix, and is the same in every layout.

Addresses use only ASCII letters, digits and `_.-~/`, so they need no escaping in a URL, in HTML or in a script.
"""

import re
from collections import Counter
from collections.abc import Iterable
from posixpath import dirname
from zlib import crc32

from xrefgen.hashing import text_key
from xrefgen.model import Table
from xrefgen.pages.pool import Pool

DEFAULT_PREFIX = "xref"
OVERVIEW = "index.html"
ROOT_FOLDER = "files.html"
SYMBOL_INDEX = "symbols.html"

# A browser takes a second or more over a longer page, so a longer file is split into parts.
WHOLE_FILE_LINES = 6000
PART_LINES = 2000

HASH_DIGITS = 12
NAME_HASH_DIGITS = 8

_SLUG_LENGTH = 40
# Leaves room for the prefix, and for the folder that a bundle is unzipped into, within Windows' 260 characters.
_PATH_LENGTH = 140
_LITERAL = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*(?<!\.)")
# Windows' devices, and the names that a site builder takes for a folder's own page.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|index|readme", re.IGNORECASE)
_PAGE_ENDING = re.compile(r"\.(html|md)$", re.IGNORECASE)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_WORD = re.compile(r"[^A-Za-z0-9_]+")


def slugs(names: list[str]) -> list[str]:
    """A readable hint of each name. It is never what tells two addresses apart."""
    return [
        (name if name.isascii() and name.isidentifier() else _as_words(name)).lstrip("-_")[:_SLUG_LENGTH] or "x"
        for name in names
    ]


def _as_words(name: str) -> str:
    return _NOT_WORD.sub("-", _NOT_ASCII.sub(lambda match: f"{ord(match[0]):x}", name)).rstrip("-")


def symbol_hash(key: int) -> str:
    return f"{key:016x}"[:HASH_DIGITS]


def symbol_address(name: str, key: int) -> str:
    return f"symbol/{slugs([name])[0]}-{symbol_hash(key)}.html"


def name_address(name: str) -> str:
    return f"name/{slugs([name])[0]}-{crc32(name.encode()):08x}.html"


def symbol_addresses(pool: Pool, hints: Table, keys: Table) -> Table:
    """For many at once, given the pieces of their slugs."""
    return pool.join("symbol/", hints, "-", pool.hexadecimals(keys, HASH_DIGITS), ".html")


def name_addresses(pool: Pool, hints: Table, hashes: Table) -> Table:
    """For many at once, given the pieces of their slugs and of the first digits of their keys."""
    return pool.join("name/", hints, "-", hashes, ".html")


def candidates_address(set_key: int) -> str:
    return f"name/possible-{symbol_hash(set_key)}.html"


def list_address(name: str) -> str:
    return f"list/{name.replace(' ', '-')}.html"


def continued_address(address: str, section: str, number: int) -> str:
    """Where a long section of a page goes on. Its first slice is on the page itself."""
    return address if number == 1 else f"{address.removesuffix('.html')}~{section}-{number}.html"


def part_address(address: str, part: int) -> str:
    """One part of a split source file, counting from 1."""
    return address if part == 1 else f"{address.removesuffix('.html')}~{part}.html"


def part_lines(lines: int) -> int:
    """How many lines each part of a file holds."""
    return PART_LINES if lines > WHOLE_FILE_LINES else WHOLE_FILE_LINES


def line_address(address: str, lines: int, line: int) -> str:
    """`address` is the source page of a file that has so many `lines`."""
    return f"{part_address(address, (line - 1) // part_lines(lines) + 1)}#L{line}"


def site_path(address: str, prefix: str = DEFAULT_PREFIX) -> str:
    """The address from the site's root."""
    return f"{prefix}/{address}"


def way_up(address: str) -> str:
    """The relative link from a page to the prefix."""
    return "../" * address.count("/")


def directory_form(address: str) -> str:
    """Where a builder with directory URLs serves the page."""
    return address.removesuffix(OVERVIEW) if address.rpartition("/")[2] == OVERVIEW else f"{address[:-5]}/"


class PathAddresses:
    """The addresses of a tree's files and folders. Each depends on its siblings, which may differ only by case."""

    def __init__(self, paths: Iterable[str]) -> None:
        files = set(paths)
        self.folders: set[str] = set()
        for path in files:
            while (path := dirname(path)) and path not in self.folders:
                self.folders.add(path)
        self._spellings = Counter(map(_sibling_key, files | self.folders))
        self._escaped = {"": ""}
        for folder in sorted(self.folders):
            self._escaped[folder] = self._escape(folder)

    @property
    def clashes(self) -> list[tuple[str, str]]:
        """The folders, and names in them, whose addresses depend on a sibling."""
        return sorted(key for key, count in self._spellings.items() if count > 1)

    def source_address(self, path: str) -> str:
        return f"source/{self._escape(path)}.html"

    def folder_address(self, folder: str) -> str:
        """`folder` has no final slash, and is empty for the root."""
        return f"folder/{self._escaped[folder]}.html" if folder else ROOT_FOLDER

    def _escape(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        literal = (
            _LITERAL.fullmatch(name)
            and not _RESERVED.fullmatch(name)
            and self._spellings[_sibling_key(path)] <= 1
            and not (path in self.folders and _PAGE_ENDING.search(name))
        )
        segment = name if literal else _hashed(name, path)
        escaped = f"{self._escaped[folder]}/{segment}" if folder else segment
        return escaped if len(escaped) <= _PATH_LENGTH else _hashed(name, path)


def _sibling_key(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name.lower()


def _hashed(name: str, path: str) -> str:
    return f"{slugs([name])[0]}~{symbol_hash(text_key(path))}"
