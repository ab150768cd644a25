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

    def compare_results(self, program, names):
        def compare(name, _):
            plain = self.run_plainly(ROOT / "libexec" / program, name, "repaired")
            result = self.check(program, name, "repaired")
            self.assertEqual(plain.returncode, 0, plain.stderr)
            self.assertTrue(plain.stdout)
            self.assertEqual(result["output"], plain.stdout)
            self.assertEqual((result["status"], verdicts(result)), (0, []), result["text"])

        self.for_each(compare, names)


class WithClang(TaskTest):
    def test_scenarios(self):
        files = ("tasks.c", "teams.c", "threads.c", "constructs.c", "clauses.c")
        self.judge_all("task_scenarios", "", *files)

    def test_results(self):
        self.compare_results("task_scenarios", scenarios("task_results.c", ON_GPU))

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
        self.judge_all("gnu_task_scenarios", "gnu.", "tasks.c", "teams.c", constructs)

    def test_results(self):
        self.compare_results("gnu_task_scenarios", scenarios("task_results.c", ON_GPU))


class OverlappingCalls(CheckTest):
    def verdict(self, until):
        """Thread 2's call 10 writes eight bytes, and then the main thread's call 11 does."""
        events = [
            "shakedown events, format 3",
            "start 2 2 |",
            f"call 10 {until} |",
            "access 2 10 1 1 1 0 1 0 4096 8 0 |",
            "access 1 11 2 1 1 0 1 0 4096 8 0 |",
        ]
        (self.folder / "log").write_text("\n".join(events) + "\n")
        return self.run_plainly("replay", "log").stdout.partition("\t")[0]

    def test_only_an_overlap_is_certain(self):
        self.assertEqual(self.verdict(until=10), "possible tasks-unordered")
        self.assertEqual(self.verdict(until=11), "tasks-unordered")
