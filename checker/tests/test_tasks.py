import json
import unittest

from checking import ON_GPU, ROOT, CheckTest, verdicts
from marks import scenarios


class TaskTest(CheckTest):
    def judge_all(self, program, prefix, *files):
        def judge_one(name, expected):
            command = ["env", "KMP_TEAMS_THREAD_LIMIT=2", program, name]
            self.judge(expected, command, record_as=prefix + name)

        for file in files:
            self.for_each(judge_one, scenarios(file, ON_GPU))

    def compare_results(self, program):
        def compare(name, _):
            plain = self.run_plainly(ROOT / "libexec" / program, name, "repaired")
            result = self.check(program, name, "repaired")
            self.assertEqual(plain.returncode, 0, plain.stderr)
            self.assertTrue(plain.stdout)
            self.assertEqual(result["output"], plain.stdout)
            self.assertEqual((result["status"], verdicts(result)), (0, []), result["text"])

        for file in ("task_results.c", "thread_maps.c"):
            self.for_each(compare, scenarios(file, ON_GPU))


class WithClang(TaskTest):
    def test_scenarios(self):
        files = ("tasks.c", "task_code.c", "teams.c", "threads.c", "constructs.c", "clauses.c")
        self.judge_all("task_scenarios", "", *files, "c11_threads.c")

    def test_results(self):
        self.compare_results("task_scenarios")

    def test_each_thread_has_a_track(self):
        command = ("task_scenarios", "updates_in_two_threads", "repaired")
        for trace in ("a.json", "b.json"):
            self.check(*command, options=("--trace", trace))
        events = json.loads((self.folder / "a.json").read_text())["traceEvents"]
        names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
        used = [e["tid"] for e in events if e["ph"] == "X"]
        self.assertEqual([names[track] for track in used[-2:]], ["OpenMP", "OpenMP, thread 1"])
        self.assertEqual(used[-2], 0)
        self.assertEqual(self.shakedown("diff", "a.json", "b.json").returncode, 0)


@unittest.skipUnless((ROOT / "libexec/gnu_task_scenarios").exists(), "GCC was not found")
class WithGcc(TaskTest):
    def setUp(self):
        """Without a GPU, GCC has no device: nothing offloads, and the mock gets host memory."""
        super().setUp()
        (self.folder / "known").write_text("" if ON_GPU else "host-pointer task_support.c\n")

    def check(self, *command, options=(), record_as=None):
        options = (*options, "--suppress", "known")
        result = super().check(*command, options=options, record_as=record_as)
        if not ON_GPU and result["status"] == 3:
            (obstacle,) = result["obstacles"]
            self.assertRegex(obstacle, "^No offloading")
            result["status"] = 0
        return result

    def test_scenarios(self):
        constructs = "constructs.c" if ON_GPU else "fallback.c"
        files = ("tasks.c", "task_code.c", "teams.c", constructs)
        self.judge_all("gnu_task_scenarios", "gnu.", *files)

    def test_results(self):
        self.compare_results("gnu_task_scenarios")


class WrittenEvents(CheckTest):
    def verdict(self, *events):
        (self.folder / "log").write_text("\n".join(["shakedown events, format 4", *events, ""]))
        done = self.run_plainly("replay", "log")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.partition("\t")[0]

    def test_storage_of_an_ending_mapping_may_be_anothers(self):
        """Two unordered regions write the same eight bytes of a mapping's storage."""
        first = (
            "start 2 1 |",
            "allocate 4096 4104 1 26 8192 0 0 |sum",
            "footprint 2 10 1 1 2 1024 0 1 0 4096 8 0 |",
            "ending 4096 1 |",
        )
        second = "footprint 1 11 2 1 2 1024 0 1 0 4096 8 0 |"
        self.assertEqual(self.verdict(*first, second), "")
        self.assertEqual(self.verdict(*first, "ending 4096 0 |", second), "tasks-unordered")

    def test_the_load_of_a_swap_is_no_plain_read(self):
        """Two unordered regions use a number. A footprint's mode is 0 for reads, 1 for
        writes and 2 for atomics. On a GPU, a loop around a swap gives a 2 and then a 0."""

        def verdict(first, second):
            events = ["start 2 1 |", "allocate 4096 4104 1 18 8192 0 0 |counter"]
            for region, modes in (("2 10 1", first), ("1 11 2", second)):
                events += [f"footprint {region} {mode} 2 1024 0 1 0 4096 8 0 |" for mode in modes]
            return self.verdict(*events)

        for first, second in (("20", "20"), ("20", "2"), ("2", "20")):
            self.assertEqual(verdict(first, second), "")
        for first, second in (("20", "0"), ("0", "20"), ("20", "1"), ("2", "0")):
            self.assertEqual(verdict(first, second), "tasks-unordered")
