"""What to index and how. The plugin and the command both fill this one record."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    root: Path  # Absolute. Paths shown to readers are relative to it.
    sources: tuple[Path, ...]  # Absolute, and inside the root.
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    outputs: tuple[Path, ...] = ()  # Folders and files that this build writes, which are never sources.
    jobs: int | None = None  # One per core.
    cache_dir: Path | None = None  # The user's cache folder.
    compile_commands: Path | None = None
    scip: tuple[Path, ...] = ()
    scheduler: str | None = None

    @property
    def is_precise(self) -> bool:
        """Whether a compiler's answers are wanted."""
        return bool(self.compile_commands or self.scip)
