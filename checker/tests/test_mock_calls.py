from checking import CheckTest
from marks import scenarios


class MockCalls(CheckTest):
    def judge_all(self, are_batches):
        marked = scenarios("driver_calls.c", False)
        self.for_each(
            lambda name, expected: self.judge(expected, ["driver_scenarios", name]),
            {name: it for name, it in marked.items() if ("batch" in name) == are_batches},
        )

    def test_calls(self):
        self.judge_all(False)

    def test_batches(self):
        if self.run_plainly("driver_scenarios", "copy_meets_a_batch", "repaired").returncode == 2:
            self.skipTest("this was built with the headers of a CUDA older than 13")
        self.judge_all(True)
