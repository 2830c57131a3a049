"""Fits the section into the user's theme and navigation.

One generated page, the section's entry, stands in the navigation, the sitemap and the prose search. Outside `native`,
the theme renders placeholders in its stead, and the result is the shell of every generated page.
"""

import os
from copy import copy
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme
from mkdocs.utils.templates import TemplateContext

from xrefgen.site import shell

ENTRY_TITLE = "Code reference"
ENTRY_MARKDOWN = f"""---
hide: [navigation, toc]
---

# {ENTRY_TITLE}

The source code, and each symbol with its references.
"""

_WORKER_SHIM = Path(__file__).parent.parent / "vendor" / "iframe-worker"
_WORKER_SHIM_FOLDER = "assets/javascripts/iframe-worker"


class BriskTheme(Theme):
    """MkDocs lists all of a theme's files and then drops the hidden ones, of which Material has 14,000 icons."""

    def get_env(self) -> Environment:
        env = super().get_env()
        env.loader = _VisibleFilesLoader(self.dirs)
        env.optimized = False  # Each template is rendered only a few times.
        return env


class _VisibleFilesLoader(FileSystemLoader):
    """Loads any file, but lists none in a hidden folder."""

    def list_templates(self) -> list[str]:
        found: set[str] = set()
        for top in self.searchpath:
            for folder, subfolders, names in os.walk(top):
                subfolders[:] = [name for name in subfolders if not name.startswith(".")]
                found.update(Path(folder, name).relative_to(top).as_posix() for name in names)
        return sorted(found)


def generated_file(config: MkDocsConfig, path: str, content: str | bytes) -> File:
    return File.generated(config, path, content=content, inclusion=InclusionLevel.NOT_IN_NAV)


def use_local_worker_shim(config: MkDocsConfig) -> None:
    """Material's `offline` plugin loads this script from another host, unless it is listed already."""
    polyfills = config.extra.get("polyfills", [])
    offline = config.plugins.get("material/offline")
    if offline and offline.config["enabled"] and not any("iframe-worker" in str(script) for script in polyfills):
        config.extra["polyfills"] = [*polyfills, f"{_WORKER_SHIM_FOLDER}/shim.js"]


def add_worker_shim(files: Files, config: MkDocsConfig) -> None:
    if f"{_WORKER_SHIM_FOLDER}/shim.js" in config.extra.get("polyfills", []):
        for name in ("shim.js", "LICENSE"):
            if f"{_WORKER_SHIM_FOLDER}/{name}" not in files:
                files.append(
                    generated_file(config, f"{_WORKER_SHIM_FOLDER}/{name}", (_WORKER_SHIM / name).read_bytes())
                )


def place_entry(nav: Navigation, entry: Page) -> None:
    """Last, unless the user's `nav` names it."""
    if not any(page is entry for page in nav.pages):
        entry.title = ENTRY_TITLE
        nav.items.append(entry)
        nav.pages.append(entry)


def top_level(nav: Navigation, entry: Page) -> Navigation:
    """Each section becomes one link, or every generated page would carry the whole navigation."""
    items: list[StructureItem] = []
    for item in nav.items:
        leaves = _leaves(item)
        holds_entry = any(leaf is entry for leaf in leaves)
        for leaf in leaves[:1]:
            link = Link(item.title or "", leaf.url)
            link.active = holds_entry
            items.append(link)
    trimmed = Navigation(items, [])
    trimmed.homepage = nav.homepage
    return trimmed


def _leaves(item: StructureItem) -> list[Page | Link]:
    own = [item] if isinstance(item, Page | Link) else []
    return own + [leaf for child in getattr(item, "children", None) or () for leaf in _leaves(child)]


def use_placeholders(context: TemplateContext, entry: Page, config: MkDocsConfig, footer: str) -> None:
    page = copy(entry)
    page.file = File("page.md", None, config.site_dir, use_directory_urls=False, dest_uri=shell.ADDRESS)
    page.canonical_url = config.site_url and f"{config.site_url}{shell.ADDRESS}"
    page.title = shell.TITLE
    page.content = f'<div class="xr">{shell.BODY}</div>{footer}'
    page.toc = []  # type: ignore[assignment]
    page.previous_page = page.next_page = page.parent = None
    context.update(get_context(context["nav"], context["pages"], config, page))
