"""Under `native`, hides the inside of our HTML blocks from Python-Markdown and MkDocs.

Each would parse every tag only to pass it on, which takes longer than all else that is done for a page.
"""

import re

from markdown import Markdown
from markdown.extensions import Extension
from markdown.preprocessors import Preprocessor

from xrefgen.pages.templates import PAGE_MARK

_BLOCK = re.compile(r'(<(div|nav|pre|table) class="xr-[^>]*>)((?:.*\n(?=<))*+.+)(</\2>\n?)')


class StashingExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # After other extensions have seen the text, and before the two parsers (21 and 20).
        md.preprocessors.register(_Stasher(md), "xrefgen", 21.5)


class _Stasher(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        if not lines[0].startswith(PAGE_MARK):
            return lines
        return "\n\n".join(map(self._stashed, "\n".join(lines).split("\n\n"))).split("\n")

    def _stashed(self, block: str) -> str:
        found = _BLOCK.fullmatch(block)
        return found[1] + self.md.htmlStash.store(found[3]) + found[4] if found else block
