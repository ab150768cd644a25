"""The manual's limits are those of the ledger, which the library reports from."""

import re

from checking import HERE, ROOT, CheckTest


class Ledger(CheckTest):
    def setUp(self):
        super().setUp()
        self.tables = self.run_plainly("print_ledger").stdout

    def test_the_manual_has_the_tables(self):
        manual = (HERE / "checker-limits.md").read_text()
        self.assertIn("`MOST_PENDING` | 1048576 |", self.tables)
        self.assertEqual(manual[manual.index("\n## Limits that give status 3") :], self.tables)

    def test_the_library_has_each_rows_words(self):
        library = (ROOT / "libexec/libshakedown_check.so").read_bytes()
        rows = re.findall(r"^\| `\w+` \|[^|]*\|[^|]*\| (.*) \|$", self.tables, re.MULTILINE)
        self.assertGreater(len(rows), 10)
        self.assertEqual([words for words in rows if words.encode() not in library], [])
