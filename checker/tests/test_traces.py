"""`diff` says where two runs part, bit for bit or beyond rounding, and `triage` uses that."""

import json
import re
import shutil
import unittest

from checking import HERE, ON_GPU, ROOT, CheckTest
from symptoms import command, marked, on_host, with_nvcc

ON_CPU = ("env", "OMP_TARGET_OFFLOAD=disabled")
OTHERWISE = "device_computes_otherwise"

# Has the browser tell where it has drawn things.
MEASURING = """<script>
const middle = e => { const r = e.getBoundingClientRect(); return [r.x, r.y, r.width]; };
const all = name => [...document.querySelectorAll(name)].map(middle);
document.title = JSON.stringify([all(".near"), all(".limit"), all(".first"), all(".far")]);
</script>"""


class Tracing(CheckTest):
    def trace(self, name, *words):
        self.check(*words, options=["--trace", name])

    def diff(self, status, *arguments):
        done = self.shakedown("diff", *arguments)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return " ".join((done.stdout + done.stderr).split())

    def twice(self, status, *words):
        self.trace("a", *words)
        self.trace("b", *words)
        return self.diff(status, "a", "b")

    def edit(self, name, change):
        document = json.loads((self.folder / "a").read_text())
        change(document)
        (self.folder / name).write_text(json.dumps(document))


class RunAgainstRun(Tracing):
    def test_a_reduction_of_mpis(self):
        self.twice(0, "launch", "2", *command("reduction_differs", "repaired"))
        text = self.twice(1, "launch", "2", *command("reduction_differs"))
        self.assertRegex(text, f"differs: MPI_Allreduce .*?{marked('reduction_differs')} ")
        self.assertIn("Why: MPI may combine", text)

    def test_an_upload_is_the_hosts_doing(self):
        self.trace("a", *command("root_of_a_negative", "repaired"))
        self.trace("b", *command("root_of_a_negative"))
        self.assertIn("The host's code, a file or a message", self.diff(1, "a", "b"))

    def test_a_regions_own_upload_is_not_its_output(self):
        self.trace("a", *command("maps_in_a_loop"))
        self.trace("cpu", *ON_CPU, *command("maps_in_a_loop"))
        self.assertIn("in 10 operations", self.diff(0, "--tolerance", "a", "cpu"))

    def test_a_fault_that_tracing_hides_is_told(self):
        text = self.twice(1, *command("nan_is_in_unset_memory"))
        self.assertIn("hides this fault: a kernel reads memory that nothing wrote", text)

    def test_what_was_not_seen_does_not_agree(self):
        self.twice(0, *command(OTHERWISE))
        self.edit("partial", lambda trace: trace["traceEvents"][-1]["args"].update(is_partial=True))
        self.edit("cut", lambda trace: trace.update(is_cut_short=True))
        self.assertIn("Not compared in full: 1 operation", self.diff(3, "a", "partial"))
        self.assertIn("cut ends before its run did", self.diff(3, "a", "cut"))

    def test_an_unknown_kind_is_refused(self):
        self.trace("a", *command(OTHERWISE))
        self.edit("odd", lambda trace: trace["traceEvents"][-1]["args"].update(kind="Upload"))
        self.assertIn("of the kind 'Upload'", self.diff(2, "a", "odd"))

    def test_version_1_opens_beside_version_2(self):
        self.trace("a", *command(OTHERWISE))
        old = HERE / "trace-v1.json"
        self.assertRegex(self.diff(1, "a", old), "can't be compared.*first NaN in")
        self.assertIn("version 1, which has no values", self.diff(2, "--tolerance", "a", old))

    @with_nvcc
    def test_atomics_in_a_kernel_and_in_a_graph(self):
        for scenario in ("atomics_add_in_any_order", "atomics_add_in_a_graph"):
            self.twice(0, *command(scenario, "repaired"))
            text = self.twice(1, *command(scenario))
            self.assertIn("differs: the kernel add_terms", text)
            self.assertRegex(text, f"Why: floating-point atomics.*{marked(scenario)} ")
            self.diff(0, "--tolerance", "a", "b")


class CpuAgainstDevice(Tracing):
    def setUp(self):
        super().setUp()
        self.trace("a", *command(OTHERWISE))
        self.trace("cpu", *ON_CPU, *command(OTHERWISE))

    def test_rounding_is_allowed_for(self):
        self.trace("right", *command(OTHERWISE, "repaired"))
        self.assertRegex(self.diff(0, "--tolerance", "right", "cpu"), r"agree to .*e-1\d, in 20 op")
        self.diff(1, "right", "cpu", "--tolerance", "1e-17")
        self.diff(0, "--tolerance", "0.5", "a", "cpu")
        self.assertIn("between 0 and 1", self.diff(2, "--tolerance", "5", "a", "cpu"))

    def test_the_first_operation_and_its_worst_element(self):
        def drop_values(trace):
            for contents in trace["contents"]:
                contents.pop("values", None)

        text = self.diff(1, "--tolerance", "a", "cpu")
        self.assertRegex(text, f"call 8 from here\\) \\S*{marked(OTHERWISE)} ")
        one, two = re.search(r"In x\[0:N\], element 777 is (\S+) and (\S+),", text).groups()
        self.assertAlmostEqual(float(one) - float(two), 0.5)
        self.edit("sums", drop_values)
        text = self.diff(1, "--tolerance", "sums", "cpu")
        self.assertRegex(text, r"call 8 from here.* In x\[0:N\], elements 0 to 4,095 add up to")
        self.assertIn("--values-of-call 8", text)
        for name, start in (("a", ()), ("cpu", ON_CPU)):
            self.check(
                *start, *command(OTHERWISE), options=["--trace", name, "--values-of-call", "8"]
            )
        self.assertIn("element 777 is", self.diff(1, "--tolerance", "a", "cpu"))

    @unittest.skipIf(ON_GPU and not shutil.which("chromium"), "this needs Chromium")
    def test_the_plot_in_a_browser(self):
        self.diff(1, "--tolerance", "a", "cpu", "--html", "plot.html")
        page = self.folder / "plot.html"
        page.write_text(page.read_text() + MEASURING)
        browser = ("chromium", "--headless", "--no-sandbox", f"--user-data-dir={self.folder}/data")
        offline = ("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND")
        shown = self.run_plainly(*browser, *offline, "--dump-dom", page.as_uri()).stdout
        near, (limit,), (first,), far = json.loads(re.search("<title>(.*?)</title>", shown)[1])
        self.assertEqual((len(near), len(far)), (15, 4))
        self.assertTrue(all(x < first[0] and y > limit[1] and size > 2 for x, y, size in near))
        self.assertTrue(all(x > first[0] and y < limit[1] for x, y, _ in far))
        self.assertIn("would overwrite a trace", self.diff(2, "a", "cpu", "--html", "cpu"))


class Triage(CheckTest):
    def triage(self, status, *words, options=()):
        done = self.run_plainly(ROOT / "bin/shakedown", "triage", "-n", "1", *options, "--", *words)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def names(self, scenario, *launcher, options=()):
        text = self.triage(1, *launcher, *command(scenario), options=options)
        self.assertIn(f"{marked(scenario)} in", text)
        self.assertNotIn("Each rate", text)
        return text

    def test_a_crash(self):
        self.assertNotIn("first NaN", self.names("host_crashes"))

    def test_a_hang_costs_one_run(self):
        text = self.names("one_rank_never_comes", "launch", "2", options=["--timeout", "4s"])
        self.assertNotIn("\n  checker", text)

    def test_a_nan_in_a_run_that_passes(self):
        self.assertIn("[first-nan]", self.names("nan_is_uploaded"))

    def test_runs_that_differ(self):
        self.assertIn("[runs-differ]", self.names("reduction_differs", "launch", "2"))

    def test_the_cpu_differs(self):
        self.assertIn("element 777", self.names(OTHERWISE))

    @on_host
    def test_a_correct_program_is_not_accused(self):
        text = self.triage(0, *command(OTHERWISE, "repaired"))
        self.assertRegex(text, r"second run +the same\n +against the CPU +the same\n")

    @with_nvcc
    def test_a_kernel_that_gives_up_at_last(self):
        self.assertIn("does nothing but wait", self.names("kernel_waits_for_a_flag"))
