"""Findings lead with the user's line, and have the program's own names and words."""

import unittest

from checking import ON_GPU, ROOT, CheckTest
from marks import expectation, scenarios

MARKED = scenarios("frameworks.c", ON_GPU)
LINES_OF_A_SCREEN = 24


class Frameworks(CheckTest):
    def faulty(self, scenario, *options):
        return self.check("frameworks", scenario, "faulty", options=options)

    def test_scenarios(self):
        self.for_each(lambda name, it: self.judge(it, ["frameworks", name]), MARKED)

    def test_the_users_line_comes_first_and_json_has_the_rest(self):
        result = self.faulty("instances_are_not_fenced")
        call = result["findings"][0]["call"]
        self.assertEqual(call["stack"][0]["line"], MARKED["instances_are_not_fenced"].line)
        self.assertEqual(call["stack"][-1]["function"], "main")
        self.assertEqual(call["through"][0]["function"], "kokkos_dispatch")
        self.assertNotIn("Kokkos_Mock", result["text"])
        self.assertLess(len(result["text"].splitlines()), LINES_OF_A_SCREEN)

    def test_kokkos_labels_and_words(self):
        text = self.faulty("instances_are_not_fenced")["text"]
        self.assertRegex(text, '(?s)"first fill".*through Kokkos.*"second fill".*is density, ')
        self.assertIn("Call Kokkos::fence()", text)

    def test_any_frame_or_label_can_be_suppressed(self):
        for pattern in ("kokkos_dispatch", "main", "second fill"):
            (self.folder / "known").write_text(f"streams-unordered {pattern}")
            result = self.faulty("instances_are_not_fenced", "--suppress", "known")
            self.assertEqual((result["status"], result["suppressed"]), (0, 1), pattern)

    def test_the_users_own_tool_stays(self):
        script = 'KOKKOS_PROFILE_LIBRARY=own sh -c "printenv KOKKOS_TOOLS_LIBS || echo unset"'
        self.assertEqual(self.check("sh", "-c", script)["output"], "unset\n")

    def test_ranges_do_not_split_a_finding(self):
        result = self.faulty("each_step_has_a_range")
        (finding,) = result["findings"]
        self.assertEqual(finding["call"]["ranges"], ["solve", "step 1"])
        self.assertIn('in "solve" > "step 0"', result["text"])

    def test_a_program_without_openmp_is_told_of_no_directive(self):
        result = self.faulty("reused_block_is_not_set")
        self.assertEqual(result["findings"][0]["buffer"]["name"], "block")
        self.assertNotRegex(result["findings"][0]["repair"], "map|omp")

    @unittest.skipUnless((ROOT / "libexec/cuda_static").exists(), "this needs a GPU and nvcc")
    def test_thrust(self):
        expected = expectation("thrust.cu")
        call = self.judge(expected, ["cuda_static", "algorithms_are_on_two_streams"])["call"]
        self.assertEqual((call["stack"][0]["line"], call["framework"]), (expected.line, "Thrust"))
