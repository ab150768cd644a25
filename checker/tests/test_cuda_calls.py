from checking import CheckTest, verdicts
from marks import scenarios


class CudaCalls(CheckTest):
    def judge_all(self, file):
        self.for_each(
            lambda name, expected: self.judge(expected, ["cuda_static", name]),
            scenarios(file, True),
        )

    def test_batches(self):
        if self.run_plainly("cuda_static", "batch_meets_a_kernel", "repaired").returncode == 2:
            self.skipTest("this was built with a CUDA older than 13")
        self.judge_all("batches.cu")

    def test_order(self):
        self.judge_all("other_order.cu")

    def test_memory(self):
        self.judge_all("other_memory.cu")

    def test_the_driver_tells_the_same(self):
        def judge(name, _):
            self.assertEqual(verdicts(self.leaves_unchanged("cuda_static", name, "repaired")), [])

        self.for_each(judge, scenarios("inquiries.cu", True))

    def test_unseen_order_gives_only_possible_findings(self):
        def judge(name, expected):
            result = self.leaves_unchanged("cuda_static", name, "repaired")
            self.assertEqual(set(verdicts(result)), {expected.verdict}, result["text"])

        self.for_each(judge, scenarios("unseen.cu", True))
