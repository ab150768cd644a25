"""Fails on a ring of files or folders, and on a use that docs/architecture.md has no arrows for.

It takes the files of the tree as its arguments, and runs at the top of it.
"""

from __future__ import annotations

import sys
from pathlib import Path, PurePosixPath

import arrows
import rings
import uses

PAGE = Path("docs/architecture.md")


def main() -> int:
    files = [PurePosixPath(name) for name in sys.argv[1:]]
    sources = [file for file in files if file.suffix in (*uses.C_FILES, ".py")]
    found = uses.find({file: Path(file).read_text(encoding="utf-8") for file in sources})
    folders = {folder for file in files for folder in file.parents}
    complaints = [*rings.complaints(found), *arrows.complaints(PAGE.read_text(), found, folders)]
    for complaint in complaints:
        print(complaint)
    return 1 if complaints else 0


sys.exit(main())
