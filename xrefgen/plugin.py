"""The MkDocs plugin. It only wires MkDocs' hooks, which stand here in the order that they run, to the core."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from xrefgen.assets.files import STYLES
from xrefgen.errors import XrefgenError
from xrefgen.pages.addresses import OVERVIEW
from xrefgen.progress import BarProgress, printable
from xrefgen.site.builder import theme
from xrefgen.site.builder.build import SiteBuild
from xrefgen.site.builder.config import PluginConfig, has_live_reload, project_folder, site_of
from xrefgen.site.builder.handoff import Handoff
from xrefgen.site.builder.stashing import StashingExtension
from xrefgen.site.indexer import Indexer
from xrefgen.site.options import Options
from xrefgen.site.outputs import check_apart
from xrefgen.site.prose.syntax import ProseExtension
from xrefgen.site.section import SCRIPTS, Section
from xrefgen.site.summary import summary

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from xrefgen.site.builder.live import Preview

log = get_plugin_logger("xrefgen")


class _LoggedProgress(BarProgress):
    def write(self, line: str) -> None:
        log.info(line)

    def write_warning(self, line: str) -> None:
        log.warning(line)


@contextmanager
def _in_one_line() -> Iterator[None]:
    try:
        yield
    except (XrefgenError, OSError) as error:
        raise PluginError(printable(str(error))) from error


class XrefgenPlugin(BasePlugin[PluginConfig]):
    handoff: Handoff | None = None  # Set by a command.

    # MkDocs keeps the plugin, and so these, from one rebuild to the next.
    _serving = False
    _own: Handoff | None = None
    _preview: "Preview | None" = None
    _finished: SiteBuild | None = None
    _page: Page | None = None  # The one whose Markdown is being read.

    def __init__(self) -> None:
        # A plugin for translations starts a build for each language inside the first, which alone writes the section.
        self._builds: list[SiteBuild] = []

    @property
    def _build(self) -> SiteBuild:
        return self._builds[-1]

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving = command == "serve"

    @event_priority(50)  # Before Material's `offline`.
    @_in_one_line()
    def on_config(self, config: MkDocsConfig) -> None:
        """Starts the indexing, which goes on while MkDocs reads the prose."""
        if self._builds:
            return
        self._started = time.monotonic()
        self._run = self.handoff or self._start(config)
        prefix = self._run.options.prefix
        config.extra_css.insert(0, f"{prefix}/{STYLES}")  # The user's own come later, and so win.
        config.extra_javascript += [f"{prefix}/{script}" for script in SCRIPTS]
        config.markdown_extensions.append(ProseExtension(self._address_of))  # type: ignore[arg-type]
        if self._run.options.layout == "native":
            config.markdown_extensions.append(StashingExtension())  # type: ignore[arg-type]
        theme.use_local_worker_shim(config)

    def _start(self, config: MkDocsConfig) -> Handoff:
        options = Options.of(project_folder(config), self.config)
        site_dir = Path(config.site_dir).resolve()
        settings = options.settings([site_dir])
        check_apart(site_dir, settings)  # MkDocs is about to empty it.
        if self._own and self._own.indexer.settings == settings:
            self._own.options = options
            return self._own
        self._stop()
        progress = _LoggedProgress()
        self._own = Handoff(options, Indexer(settings, progress), progress)
        if self._preview:
            self._preview.watch(self._own.indexer)
        return self._own

    @event_priority(-150)  # After plugins that add pages, or that expect each file to be on disk.
    @_in_one_line()
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        run = self._run
        self._on_request = self._serving and run.options.layout != "native" and has_live_reload()
        if not self._builds or run.section is None:
            layout = "pages" if self._on_request else None
            run.section = Section(run.indexer, run.options, site_of(config, run.repo_url), layout)
            if not self._on_request:
                run.section.expect_writing()
        self._builds.append(SiteBuild(run.section, config, files, run.progress))

    @event_priority(-150)  # After plugins that arrange the navigation.
    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self._build.place_in(nav)

    @_in_one_line()
    def on_pre_page(self, page: Page, /, **_: Any) -> None:
        self._page = page
        self._build.before_reading(page)

    def _address_of(self, link: str) -> str | None:
        return self._build.address_of(self._page, link) if self._page else None

    @_in_one_line()
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        self._page = None
        return self._build.after_rendering(html, page)

    @event_priority(-40)  # After mkdocstrings has loaded other sites' inventories, and before mkdocs-autorefs links.
    @_in_one_line()
    def on_env(self, env: object, /, *, files: Files, **_: Any) -> None:
        self._build.link_prose(files)

    def on_template_context(self, context: TemplateContext, /, *, template_name: str, **_: Any) -> None:
        if template_name == "sitemap.xml":
            context["pages"] = list(filter(self._build.is_in_sitemap, context["pages"]))

    @event_priority(-100)  # After the prose search has read the page, so that it holds no code and no placeholder.
    @_in_one_line()
    def on_page_context(self, context: TemplateContext, /, *, page: Page, **_: Any) -> None:
        self._build.fill_context(context, page)

    @event_priority(50)
    @_in_one_line()
    def _link_excerpts(self, output: str, /, *, page: Page, **_: Any) -> str:
        return self._build.link_excerpts(output, page)

    @event_priority(-200)  # After minifiers.
    @_in_one_line()
    def _take_shell(self, output: str, /, *, page: Page, **_: Any) -> None:
        self._build.take_shell(output, page)

    on_post_page = CombinedEvent(_link_excerpts, _take_shell)

    @event_priority(-200)  # After plugins that add files, which the marker lists.
    @_in_one_line()
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        build = self._builds.pop()
        if self._builds:
            return
        build.check_hand_written()
        if self._on_request:
            self._run.indexer.save()
            self._finished = build
            return
        build.write()
        if self.handoff is None:
            entry = Path(config.site_dir, self._run.options.prefix, OVERVIEW)
            where = "" if self._serving else f"Open {entry.as_uri()}"
            for line in summary(build.section, time.monotonic() - self._started, where):
                self._run.progress.note(line)
        if not self._serving:
            self._stop()

    def on_build_error(self, *, error: Exception) -> None:
        self._builds.clear()
        if not self._serving:
            self._stop()

    @_in_one_line()
    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        from xrefgen.site.builder.live import Preview

        if self._serving:
            self._preview = Preview(server, lambda path: self._finished.render(path) if self._finished else None)
            self._preview.watch(self._run.indexer)
        options = self._run.options
        for path in filter(None, (options.templates, *(() if self._serving else options.settings().sources))):
            server.watch(str(path))

    def on_shutdown(self) -> None:
        if self._preview:
            self._preview.close()
        self._stop()

    def _stop(self) -> None:
        self._finished = None
        if self._own:
            self._own.indexer.close()
            self._own = None
