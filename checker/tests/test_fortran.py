from checking import CheckTest
from marks import expectation


class Fortran(CheckTest):
    def test_a_region_of_gcc_meets_cublas(self):
        self.judge(expectation("fortran.f90"), ["fortran"], "fortran")
        self.leaves_unchanged("fortran", "repaired")
