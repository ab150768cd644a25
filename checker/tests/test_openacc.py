"""OpenACC's faults are found and worded as such, through GCC's runtime."""

import unittest

from checking import ON_GPU, ROOT, CheckTest
from marks import expectation, scenarios

MARKED = scenarios("openacc.c", ON_GPU)


class OpenAcc(CheckTest):
    def test_faults(self):
        def judge(name, expected):
            finding = self.judge(expected, ["openacc", name], record_as=f"openacc.{name}")
            self.assertNotRegex(finding["title"] + finding["repair"], r"\b(omp|nowait|map)\b")

        self.for_each(judge, {name: each for name, each in MARKED.items() if each.kind})

    def test_correct_programs(self):
        self.for_each(
            lambda name, _: self.leaves_unchanged("openacc", name, "repaired"),
            {name: each for name, each in MARKED.items() if not each.kind},
        )

    @unittest.skipUnless((ROOT / "libexec/openacc_arrays").exists(), "this needs gfortran")
    def test_fortran(self):
        finding = self.judge(expectation("openacc_arrays.f90"), ["openacc_arrays"])
        self.assertEqual(finding["earlier"]["operation"], "acc_update_self_async")
