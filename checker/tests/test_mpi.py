import re
import shutil
import unittest

from checking import HERE, ON_GPU, CheckTest, lines_in, verdicts
from marks import expectation, scenarios


def subroutines(file):
    source = (HERE / file).read_text()
    found = re.finditer(r"^subroutine (\w+).*?^end subroutine", source, re.MULTILINE | re.DOTALL)
    return {m[1]: expectation(file, m[0], source[: m.start()].count("\n") + 1) for m in found}


class Mpi(CheckTest):
    def judge_all(self, expectations, *program):
        self.for_each(
            lambda name, expected: self.judge(expected, [*program, name], record_as=name),
            expectations,
        )

    def has_no_finding(self, ranks, name):
        command = ("launch", ranks, "mpi_scenarios", name, "repaired")
        plain = self.run_plainly(*command)
        result = self.check(*command)
        self.assertEqual(plain.returncode, 0, plain.stderr)
        self.assertTrue(plain.stdout)
        self.assertEqual((result["status"], result["findings"]), (0, []), result["text"])
        self.assertEqual(result["output"], plain.stdout)

    def judge_binding(self, name, expected):
        """The program offloads nothing, so only its findings count, and not its status."""
        result = self.check("mpi_bindings", name, "faulty")
        self.assertEqual(verdicts(result), [expected.kind], result["text"])
        lines = [lines_in(result["findings"][0][c], expected.file)[0] for c in ("call", "earlier")]
        self.assertEqual(lines, [expected.line, expected.earlier_line], result["text"])
        result = self.check("mpi_bindings", name, "repaired")
        self.assertEqual((result["findings"], result["checked"]["messages"]), ([], 3))

    def test_requests(self):
        self.judge_all(scenarios("mpi_requests.c", ON_GPU), "mpi_scenarios")

    def test_lengths_epochs_and_late_misuse(self):
        self.for_each(
            lambda name, expected: self.judge(expected, ["mpi_scenarios", name]),
            scenarios("mpi_lengths.c", ON_GPU),
        )

    def test_an_unknown_library_runs_unharmed_and_unchecked(self):
        result = self.check("foreign_sender")
        self.assertEqual((result["status"], result["output"]), (3, "4322\n"), result["text"])
        self.assertIn("so 1 call of it went unchecked", result["text"])

    def test_the_hosts_memory(self):
        self.judge_all(scenarios("mpi_host.c", ON_GPU), "launch", "2", "mpi_scenarios")

    def test_close_buffers_give_no_finding(self):
        self.has_no_finding("3", "close_buffers")

    def test_long_messages_of_watched_arrays_are_unharmed(self):
        self.has_no_finding("2", "long_messages")

    @unittest.skipUnless(shutil.which("mpi_bindings"), "this was built without MPI's Fortran")
    def test_fortran(self):
        self.for_each(self.judge_binding, subroutines("mpi_bindings.f90"))

    def test_a_device_address_is_named_before_the_crash(self):
        name = "device_address_is_sent"
        expected = scenarios("mpi_device.c", ON_GPU)[name]
        is_aware = self.run_plainly("mpi_scenarios", "print_gpu_awareness", "repaired").stdout
        is_fault = ON_GPU and int(is_aware) == 0
        result = self.check("mpi_scenarios", name, "faulty")
        found = [(f["kind"], lines_in(f["call"], expected.file)[0]) for f in result["findings"]]
        self.assertEqual(found, [(expected.kind, expected.line)] * is_fault, result["text"])
        result = self.check("mpi_scenarios", name, "repaired")
        self.assertEqual((result["status"], result["findings"]), (0, []), result["text"])
