"""Where this command came from."""

from __future__ import annotations

import sys
from pathlib import Path


def home() -> Path | None:
    """The build folder, bundle or installation that this command came with."""
    root = Path(sys.argv[0]).resolve().parent.parent
    return root if (root / "tests.cmake").is_file() else None
