import unittest

from checking import ON_GPU, ROOT, CheckTest
from marks import scenarios


class TaskTest(CheckTest):
    def judge_all(self, program, prefix, *files):
        def judge_one(name, expected):
            command = ["env", "KMP_TEAMS_THREAD_LIMIT=2", program, name]
            self.judge(expected, command, record_as=prefix + name)

        for file in files:
            self.for_each(judge_one, scenarios(file, ON_GPU))


class WithClang(TaskTest):
    def test_scenarios(self):
        self.judge_all("task_scenarios", "", "tasks.c", "teams.c", "threads.c", "constructs.c")


@unittest.skipUnless((ROOT / "libexec/gnu_task_scenarios").exists(), "GCC was not found")
class WithGcc(TaskTest):
    def setUp(self):
        """Without a GPU, GCC has no device, and the mock is given the host's memory."""
        super().setUp()
        (self.folder / "known").write_text("" if ON_GPU else "host-pointer task_support.c\n")

    def check(self, *command, options=(), record_as=None):
        options = (*options, "--suppress", "known")
        return super().check(*command, options=options, record_as=record_as)

    def test_scenarios(self):
        self.judge_all("gnu_task_scenarios", "gnu.", "tasks.c", "teams.c")
