"""Runs MkDocs inside a command, which reports for it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import get_plugins

from xrefgen.errors import XrefgenError
from xrefgen.progress import Progress
from xrefgen.site.builder.handoff import STANDALONE, Handoff
from xrefgen.site.builder.offline import OfflinePages
from xrefgen.site.builder.theme import BriskTheme

_SERVER_LOG = "mkdocs.livereload"


class _Relay(logging.Handler):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self.progress = progress
        self.errors: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = " ".join(record.getMessage().split())
        if record.levelno >= logging.ERROR and record.name == _SERVER_LOG:  # A rebuild has failed, and serving goes on.
            self.progress.note(f"error: {' '.join(self.errors) or message}")
            self.errors.clear()
        elif record.levelno >= logging.ERROR:
            # A bare "Error building page 'index.md':" only says which page first needed the index.
            self.errors += [] if message.endswith("':") else [message]
        elif record.levelno >= logging.WARNING:
            self.progress.warn(message)
        else:
            self.progress.note(message)


@contextmanager
def reporting(progress: Progress) -> Iterator[None]:
    """MkDocs' warnings become ours, and a failure becomes one line."""
    relay, logger = _Relay(progress), logging.getLogger("mkdocs")
    logger.addHandler(relay)
    try:
        yield
    except MkDocsException as error:
        raise XrefgenError(" ".join(relay.errors) or " ".join(error.format_message().split())) from None
    finally:
        logger.removeHandler(relay)


def load_project(config_file: Path, title: str | None, site_url: str | None) -> MkDocsConfig:
    config = load_config(str(config_file), **_overrides(title, site_url))
    # The defaults would publish what the project's settings leave out.
    if "xrefgen" not in config.plugins and "'xrefgen'" in repr(_listed_plugins(config_file)):
        raise XrefgenError(f"{config_file} disables xrefgen or lists it in a group: enable it in `plugins` itself")
    _plugin(config, "xrefgen")
    return config


def load_standalone(title: str, site_url: str | None) -> MkDocsConfig:
    config = load_project(STANDALONE, title, site_url)
    settings: dict[str, Any] = {**config.theme, "locale": str(config.theme.locale)}
    config.theme = BriskTheme(**settings)
    return config


def _listed_plugins(config_file: Path) -> object:
    as_written = MkDocsConfig(config_file_path=str(config_file))
    with config_file.open("rb") as file:
        as_written.load_file(file)
    return as_written["plugins"]


def _overrides(title: str | None, site_url: str | None) -> dict[str, Any]:
    # Themes take the site's name for HTML.
    return {"site_name": title and escape(title), "site_url": site_url}


def _plugin(config: MkDocsConfig, name: str) -> Any:
    """Adds it where the project lacks it."""
    if name not in config.plugins:
        plugin = get_plugins()[name].load()()
        plugin.load_config({})
        config.plugins[name] = plugin
    return config.plugins[name]


def plugin_settings(config: MkDocsConfig) -> dict[str, Any]:
    return dict(config.plugins["xrefgen"].config)


def make_offline(config: MkDocsConfig, progress: Progress) -> None:
    _plugin(config, "material/offline").config["enabled"] = True
    config.plugins["xrefgen-offline"] = OfflinePages(progress)


def build_project(config: MkDocsConfig, handoff: Handoff, site_dir: Path) -> None:
    _plugin(config, "xrefgen").handoff = handoff
    config.site_dir, config.strict = str(site_dir), False
    config.plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    finally:
        config.plugins.on_shutdown()


def serve_standalone(handoff: Handoff, title: str, address: str, open_browser: bool) -> None:
    from mkdocs.commands.serve import serve

    # MkDocs keeps one instance of a plugin for all the configurations that it loads.
    _plugin(load_project(STANDALONE, title, None), "xrefgen").handoff = handoff
    server_log = logging.getLogger(_SERVER_LOG)
    server_log.setLevel(logging.INFO)
    server_log.addFilter(lambda record: "Watching paths" not in record.getMessage())
    serve(str(STANDALONE), open_in_browser=open_browser, dev_addr=address, **_overrides(title, None))
