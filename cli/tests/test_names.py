"""C++ names are shortened, and frames are told apart by whose they are."""

import unittest

from shakedown.base import names
from shakedown.check import frameworks, models, report, wording
from shakedown.check.stacks import Call, Frame

LONG = "std::tuple<double*, long, std::integral_constant<bool, ((1)>(2))>, std::allocator<char> >"


class Names(unittest.TestCase):
    def test_a_short_name_stays(self):
        self.assertEqual(names.shortened("void f<int>(char*, int)"), "void f<int>(char*, int)")

    def test_long_ones_lose_their_arguments(self):
        expected = {
            f"void thrust::THRUST_300001_SM_900_NS::fill<{LONG}>(int)": "thrust::fill<...>(...)",
            f"{LONG} Grid<{LONG}>::at<3>() const": "Grid<...>::at<...>() const",
            f"Grid<{LONG}>::operator()(int) const": "Grid<...>::operator()(...) const",
            f"Grid<{LONG}>::operator<(int)": "Grid<...>::operator<(...)",
            f"Grid<{LONG}>::operator bool() const": "Grid<...>::operator bool() const",
            f"(anonymous namespace)::step({LONG})": "(anonymous namespace)::step(...)",
            f"f({LONG})::{{lambda(int)#1}}::operator()(int)": (
                "f(...)::{lambda(...)#1}::operator()(...)"
            ),
        }
        self.assertEqual({name: names.shortened(name) for name in expected}, expected)

    def test_a_mangled_name_is_cut(self):
        self.assertEqual(len(names.shortened("_Z" + "N3abc" * 1000)), names.LONGEST_SHORTENED)

    def test_a_kernel_with_no_lines_is_named_once(self):
        call = Call("", (Frame("reverse(int*)", "_Z7reversePi+0x610", None),))
        self.assertEqual(report.stack_lines(call), ["      +0x610 in reverse(int*)"])

    def test_a_label_is_shortened_only_if_it_is_a_type(self):
        own = "the pressure (on the faces), from the density and the energy of the last step"
        for label, shown in {f"Functor<{LONG} >": "Functor<...>", own: own}.items():
            call = Call("cudaLaunchKernel", (), "launch", label=label)
            self.assertEqual(report._actor(call), f'the kernel "{shown}"')


class Owners(unittest.TestCase):
    def test_files(self):
        expected = {
            "/opt/kokkos/include/Cuda/Kokkos_Cuda_KernelLaunch.hpp": "Kokkos",
            "/opt/cuda/include/cccl/thrust/detail/fill.inl": "Thrust",
            "/opt/env/lib/python3.12/site-packages/torch/nn/modules/module.py": "PyTorch",
            "/tmp/torchinductor_me/ab/cabc.py": "PyTorch",
            "libtorch_cuda.so+0x1234": "PyTorch",
            "/opt/env/lib/python3.12/site-packages/solver/main.py": frameworks.PACKAGE,
            "/opt/env/lib/python3.12/contextlib.py": frameworks.SYSTEM,
            "/opt/gcc/include/c++/12/bits/invoke.h": frameworks.SYSTEM,
            "/home/me/nvcc_internal_extended_lambda_implementation": frameworks.SYSTEM,
            "/home/me/thrust/nozzle.cu": frameworks.OWN,
            "/home/me/kokkos/solver.cpp": frameworks.OWN,
        }
        self.assertEqual({file: frameworks.of_file(file) for file in expected}, expected)

    def test_a_function_goes_by_its_own_scope(self):
        self.assertEqual(frameworks.of_function("void Kokkos::fence<Own>(Own)"), "Kokkos")
        self.assertEqual(frameworks.of_function("std::vector<int> own<Kokkos::Cuda>()"), "")

    def test_each_repair_is_for_a_cause(self):
        causes = {cause for repairs in models.REPAIRS.values() for cause in repairs}
        self.assertEqual(causes - {*wording.KINDS, *wording.CAUSES}, set())
