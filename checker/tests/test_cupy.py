from checking import HERE, CheckTest
from marks import expectation


class Cupy(CheckTest):
    def test_the_script_lines_are_named(self):
        self.judge(expectation("with_cupy.py"), ["python3", HERE / "with_cupy.py"], "cupy")

    def test_the_pool_is_seen_into(self):
        self.judge(expectation("cupy_pool.py"), ["python3", HERE / "cupy_pool.py"])
