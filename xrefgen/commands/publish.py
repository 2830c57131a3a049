"""The commands that make a site. They start the indexing first, and import MkDocs while it runs.

All else is imported before that, so that forked workers need not each import it again.
"""

import os
import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import click

from xrefgen.errors import XrefgenError
from xrefgen.pages.markup import counted
from xrefgen.progress import BarProgress, LineProgress
from xrefgen.site import outputs
from xrefgen.site.builder.handoff import Handoff
from xrefgen.site.bundle import check_bundle_file, write_bundle
from xrefgen.site.indexer import Indexer
from xrefgen.site.markdown import check_markdown_folder, keep_hand_written, write_markdown
from xrefgen.site.options import Options
from xrefgen.site.repository import git
from xrefgen.site.section import Section, Site
from xrefgen.site.summary import summary

LOOPBACK = "127.0.0.1"
_ZIP_EPOCH = "315532800"  # 1980, the date of every file in a bundle.


class Request(NamedTuple):
    """What the plugin takes from MkDocs' own settings, and when the command started."""

    started: float
    title: str | None = None
    site_url: str | None = None
    repo_url: str | None = None
    strict: bool = False

    def title_for(self, options: Options) -> str:
        return click.format_filename(self.title or options.base.name or "Code reference")


@contextmanager
def _indexing(options: Options, request: Request, progress: LineProgress, *written: Path) -> Iterator[Handoff]:
    with closing(Indexer(options.settings(written), progress)) as indexer:
        yield Handoff(options, indexer, progress, request.repo_url or "")


def _check_strict(request: Request, progress: LineProgress) -> None:
    if request.strict and progress.warnings:
        raise XrefgenError(f"stopped by {counted(progress.warnings, 'warning')} in strict mode")


def _close(section: Section | None, request: Request, progress: LineProgress, where: str) -> None:
    assert section is not None
    for line in summary(section, time.monotonic() - request.started, where):
        progress.note(line)


def _build_standalone(handoff: Handoff, request: Request, site_dir: Path) -> None:
    from xrefgen.site.builder import runner

    with runner.reporting(handoff.progress):
        config = runner.load_standalone(request.title_for(handoff.options), request.site_url)
        runner.build_project(config, handoff, site_dir)


def build(options: Options, request: Request, output: Path) -> None:
    progress = BarProgress()
    outputs.check_site_folder(output, options.settings())
    with _indexing(options, request, progress, output) as handoff, outputs.drafting(output) as draft:
        _build_standalone(handoff, request, draft)
        _check_strict(request, progress)
        outputs.replace_site(draft, output)
        _close(handoff.section, request, progress, f"Open {(output / 'index.html').as_uri()}")


def bundle(options: Options, request: Request, output: Path) -> None:
    progress = BarProgress()
    check_bundle_file(output, options.settings())
    _fix_build_date(options.base)
    with _indexing(options, request, progress, output) as handoff, outputs.drafting(output) as draft:
        _build_standalone(handoff, request, draft)
        _pack(handoff, request, progress, draft, output)


def bundle_project(config_file: Path, given: Mapping[str, Any], request: Request, output: Path) -> None:
    """`given` are settings that go before the project's own."""
    from xrefgen.site.builder import runner

    progress = BarProgress()
    _fix_build_date(config_file.parent)
    with runner.reporting(progress):
        config = runner.load_project(config_file, request.title, request.site_url)
        options = Options.of(config_file.parent, runner.plugin_settings(config), given)
        check_bundle_file(output, options.settings())
        request = request._replace(strict=request.strict or config.strict)
        written = (output, Path(config.site_dir))
        with _indexing(options, request, progress, *written) as handoff, outputs.drafting(output) as draft:
            runner.make_offline(config, progress)
            runner.build_project(config, handoff, draft)
            _pack(handoff, request, progress, draft, output)


def _fix_build_date(folder: Path) -> None:
    """MkDocs writes the date into sitemaps and some themes."""
    os.environ.setdefault(
        "SOURCE_DATE_EPOCH", git(folder, "log", "-1", "--no-show-signature", "--format=%ct", "--", ".") or _ZIP_EPOCH
    )


def _pack(handoff: Handoff, request: Request, progress: LineProgress, site: Path, output: Path) -> None:
    _check_strict(request, progress)
    write_bundle(site, output, handoff.options.prefix, progress)
    _close(handoff.section, request, progress, f"Unzip {output} and open index.html")


def markdown(options: Options, request: Request, output: Path, directory_urls: bool) -> None:
    progress = BarProgress()
    outputs.check_folder(output, options.settings())
    check_markdown_folder(output)
    site = Site(request.title_for(options), request.site_url or "", request.repo_url or "", directory_urls)
    with _indexing(options, request, progress, output) as handoff, outputs.drafting(output) as draft:
        section = Section(handoff.indexer, options, site, "markdown")
        checksums = write_markdown(section, draft)
        handoff.indexer.save()
        entries = keep_hand_written(draft, checksums, output, options.prefix, progress)
        _check_strict(request, progress)
        outputs.swap_entries(draft, output, entries)
        start = output / options.prefix / "index.md"
        where = f"The pages start at {start}. With MkDocs, set `not_in_nav: /{options.prefix}/`."
        _close(section, request, progress, where)


def serve(options: Options, request: Request, port: int, open_browser: bool) -> None:
    try:
        with socket.create_server((LOOPBACK, port)) as trial:
            port = trial.getsockname()[1]
    except OSError as error:
        raise XrefgenError(f"port {port}: {os.strerror(error.errno or 0)}: choose another with --port") from None
    progress = BarProgress()
    with _indexing(options, request, progress) as handoff:
        from xrefgen.site.builder import runner

        with runner.reporting(progress):
            runner.serve_standalone(handoff, request.title_for(options), f"{LOOPBACK}:{port}", open_browser)
