import json
import os
import shutil
import signal
import subprocess

from checking import HERE, MOST_SECONDS, ROOT, CheckTest

FAULT = ("scenarios", "slices_that_add_up_to_the_buffer", "faulty")


class Reporting(CheckTest):
    def test_a_finding_is_printed_once_with_its_count_and_buffer(self):
        result = self.check("launch", "2", *FAULT)
        (finding,) = result["findings"]
        self.assertEqual((finding["count"], finding["ranks"]), (2, [0, 1]))
        self.assertEqual(finding["buffer"]["size"], 4 * 64 * 8)
        self.assertEqual(result["text"].count("FINDING"), 1)
        self.assertIn("array[0:count]", result["text"])
        self.assertIn("Repair: Wait for", result["text"])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_same_lines_are_printed_once_for_all_callers(self):
        result = self.check("scenarios", "two_callers_lack_the_same_wait", "faulty")
        self.assertEqual(len(result["findings"]), 2)
        self.assertEqual(result["text"].count("FINDING"), 1)
        self.assertIn("Other callers give 1 more finding", result["text"])

    def test_each_rank_can_run_its_own_check(self):
        command = [ROOT / "bin/shakedown", "check", "--json", "own.json", "--", *FAULT]
        self.run_plainly("launch", "2", *command)
        for rank in (0, 1):
            document = json.loads((self.folder / f"own.rank{rank}.json").read_text())
            self.assertEqual(document["findings"][0]["ranks"], [rank])

    def test_unmodelled_calls_are_named(self):
        result = self.check("scenarios", "unmodelled_call_weakens_no_finding", "repaired")
        self.assertEqual(result["unmodelled"], {"cublasDrotm_v2": 1})
        self.assertIn("cublasDrotm_v2 (1)", result["text"])

    def test_the_summary_says_what_was_checked(self):
        result = self.check(
            "mpi_scenarios", "message_from_device_memory", "faulty", options=["--order-only"]
        )
        counts = {"launches": 0, "library_calls": 1, "copies": 0, "regions": 3, "maps": 3}
        self.assertEqual(result["checked"], {**counts, "messages": 2})
        self.assertEqual(result["constructs"], 6)
        self.assertIn("1 library call, 0 copies, 3 regions, 3 maps, 2 messages\n", result["text"])
        self.assertIn("Not checked: what 3 kernels touched,", result["text"])
        self.assertIn("cublasDcopy writes the memory, as its y", result["text"])
        self.assertEqual(result["findings"][0]["bytes"], {"start": 0, "end": 64 * 8})

    def test_a_path_with_a_space(self):
        moved = self.folder / "a b"
        for file in ("bin/shakedown", "libexec/libshakedown_check.so", "tests.cmake"):
            (moved / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, moved / file)
        done = self.run_plainly(moved / "bin/shakedown", "check", "--", *FAULT)
        self.assertIn("1 finding", done.stderr)


class NeverClean(CheckTest):
    def refuses(self, reason, *command):
        result = self.check(*command)
        self.assertEqual(result["status"], 3)
        self.assertIn(reason, result["text"])
        self.assertIn("NOT CHECKED", result["text"])
        return result

    def test_no_offloading(self):
        self.refuses("No offloading", "true")
        regions = ("scenarios", "regions_only", "repaired")
        self.refuses("No offloading", "env", "OMP_TARGET_OFFLOAD=disabled", *regions)
        self.refuses("No offloading", "env", "-uLD_PRELOAD", "-uCUDA_INJECTION64_PATH", *FAULT)

    def test_static_program(self):
        self.refuses("could not attach", "static_program")

    def test_the_sanitizer_api_is_missing_or_unfit(self):
        for library, reason in (("", "it was not found"), ("libm.so.6", "it lacks a routine")):
            result = self.refuses(reason, "env", f"SHAKEDOWN_CHECK_SANITIZER={library}", *FAULT)
            self.assertEqual(result["findings"], [])

    def test_the_log_cannot_be_written(self):
        self.refuses("could not be written", "scenarios", "log_is_full", "faulty")

    def test_program_that_fails(self):
        script = "scenarios region_fills_half repaired; exit 5"
        self.refuses("ended with status 5", "sh", "-c", script)

    def test_bad_usage(self):
        for arguments in ([], ["--", "./missing"], ["--json", "no/such.json", "--", "true"]):
            self.assertEqual(self.shakedown("check", *arguments).returncode, 2)


class NothingLost(CheckTest):
    def test_no_output_replaces_a_file_that_is_needed(self):
        files = {"known": "* x", "input": "1 2 3", "program": "#!/bin/sh\ntouch ran\n"}
        for name, text in files.items():
            (self.folder / name).write_text(text)
        (self.folder / "program").chmod(0o755)
        (self.folder / "soft").symlink_to("known")
        os.link(self.folder / "known", self.folder / "hard")
        for arguments, victim in (
            ("--suppress known --json known -- ./program", "a suppression file"),
            ("--suppress known --json soft -- ./program", "a suppression file"),
            ("--suppress known --trace hard -- ./program", "a suppression file"),
            (f"--trace new --json {self.folder}/new -- ./program", "the file of --trace"),
            ("--json program -- ./program", "a program"),
            ("--trace program -- sh -c :;./program", "a program"),
            ("--json input -- ./program input", "a file that the command names"),
            ("--json new -- ./program --output=new", "a file that the command names"),
        ):
            done = self.shakedown("check", *arguments.split())
            self.assertEqual(done.returncode, 2, arguments)
            self.assertIn(f"would overwrite {victim}", done.stderr)
        self.assertEqual({name: (self.folder / name).read_text() for name in files}, files)
        self.assertFalse((self.folder / "ran").exists())

    def test_an_earlier_report_is_replaced_and_a_device_is_shared(self):
        (self.folder / "old").write_text("{}")
        self.shakedown("check", "--json", "old", "--", *FAULT)
        self.assertEqual(json.loads((self.folder / "old").read_text())["status"], 1)
        sinks = ("--json", "/dev/null", "--trace", "/dev/null")
        done = self.shakedown("check", *sinks, "--", "env", "LONG=" + "x" * 5000, *FAULT)
        self.assertIn("Checked: ", done.stderr)

    def test_one_copy_of_the_report_survives_the_loss_of_the_other(self):
        done = self.shakedown("check", "--json", "/dev/full", "--", *FAULT)
        self.assertEqual(done.returncode, 3)
        self.assertIn("1 finding", done.stderr)
        command = (ROOT / "bin/shakedown", "check", "--json", "kept", "--", *FAULT)
        self.assertEqual(
            self.run_plainly("sh", "-c", '"$0" "$@" 2>/dev/full', *command).returncode, 3
        )
        self.assertEqual(json.loads((self.folder / "kept").read_text())["status"], 1)

    def stopped(self, stop, script):
        """The pipes close only once the script's `sleep` has ended too."""
        script += "; sleep 600 & echo ready; wait"
        command = [ROOT / "bin/shakedown", "check", "--json", "out", "--", "sh", "-c", script]
        process = subprocess.Popen(
            ["env", "--default-signal", *command],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertIn("ready\n", process.stdout)
        process.send_signal(stop)
        text = process.communicate(timeout=MOST_SECONDS)[0]
        self.assertEqual([path.name for path in self.folder.iterdir()], ["out"])
        self.assertIn(f"ended with signal {stop.value}", text)
        return process.returncode

    def test_a_stopped_check_reports_and_leaves_nothing_behind(self):
        for stop in (signal.SIGHUP, signal.SIGTERM):
            self.assertEqual(self.stopped(stop, " ".join(FAULT)), 1)

    def test_a_program_that_stops_gracefully_is_not_checked_in_full(self):
        script = "trap 'exit 0' HUP; scenarios region_fills_half repaired"
        self.assertEqual(self.stopped(signal.SIGHUP, script), 3)


class Suppressions(CheckTest):
    def with_file(self, data):
        (self.folder / "known").write_bytes(data)
        return self.shakedown("check", "--suppress", "known", "--", *FAULT)

    def test_what_silences(self):
        for data in (
            b"missing-wait ordering.c",
            b"\xef\xbb\xbf# known\r\n\r\n *\tslices_*  # caf\xe9\r\n",
            b"missing-wait cublasDcopy\n",
        ):
            done = self.with_file(data)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn("1 suppressed", done.stderr)
            self.assertNotIn("matched nothing", done.stderr)

    def test_lines_that_match_nothing_are_named(self):
        (self.folder / "known").write_text("* ordering.c\n* slices_*\n" + "unwritten gone.c\n" * 12)
        result = self.check(*FAULT, options=["--suppress", "known"])
        self.assertEqual((result["status"], len(result["unused_suppressions"])), (0, 12))
        self.assertIn("matched nothing: known:3: unwritten gone.c\n", result["text"])
        self.assertIn("Nor did 2 more", result["text"])

    def test_what_does_not(self):
        for data in (b"", b"unwritten ordering.c", b"missing-wait ordering.c:1", b"* dering.c"):
            self.assertEqual(self.with_file(data).returncode, 1)

    def test_bad_files(self):
        for data, reason in (
            (b"\nordering.c", "known:2: expected a kind"),
            (b"missing_wait x", "known:1: 'missing_wait' is none of"),
            ("* x".encode("utf-16"), "UTF-16"),
            (b"#" * (2 << 20), "at most 1 MB"),
        ):
            done = self.with_file(data)
            self.assertEqual(done.returncode, 2)
            self.assertIn(reason, done.stderr)


class Watching(CheckTest):
    def test_each_rank_of_a_hang_says_where_it_is(self):
        command = ("launch", "2", "scenarios", "ranks_disagree", "faulty")
        result = self.check(*command, options=["--hang-after", "3s"])
        self.assertEqual(result["status"], 1)
        calls = [hang["calls"][0] for hang in result["hangs"]]
        self.assertEqual([call["operation"] for call in calls], ["MPI_Recv", "MPI_Barrier"])
        self.assertEqual({call["stack"][0]["function"] for call in calls}, {"ranks_disagree"})
        self.assertEqual(result["text"].count("has cublasDcopy pending"), 2)

    def test_the_fill_shows_what_a_region_left_unwritten(self):
        for form, kinds in (("faulty", ["unwritten"]), ("repaired", [])):
            result = self.check("scenarios", "region_fills_half", form, options=["--shake"])
            self.assertEqual([finding["kind"] for finding in result["findings"]], kinds)

    def test_the_fill_is_no_write(self):
        command = ("scenarios", "output_is_added_to_unset_memory", "faulty")
        result = self.check(*command, options=["--shake", "--order-only"])
        self.assertEqual(result["findings"][0]["kind"], "unwritten")

    def test_memory_stays_flat_over_a_million_calls(self):
        early, late = map(int, self.check("scenarios", "many_calls", "faulty")["output"].split())
        self.assertLess(late - early, 500)


class Traces(CheckTest):
    def trace(self, name, form):
        self.check("scenarios", "third_step_divides_by_zero", form, options=["--trace", name])

    def test_where_two_runs_part(self):
        for name, form in (("a", "repaired"), ("b", "repaired"), ("c", "faulty")):
            self.trace(name, form)
        self.assertEqual(self.shakedown("diff", "a", "b").returncode, 0)
        done = self.shakedown("diff", "a", "c")
        self.assertEqual(done.returncode, 1)
        for heading in ("output that differs", "NaN in c"):
            self.assertRegex(done.stdout, f"{heading}: a target region .* call 3 .*\n.*runs.c")

    def test_format_1_still_opens(self):
        stored = HERE / "trace-v1.json"
        self.assertRegex(self.shakedown("diff", stored, stored).stdout, "agree(.|\n)*first NaN")

    def test_a_run_that_stops_early(self):
        self.trace("a", "repaired")
        document = json.loads((self.folder / "a").read_text())
        document["traceEvents"].pop()
        (self.folder / "b").write_text(json.dumps(document))
        self.assertIn("only a has: cublasDcopy", self.shakedown("diff", "b", "a").stdout)

    def test_diff_needs_about_twice_a_traces_size(self):
        details = {"stack": ["a.c:1 in f", "a.c:2 in main"], "nans_before": 0, "nans_after": 0}
        event = {"name": "a map", "ph": "X", "pid": 0, "tid": 0, "ts": 1, "dur": 1}
        events = [{**event, "args": {**details, "checksum": f"{i:016x}"}} for i in range(60_000)]
        trace = self.folder / "long"
        trace.write_text(json.dumps({"traceEvents": events, "format_version": 1}))
        kilobytes = 20_000 + 3 * trace.stat().st_size // 1000
        script = f'ulimit -d {kilobytes}; "$0" diff long long'
        done = self.run_plainly("sh", "-c", script, ROOT / "bin/shakedown")
        self.assertIn("agree, in 60,000 operations", done.stdout, done.stderr)

    def test_bad_traces(self):
        for text in ("", '{"format_version": 1, "traceEv', "[]", '{"format_version": 2}'):
            (self.folder / "bad").write_text(text)
            done = self.shakedown("diff", "bad", "bad")
            self.assertEqual((done.returncode, done.stderr[:15]), (2, "shakedown: bad:"))
