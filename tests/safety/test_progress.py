import io
import sys
from contextlib import ExitStack

from xrefgen.progress import BarProgress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def report(monkeypatch, stream):
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    progress = BarProgress()
    with progress.stage("Parse", 1200) as advance:
        advance(700)
        progress.warn("a\x1b]0;title\x07\n::error::\u202e[bold]é.c")
    assert progress.warnings == 1
    assert r"warning: a\x1b]0;title\x07\n::error::\u202e[bold]é.c" in stream.getvalue()
    return stream.getvalue()


def test_a_log_gets_plain_lines(monkeypatch):
    assert report(monkeypatch, io.StringIO()).split("\n")[1].startswith("Parse: 1,200 done in ")


def test_a_terminal_gets_a_bar(monkeypatch):
    assert "700/1200" in report(monkeypatch, Terminal())


def test_a_bar_outlasts_the_stage_that_it_overlapped(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    progress = BarProgress()
    with ExitStack() as first:
        first.enter_context(progress.stage("Parse", 10))
        with progress.stage("Link", 1200) as advance:
            first.close()
            advance(700)
    assert "700/1200" in terminal.getvalue()
    assert sys.stderr is terminal
