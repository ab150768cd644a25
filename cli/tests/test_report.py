import json
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

from support import STORED, CommandTest, record, runs

MARKUP = '</pre><script>alert("x")</script>]]> & <!--'


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.text = set(), set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.ids.add(dict(attrs).get("id"))
        self.links.add(dict(attrs).get("href"))

    def handle_data(self, data):
        self.text += data


class Reporting(CommandTest):
    def report(self, status, records):
        self.store(records)
        return self.shakedown(status, "report", "r", "--html", "r.html", "--junit", "r.xml")

    def test_kinds_of_failure(self):
        output = self.report(
            1,
            runs(0, 50, "a_good")
            + runs(5, 50, "flaky")
            + runs(50, 50, "z_broken")
            + runs(9, 9, "listed", excuse="known", accepted=True)
            + runs(2, 9, "hazard", excuse="planted", accepted=True)
            + runs(0, 2, "mended", excuse="known", accepted=False),
        )
        self.assertIn("always fails on sm_80, Clang 19: 50 of 50 failed", output)
        self.assertIn("flaky on sm_80, Clang 19: 5 of 50 failed, so the rate is 4% to 20%", output)
        self.assertIn("flaky (planted) on", output)
        self.assertIn("passes, but should fail on", output)
        self.assertIn("known 1", output)
        self.assertIn("0 failures in 50 runs only means a rate below 5.8%", output)
        page = (self.folder / "r.html").read_text()
        self.assertLess(page.index("z_broken"), page.index("a_good"))
        suite = ElementTree.parse(self.folder / "r.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped")], [*"631"])

    def test_expected_failures_are_no_failure(self):
        self.report(0, runs(3, 3, excuse="known", accepted=True) + runs(0, 3, "other"))

    def test_confinement(self):
        other_gpu = {"architecture": "sm_86", "gpus": [{"model": "3090", "uuid": "GPU-c"}]}
        other_compiler = {"compiler": "Clang 14"}
        for records, expected, unexpected in (
            (runs(9, 50) + runs(0, 50, **other_gpu), "Confined to sm_80: 9 of 50", "card"),
            (runs(9, 50) + runs(0, 50, **other_compiler), "Confined to Clang 19:", "to sm_80"),
            (runs(9, 50) + runs(0, 50, **other_gpu, **other_compiler), "to sm_80, Clang", "to Cl"),
            (runs(1, 50) + runs(0, 50, **other_gpu), "could be chance", "Confined"),
            (runs(9, 50) + runs(9, 50, **other_gpu), "flaky", "Confined"),
            (runs(9, 50) + runs(0, 50, node="n2"), "card GPU-aaaa in n1", "to sm_80"),
        ):
            with self.subTest(expected):
                output = self.report(1, records)
                self.assertIn(expected, output)
                self.assertNotIn(unexpected, output)

    def test_what_tests_print_stays_text(self):
        nasty = MARKUP + "\x00\x1b[31m\x1b]0;\ud800 é"
        fields = dict.fromkeys(("output", "replay", "reason", "node", "compiler", "seed"), nasty)
        self.assertNotIn("\x1b", self.report(1, [record(nasty, nasty, **fields)]))
        page = Page((self.folder / "r.html").read_text())
        self.assertFalse(page.tags & {"script", "link", "img"})
        self.assertEqual(page.links - {None, "#closed"}, {f"#{name}" for name in page.ids - {None}})
        self.assertIn(MARKUP, page.text)
        self.assertIn(MARKUP, ElementTree.parse(self.folder / "r.xml").find(".//failure").text)

    def test_bad_lines_are_placed_and_the_rest_is_read(self):
        good = [json.dumps(entry).encode() for entry in runs(0, 3)]
        bad = [good[0][:40], b'{"a": 1}', b"\xff\xfe", b"[" * 10**5, b"x" * 3_000_000]
        bad += [json.dumps(record(**x)).encode() for x in ({"format_version": 2}, {"gpus": [1]})]
        lines = [b"\xef\xbb\xbf" + good[0], *bad, b"", *good[1:]]
        (self.folder / "a.jsonl").write_bytes(b"\r\n".join(lines))
        output = self.shakedown(0, "report", "a.jsonl")
        self.assertIn("in 3 runs", output)
        self.assertEqual(output.count("Not read"), len(bad))
        self.assertIn("a.jsonl:2: torn", output)
        self.assertIn("a.jsonl:7: format version 2", output)

    def test_a_copy_counts_once(self):
        self.store(runs(0, 4))
        shutil.copytree(self.folder / "r", self.folder / "copy")
        self.assertIn("in 4 runs", self.shakedown(0, "report", "r", "copy", "r"))

    def test_bad_usage_loses_nothing(self):
        path = self.store(runs(0, 1))
        before = path.read_text()
        self.assertIn("mix it up", self.shakedown(2, "report", "r", "--html", path))
        self.assertEqual(path.read_text(), before)
        self.assertIn("does not exist", self.shakedown(2, "report", "absent"))
        self.assertIn("no runs", self.shakedown(2, "report", "bin"))

    def test_version_1_opens_whole(self):
        output = self.shakedown(0, "report", STORED, "--markdown", "r.md")
        self.assertNotIn("Not read", output)
        self.assertIn(f"in {len(STORED.read_text().splitlines())} runs", output)
        self.assertIn(
            "| offload.update_strided | wrong result |", (self.folder / "r.md").read_text()
        )
