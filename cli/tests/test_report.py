import gzip
import json
import random
import shutil
from xml.etree import ElementTree

from support import STORED, CommandTest, Page, record, runs

MARKUP = '</pre><script>alert("x")</script>]]> & <!--'


def side(file, line, source=""):
    frame = {"function": "f", "file": file, "line": line, "source": source, "column": 1}
    return {"words": "a copy writes the memory", "stack": [frame]}


def found(test, *sides, certain=True, **changes):
    finding = {
        "kind": "missing-wait",
        "certain": certain,
        "title": "nothing waits",
        "sides": sides,
        "buffers": [],
        "repair": "Wait.",
        "count": 1,
        "ranks": [0],
        **changes,
    }
    check = {"offloaded": True, "obstacles": [], "findings": [finding]}
    return record(test, "finding" if certain else "pass", check=check)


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
        output = self.shakedown(3, "report", "a.jsonl")
        self.assertIn("NOT CHECKED IN FULL: 3 runs", output)
        self.assertEqual(output.count("Not read"), len(bad))
        self.assertIn("a.jsonl:2: torn", output)
        self.assertIn("a.jsonl:7: format version 2", output)

    def test_damaged_results_pass_in_no_form(self):
        self.store(runs(0, 2))
        failure = json.dumps(record(verdict="crash")) + "\n"
        passing = json.dumps(record()) + "\n"
        forms = ("--html", "r.html", "--junit", "r.xml", "--markdown", "r.md", "--sarif", "r.sarif")
        for damage, text in {
            "zeroed": "\0" * len(failure),
            "empty": "",
            "blank": "\n",
            "cut short": passing + failure[:-20],
            "torn in the middle": failure[:20] + "\n" + passing,
        }.items():
            with self.subTest(damage):
                self.write("r/b.jsonl", text)
                self.assertIn("Not read: r/b.jsonl", self.shakedown(3, "report", "r", *forms))
                for name in forms[1::2]:
                    self.assertIn("Not read: r/b.jsonl", self.read(name))

    def test_a_hunt_makes_its_lost_runs_again(self):
        self.pretend_gpus("")
        self.hunt(0, "-n", 2, "--", "true")
        [path] = (self.folder / "r").iterdir()
        path.write_text(path.read_text()[:-20])
        output = self.hunt(0, "-n", 2, "--", "true")
        self.assertIn(f"Not read: r/{path.name}:2: torn", output)
        self.assertIn("Resuming after 1 run", output)
        self.assertIn("in 2 runs", output)

    def test_a_copy_counts_once(self):
        self.store(runs(0, 4))
        shutil.copytree(self.folder / "r", self.folder / "copy")
        self.assertIn("in 4 runs", self.shakedown(0, "report", "r", "copy", "r"))

    def test_links_are_followed(self):
        self.store(runs(0, 2))
        self.store(runs(1, 1, "far"), "elsewhere/a.jsonl")
        (self.folder / "r/link").symlink_to("../elsewhere")
        (self.folder / "elsewhere/ring").symlink_to("../r")
        self.assertIn("from 3 runs", self.shakedown(1, "report", "r"))
        shutil.rmtree(self.folder / "elsewhere")
        self.assertIn("Not read: r/link", self.shakedown(3, "report", "r"))

    def test_findings_stay_text(self):
        nasty = MARKUP + "```\x1b\ud800{0}"
        self.store([found(nasty, side(nasty, 3, nasty), title=nasty, repair=nasty, kind=nasty)])
        forms = ("--html", "r.html", "--junit", "r.xml", "--markdown", "r.md", "--sarif", "r.sarif")
        self.assertNotIn("\x1b", self.shakedown(1, "report", "r", *forms))
        self.assertNotIn("script", Page(self.read("r.html")).tags)
        self.assertIn(MARKUP, ElementTree.parse(self.folder / "r.xml").find(".//failure").text)
        self.assertIn("\n``````text\nFINDING", self.read("r.md"))
        [result] = json.loads(self.read("r.sarif"))["runs"][0]["results"]
        self.assertIn("{{0}}", result["message"]["text"])

    def test_a_malformed_finding_is_named(self):
        self.store([found("t", side("a.c", "3")), *runs(1, 1)])
        self.assertIn("a.jsonl:1: a key in 'check'", self.shakedown(1, "report", "r"))

    def sarif(self, status, records):
        self.store(records)
        self.shakedown(status, "report", "r", "--sarif", "r.sarif")
        [run] = json.loads(self.read("r.sarif"))["runs"]
        return run

    def test_sarif_places_findings_in_this_checkout(self):
        self.write("my src/a.c", "first();\nsecond();\n")
        sides = [side("/cluster/my src/a.c", 1, "first();"), side("/opt/b.c", 7)]
        moved = [side("/home/my src/a.c", 1, "first();"), side("/opt/b.c", 7)]
        run = self.sarif(1, [found("t", *reversed(sides)), found("u", *moved)])
        [result], [rule] = run["results"], run["tool"]["driver"]["rules"]
        self.assertEqual((result["ruleId"], result["level"]), (rule["id"], "error"))
        places = [*result["locations"], *result["relatedLocations"]]
        uris = [place["physicalLocation"]["artifactLocation"]["uri"] for place in places]
        self.assertEqual(uris, ["my%20src/a.c", "file:///opt/b.c"])
        self.assertEqual(result["properties"]["tests"], ["t", "u"])

        shifted = [side("/cluster/my src/a.c", 9, "first();"), side("/opt/b.c", 8)]
        [later] = self.sarif(0, [found("t", *shifted, certain=False)])["results"]
        self.assertEqual(later["partialFingerprints"], result["partialFingerprints"])
        self.assertEqual(later["level"], "warning")

    def notifications(self, run):
        [invocation] = run["invocations"]
        self.assertIs(invocation["executionSuccessful"], True)
        notes = invocation["toolExecutionNotifications"]
        self.assertEqual({note["level"] for note in notes}, {"warning"})
        return [note["message"]["text"] for note in notes]

    def test_sarif_gives_every_result_a_whole_location(self):
        stackless = {"words": "a kernel writes the memory", "stack": []}
        for record_, uri, line in (
            (found("t"), "unknown-location", 1),
            (found("t", stackless, side("", 0)), "unknown-location", 1),
            (found("t", stackless, buffers=[side("a.c", 4)]), "a.c", 4),
            (found("t", side("solver", 0), stackless), "solver", 1),
        ):
            with self.subTest(uri):
                [result] = self.sarif(1, [record_])["results"]
                [location] = result["locations"]
                physical = location["physicalLocation"]
                self.assertEqual(physical["artifactLocation"]["uri"], uri)
                self.assertEqual(
                    physical["region"],
                    {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
                )
                self.assertEqual(result["relatedLocations"], [])
                self.assertEqual("line is not known" in result["message"]["text"], line == 1)

    def test_sarif_notes_gaps_without_calling_the_run_failed(self):
        [note] = self.notifications(self.sarif(0, runs(0, 1)))
        self.assertIn("No run was checked", note)
        self.write("r/damaged.jsonl", "{\n")
        run = self.sarif(1, [found("t", side("a.c", 1))])
        [note] = self.notifications(run)
        self.assertIn("Not read: r/damaged.jsonl:1", note)
        self.assertEqual(len(run["results"]), 1)

    def test_sarif_keeps_to_githubs_lengths(self):
        sides = [side("a.c", line) for line in range(1, 1200)]
        run = self.sarif(1, [found("t", *sides, kind="k" * 300, title="{" * 2000, repair="")])
        [result], [rule] = run["results"], run["tool"]["driver"]["rules"]
        self.assertEqual(len(result["locations"] + result["relatedLocations"]), 100)
        self.assertEqual(len(rule["name"]), 255)
        self.assertEqual(len(rule["shortDescription"]["text"]), 1024)
        self.assertLessEqual(len(rule["fullDescription"]["text"]), 1024)
        self.assertIn("In a run of the program", rule["help"]["text"])

    def test_sarif_leaves_out_possible_findings_first(self):
        possible = [found("t", side("a.c", line), certain=False) for line in range(1, 5002)]
        run = self.sarif(1, [*possible, found("t", side("z.c", 1))])
        levels = [result["level"] for result in run["results"]]
        self.assertEqual(levels, ["error"] + ["warning"] * 4999)
        self.assertIn("GitHub's limits: 2 findings.", self.notifications(run)[0])

    def test_sarif_keeps_to_githubs_size(self):
        noise = random.Random(1)
        records = [found("t", side("a.c", line)) for line in range(1, 25)]
        for each in records:
            each["replay"] = noise.randbytes(450_000).hex()
        run = self.sarif(1, records)
        self.assertLess(len(gzip.compress(self.read("r.sarif").encode(), 1)), 10_000_000)
        self.assertEqual(len(run["results"]), 12)
        self.assertIn("GitHub's limits: 12 findings.", self.notifications(run)[0])

    def test_results_of_the_release_before_findings_open_whole(self):
        path = STORED.with_name("results-bdffe08.jsonl")
        stored = [json.loads(line) for line in path.read_text().splitlines()]
        forms = ("--html", "r.html", "--junit", "r.xml", "--sarif", "r.sarif")
        output = self.shakedown(1, "report", path, *forms)
        self.assertNotIn("Not read", output)
        self.assertIn(f"from {len(stored)} runs", output)
        self.assertIn("flaky on host, unknown: 1 of 3 failed", output)
        page = Page(self.read("r.html")).text
        for run in stored:
            for key in ("test", "replay", "output"):
                self.assertIn(run[key], page)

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
