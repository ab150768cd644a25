"""The check of the layout, on small trees."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHART = "flowchart LR\n    top -- words --> middle\n    middle -. words .-> low & other\n"
INNER_CHART = "flowchart TD\n    %% below low/\n    a/deep --> b\n"
SOUND = {
    "top/main.c": '#include "top/main.h"\n#include "low/x.h"\n#include "generated.h"\n',
    "top/main.h": "",
    "middle/m.h": "",
    "other/o.h": "",
    "low/x.h": '#include "low/a/deep/d.h"\n',
    "low/a/deep/d.h": '#include "low/b/b.h"\n',
    "low/b/b.h": "",
}


class Layout(unittest.TestCase):
    def complaints(self, changes: dict[str, str], chart: str = CHART) -> str:
        page = "".join(f"```mermaid\n{each}```\n" for each in (chart, INNER_CHART))
        files = {**SOUND, **changes, "docs/architecture.md": page}
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text)
            command = [sys.executable, "-B", str(Path(__file__).resolve().parent), *files]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (1 if done.stdout else 0, ""))
        return done.stdout

    def test_a_sound_tree_passes(self) -> None:
        self.assertEqual(self.complaints({}), "")

    def test_a_header_and_its_source_count_as_one(self) -> None:
        ring = {"top/b.c": '#include "top/main.h"\n', "top/b.h": "", "top/main.c": '#include "b.h"'}
        self.assertIn("A ring of files", self.complaints(ring))

    def test_calls_through_a_shared_header_count(self) -> None:
        ring = {
            "top/f.c": "void f(void) {\n    g();\n}\n",
            "top/g.c": "int g(int one,\n      int two) {\n    f();\n}\n",
        }
        self.assertIn("top/f.c uses top/g.c", self.complaints(ring))
        ring["top/g.c"] = ring["top/g.c"].replace("f();", "// f();")
        self.assertEqual(self.complaints(ring), "")

    def test_imports_count_wherever_they_are(self) -> None:
        ring = {
            "top/p/__init__.py": "",
            "top/p/a.py": "from . import b\n",
            "top/p/b.py": "def late():\n    from p.a import name\n",
        }
        self.assertIn("top/p/b.py uses top/p/a.py", self.complaints(ring))

    def test_a_folder_and_its_subfolder_make_a_ring(self) -> None:
        ring = {
            "top/a.py": "from .sub import b",
            "top/sub/b.py": "from ..c import x",
            "top/c.py": "",
        }
        self.assertIn("A ring of folders", self.complaints(ring))

    def test_subfolders_count_for_their_folder(self) -> None:
        ring = {"top/a/x/1.h": '#include "top/b/2.h"', "top/b/2.h": '#include "top/a/y/3.h"'}
        ring["top/a/y/3.h"] = ""
        self.assertIn("A ring of whole folders", self.complaints(ring))

    def test_a_use_needs_arrows(self) -> None:
        for user, used in (("other/o.c", "low/x.h"), ("low/c/c.c", "low/b/b.h")):
            complaints = self.complaints({user: f'#include "{used}"'})
            self.assertEqual(complaints, f"No arrows lead from {user} to {used}.\n")

    def test_a_chart_names_folders_and_points_one_way(self) -> None:
        self.assertIn("'gone', which is no folder", self.complaints({}, CHART + "top --> gone\n"))
        self.assertIn("from top lead back", self.complaints({}, CHART + "other --> top\n"))


if __name__ == "__main__":
    unittest.main()
