"""The blocks of PyTorch's and CuPy's allocators are followed, here through mocks of their hooks."""

from checking import HERE, CheckTest, verdicts


class Caches(CheckTest):
    def run_as(self, framework, scenario):
        return self.check("python3", HERE / "cached_blocks.py", framework, scenario)

    def test_blocks_are_followed(self):
        expected = {"correct": [], "reuse": ["unwritten"], "overrun": ["past-end"]}
        for framework in ("torch", "cupy"):
            for scenario, kinds in expected.items():
                with self.subTest(f"{framework} {scenario}"):
                    result = self.run_as(framework, scenario)
                    found = (result["status"], verdicts(result))
                    self.assertEqual(found, (len(kinds), kinds), result["text"])

    def test_cupys_hooks_do_not_reach_other_threads(self):
        result = self.run_as("cupy", "thread")
        self.assertEqual((result["status"], verdicts(result)), (0, []), result["text"])
        self.assertIn("within CuPy's pool", result["text"])
        self.assertEqual(verdicts(self.run_as("torch", "thread")), ["unwritten"])
