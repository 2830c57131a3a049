"""The `xrefgen` command. Each subcommand imports its work late, so that `--help` answers at once."""

import atexit
import gc
import os
import re
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

import click

from xrefgen import __version__
from xrefgen.errors import XrefgenError
from xrefgen.progress import printable
from xrefgen.site.hosts import HOSTS
from xrefgen.site.options import LAYOUTS, Options

if TYPE_CHECKING:
    from xrefgen.commands.publish import Request

Command = TypeVar("Command", bound=Callable[..., Any])
_STARTED = time.monotonic()
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Start-up and the index make many objects and little garbage.
_SECONDS_BETWEEN_THREADS = 0.0005  # Workers idle while the thread that feeds them waits for the one that runs MkDocs.


def _path(**checks: Any) -> click.Path:
    return click.Path(path_type=Path, resolve_path=True, **checks)


def _web_address(context: click.Context, parameter: click.Parameter, url: str | None) -> str | None:
    if url is not None and not re.match(r"https?://\w", url):
        raise click.BadParameter("expected an address that starts with https:// or http://")
    # Themes put it in every page as it stands, a user name or token included.
    return url and quote(re.sub(r"//[^/]*@", "//", url, count=1), safe="/:%[]@+,;=", errors="surrogateescape")


def _together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


# No option has a default here: those of `Options` serve the plugin too.
_indexing = _together(
    click.argument("src", required=False, type=_path(exists=True)),
    click.option("--sources", multiple=True, metavar="PATH", help="Index only this part of SRC. Repeatable."),
    click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out, in gitignore syntax. Repeatable."),
    click.option("--include", multiple=True, metavar="PATTERN", help="Bring back what a default left out. Repeatable."),
    click.option("-j", "--jobs", type=int, metavar="N", help="Worker processes.  [default: one per core]"),
    click.option("--cache-dir", type=_path(file_okay=False), help="[default: the user's cache folder]"),
    click.option(
        "--compile-commands", type=_path(exists=True, dir_okay=False), help="Resolve C and C++ with libclang."
    ),
    click.option("--scip", type=_path(exists=True, dir_okay=False), multiple=True, help="A SCIP index. Repeatable."),
    click.option("--scheduler", metavar="ADDRESS", help="Run the parallel stages on this Dask scheduler."),
)
_appearance = _together(
    click.option("--title", help="The site's name.  [default: the name of SRC]"),
    click.option("--repo-url", metavar="URL", callback=_web_address, help="[default: git's remote named origin]"),
    click.option("--prefix", metavar="PATH", help=f"The folder of the generated pages.  [default: {Options.prefix}]"),
    click.option("--templates", type=_path(exists=True, file_okay=False), help="Page templates that replace ours."),
)
_publishing = _together(
    click.option("--site-url", metavar="URL", callback=_web_address, help="Where the site will be, for sitemaps."),
    click.option("--strict", is_flag=True, help="Fail on a warning, and keep the previous output."),
)
_layout = click.option(
    "--layout", type=click.Choice(LAYOUTS), help=f"How pages are stored.  [default: {Options.layout}]"
)


def _options(src: Path | None, given: dict[str, Any]) -> Options:
    src = src or Path.cwd()
    return Options.of(src.parent, given, {"sources": [src]}) if src.is_file() else Options.of(src, given)


def _request(given: dict[str, Any]) -> "Request":
    """Takes those of `given` that are MkDocs' own settings in a project."""
    from xrefgen.commands.publish import Request

    return Request(_STARTED, **{name: given.pop(name) for name in Request._fields if name in given})


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="xrefgen")
def commands() -> None:
    """Turn a source tree into a cross-referenced, searchable static site. SRC defaults to the current folder."""


@commands.command()
@click.option("-o", "--output", type=_path(), default="site", metavar="DIR", help="The site's folder.  [default: site]")
@_layout
@_appearance
@_publishing
@click.option("--host", type=click.Choice(list(HOSTS)), help="Warn if the site is over this host's limits.")
@_indexing
def build(src: Path | None, output: Path, **given: Any) -> None:
    """Build the whole site, with no configuration file."""
    from xrefgen.commands import publish

    request = _request(given)
    publish.build(_options(src, given), request, output)


@commands.command()
@click.option("-p", "--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.  [default: 8000]")
@click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
@_appearance
@_indexing
def serve(src: Path | None, port: int, open_browser: bool, **given: Any) -> None:
    """Preview the site on loopback, and follow the sources as they change."""
    from xrefgen.commands import publish

    request = _request(given)
    publish.serve(_options(src, given), request, port, open_browser)


@commands.command()
@click.option("-o", "--output", type=_path(), required=True, metavar="FILE.zip", help="The bundle.")
@click.option("-f", "--config-file", type=_path(exists=True, dir_okay=False), help="Bundle this MkDocs project.")
@_layout
@_appearance
@_publishing
@_indexing
def bundle(src: Path | None, output: Path, config_file: Path | None, **given: Any) -> None:
    """Write the site as one zip that opens from index.html, with no network."""
    from xrefgen.commands import publish

    request = _request(given)
    if config_file is None:
        publish.bundle(_options(src, given), request, output)
    else:
        if src not in (None, config_file.parent):
            given["sources"] = [src / path for path in given["sources"] or ["."]]
        publish.bundle_project(config_file, given, request, output)


@commands.command()
@click.option("-o", "--output", type=_path(), required=True, metavar="DIR", help="The site builder's docs folder.")
@click.option(
    "--directory-urls/--no-directory-urls",
    default=True,
    help="Whether the builder serves page.md at page/ or at page.html.  [default: at page/]",
)
@_appearance
@_publishing
@_indexing
def markdown(src: Path | None, output: Path, directory_urls: bool, **given: Any) -> None:
    """Write the Markdown pages and their assets, for any site builder."""
    from xrefgen.commands import publish

    request = _request(given)
    publish.markdown(_options(src, given), request, output, directory_urls)


@commands.command()
@click.argument("name")
@click.option("--path", "path_glob", metavar="GLOB", help="List only the files that match.")
@_indexing
def refs(name: str, src: Path | None, path_glob: str | None, **given: Any) -> None:
    """List the lines that use NAME.

    A bare NAME lists everything so spelled. A qualified one, such as DBImpl::Write or forms.Form, lists the definite
    uses of the symbols whose name ends so, and counts the possible ones.
    """
    from xrefgen.commands import query

    query.refs(_options(src, given), name, path_glob)


@commands.command()
@_indexing
def export(src: Path | None, **given: Any) -> None:
    """Write the index as JSON Lines on standard output."""
    from xrefgen.commands import query

    query.export(_options(src, given))


@commands.command()
@click.argument("project", default=".", type=_path(exists=True, file_okay=False))
@click.option("--install-from", metavar="URL", help="The git URL of xrefgen.  [default: where it was installed from]")
@click.option("--host", type=click.Choice(["github", "gitlab"]), default="github", show_default=True)
@click.option("--layout", type=click.Choice(LAYOUTS[1:]), help="The layout to pin.  [default: the one that fits]")
def init(project: Path, install_from: str | None, host: str, layout: str | None) -> None:
    """Add the plugin and a publishing workflow to a project."""
    from xrefgen.commands.init import init

    init(project, install_from, host, layout)


def main() -> None:
    # So that drafts and workers are cleared away when a CI job is cancelled, too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Nothing here multiplies matrices, and numpy's idle threads would spin while the workers start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # The first to be registered runs last.
    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    try:
        statuses.append(commands(standalone_mode=False) or 0)
        sys.exit(statuses[0])
    except click.exceptions.NoArgsIsHelpError as error:
        _fail(error.format_message(), error.exit_code)
    except click.ClickException as error:
        _fail(f"error: {printable(error.format_message())}", error.exit_code)
    except (XrefgenError, OSError) as error:
        _fail(f"error: {printable(str(error))}", 1)
    except click.Abort:
        _fail("Interrupted.", _INTERRUPTED)


def _leave(statuses: list[int]) -> None:
    """After a command that ran to its end, Python need not free its objects one by one."""
    if statuses:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(statuses[0])


def _fail(message: str, status: int) -> None:
    click.echo(message, err=True)
    sys.exit(status)
