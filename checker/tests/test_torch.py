from checking import HERE, CheckTest
from marks import expectation


class Torch(CheckTest):
    def test_the_script_lines_are_named(self):
        self.judge(expectation("with_torch.py"), ["python3", HERE / "with_torch.py"], "torch")

    def test_the_pool_is_seen_into(self):
        self.judge(expectation("torch_pool.py"), ["python3", HERE / "torch_pool.py"])
