from checking import CheckTest
from marks import expectation


class Fortran(CheckTest):
    def test_a_region_of_gcc_meets_cublas(self):
        self.judge(expectation("fortran.f90"), ["fortran"], "fortran")
        self.leaves_unchanged("fortran", "repaired")

    def test_a_modules_variable_is_stale(self):
        self.judge(expectation("fortran_module.f90"), ["fortran_module"])
