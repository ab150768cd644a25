"""hunt --check and --shake, on a program that knows nothing of Shakedown."""

import json
import math
import shlex
import signal
from xml.etree import ElementTree

from support import COMPILER, HUNTED, ROOT, CommandTest, Page

EARLY_READ = "const double middle = values[COUNT / 2];"
NO_COPY_BACK = """\
#include <stdlib.h>
int main(void) {
    double *NAME = calloc(8192, sizeof(double));
#pragma omp target map(to : NAME[0 : 8192])
    for (int i = 0; i < 8192; i++) NAME[i] = i + 0.1;
    return NAME[4096] < 0;
}
"""
PROJECT = f"""
add_test(sound "{HUNTED}")
add_test(racy "{HUNTED}" racy)
add_test(again sh -c "'{HUNTED}' racy")
add_test(plain true)
add_test(static "{ROOT}/libexec/static_program")
set_tests_properties(again PROPERTIES ENVIRONMENT LD_PRELOAD=libm.so.6)
"""


class Checking(CommandTest):
    def setUp(self):
        super().setUp()
        self.pretend_gpus("")
        self.write("CTestTestfile.cmake", PROJECT)

    def test_a_race_that_the_tests_miss_reaches_every_report(self):
        self.hunt(0, "-n", 1, "-E", "static")
        hunted = self.hunt(1, "--check", "-n", 2, "-E", "static")
        self.assertIn("No offloading was seen in plain.", hunted)
        checked = {(run["test"], run["verdict"]) for run in self.stored() if "check" in run}
        self.assertEqual(
            checked,
            {("sound", "pass"), ("racy", "finding"), ("again", "finding"), ("plain", "pass")},
        )

        forms = ("--html", "r.html", "--junit", "r.xml", "--markdown", "r.md", "--sarif", "r.sarif")
        terminal = self.shakedown(1, "report", "r", *forms)
        junit = ElementTree.parse(self.folder / "r.xml").find(".//*[@name='racy']/failure").text
        page = Page(self.read("r.html")).text
        for text in (hunted, terminal, junit, page, self.read("r.md")):
            self.assertEqual(text.count("FINDING: nothing waits for the nowait construct"), 1)
            self.assertIn("in 4 runs of again, racy", text)
            self.assertIn("hunted.c:20", text)
            self.assertIn(EARLY_READ, text)
        [result] = json.loads(self.read("r.sarif"))["runs"][0]["results"]
        region = result["locations"][0]["physicalLocation"]["region"]
        self.assertEqual((region["startLine"], region["snippet"]["text"]), (20, EARLY_READ))
        self.assertEqual((region["startColumn"], region["endColumn"]), (5, 5 + len(EARLY_READ)))

        for run in {run["test"]: run for run in self.stored() if run["replay"]}.values():
            self.assertNotIn("SHAKEDOWN_", run["replay"])
            replayed = self.replay(run)
            self.assertEqual(replayed.returncode, 1)
            self.assertIn(b"hunted.c:20", replayed.stdout)

    def test_ranks_are_merged(self):
        output = self.hunt(1, "--check", "-n", 1, "--", ROOT / "libexec/launch", 2, HUNTED, "racy")
        self.assertEqual(output.count("FINDING"), 1)
        self.assertIn("on rank 0 1", output)

    def test_a_finding_outlasts_the_time_limit(self):
        script = f"'{HUNTED}' racy; kill -{signal.SIGSTOP.value} $$"
        self.hunt(1, "--check", "-n", 1, "--timeout", "3s", "--", "sh", "-c", script)
        [run] = self.stored()
        self.assertEqual(run["verdict"], "hang")
        self.assertEqual([each["kind"] for each in run["check"]["findings"]], ["nowait-unfinished"])

    def test_the_hang_limit_follows_the_tests_own(self):
        self.script("note", f"echo $SHAKEDOWN_CHECK_HANG >$1; exec '{HUNTED}'")
        self.write(
            "CTestTestfile.cmake",
            """
            foreach(name short long unlimited)
              add_test(${name} note ${name}.txt)
            endforeach()
            set_tests_properties(short PROPERTIES TIMEOUT 100)
            set_tests_properties(long PROPERTIES TIMEOUT 5000)
            """,
        )
        self.hunt(0, "--check", "-n", 1)
        limits = [float(self.read(f"{name}.txt")) for name in ("short", "long", "unlimited")]
        self.assertEqual(limits, [400, 4000, math.inf])

    def test_a_line_is_quoted_as_it_was_built(self):
        for name, blank_lines in (("first", 0), ("edited", 1), ("rebuilt", 2)):
            self.write(f"{name}.c", "\n" * blank_lines + NO_COPY_BACK.replace("NAME", name))
        build = shlex.join([*COMPILER, "-gdwarf-4", "-O0", "main.c", "-o", "main"])
        self.script(
            "changes",
            f"""echo >>runs
            case $(wc -l <runs) in
            1) cp first.c main.c && {build} ;;
            2) cp edited.c main.c ;;
            3) cp rebuilt.c main.c && {build} ;;
            esac
            exec ./main""",
        )
        self.hunt(1, "--check", "-n", 3, "--", "changes")
        reads = [run["check"]["findings"][0]["sides"][-1]["stack"][0] for run in self.stored()]
        first, rebuilt = (6, "return first[4096] < 0;"), (8, "return rebuilt[4096] < 0;")
        self.assertEqual(
            [(read["line"], read["source"]) for read in reads], [first, first, rebuilt]
        )

    def test_suppressions(self):
        self.write("known", "nowait-unfinished hunted.c:20\n")
        self.hunt(0, "--check", "-n", 1, "-R", "racy", "--suppress", "known")
        self.assertIn("go with --check", self.hunt(2, "--suppress", "known"))

    def test_what_was_not_checked_is_no_pass(self):
        self.assertIn(
            "No test was seen to offload", self.hunt(3, "--check", "-n", 1, "-R", "plain")
        )
        output = self.hunt(3, "--check", "-n", 1, "-R", "sound|static")
        self.assertIn("Not checked in full: static. The checker could not attach.", output)
        self.shakedown(3, "report", "r", "--junit", "r.xml", "--sarif", "r.sarif")
        self.assertIsNotNone(ElementTree.parse(self.folder / "r.xml").find(".//error"))
        [invocation] = json.loads(self.read("r.sarif"))["runs"][0]["invocations"]
        self.assertIs(invocation["executionSuccessful"], True)
        [note] = invocation["toolExecutionNotifications"]
        self.assertIn("static. The checker could not attach.", note["message"]["text"])

        output = self.hunt(3, "--check", "-n", 1, "-R", "sound", OMP_TARGET_OFFLOAD="disabled")
        self.assertIn("Not checked in full: sound. No offloading was seen.", output)

    def test_shaking_makes_the_program_itself_fail(self):
        self.hunt(0, "-n", 1, "--", HUNTED, "unset")
        output = self.hunt(1, "--shake", "-n", 2, "--", HUNTED, "unset")
        self.assertIn("2 of 3 failed", self.shakedown(1, "report", "r"))
        self.assertIn("exit status 1", output)
        self.hunt(0, "--shake", "-n", 2, "-R", "sound")
        failure = next(run for run in self.stored() if run["replay"])
        self.assertRegex(failure["replay"], r"&& SHAKEDOWN_SEED=\d+ \S+ check --shake ")
        self.assertRegex(self.replay(failure).stdout, b"The value is -?nan")
