from checking import ON_GPU, CheckTest
from marks import scenarios


class Mpi(CheckTest):
    def judge_one(self, name, expected):
        self.judge(expected, ["mpi_scenarios", name], record_as=name)

    def test_requests(self):
        self.for_each(self.judge_one, scenarios("mpi_requests.c", ON_GPU))

    def test_close_buffers_give_no_finding(self):
        command = ("launch", "3", "mpi_scenarios", "close_buffers", "repaired")
        plain = self.run_plainly(*command)
        result = self.check(*command)
        self.assertEqual(plain.returncode, 0, plain.stderr)
        self.assertEqual((result["status"], result["findings"]), (0, []), result["text"])
        self.assertEqual(result["output"], plain.stdout)
