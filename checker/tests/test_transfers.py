"""--transfers lists the wasted copies of a line, and has no advice once they are gone."""

from checking import CheckTest
from symptoms import command, marked, on_gpu, place, with_nvcc

BYTES = 8 << 16


class Transfers(CheckTest):
    def wastes(self, scenario):
        good, bad = (
            self.check(*command(scenario, form), options=["--transfers"])
            for form in ("repaired", "faulty")
        )
        self.assertEqual((good["status"], good["transfers"]), (0, []), good["text"])
        self.assertEqual(bad["status"], 0, bad["text"])
        for waste in bad["transfers"]:
            self.assertEqual(place(waste["call"]["stack"]), marked(scenario), bad["text"])
            self.assertGreater(waste["seconds"], 0)
        return {(w["kind"], w["array"]): w["count"] for w in bad["transfers"]}, bad["text"]

    def test_maps_in_a_loop(self):
        counts, text = self.wastes("maps_in_a_loop")
        expected = {
            ("repeated map", "weights[0:N]"): 9,
            ("repeated map", "x[0:N]"): 9,
            ("needless upload", "weights[0:N]"): 9,
            ("needless upload", "x[0:N]"): 9,
            ("needless download", "weights[0:N]"): 10,
            ("unread download", "x[0:N]"): 9,
        }
        self.assertEqual(counts, expected, text)
        self.assertIn(f"9 of 10 uploads of x[0:N] bring nothing new: {9 * BYTES:,} bytes", text)
        self.assertIn("target data map(to: weights[0:N])", text)
        self.assertIn("target data map(tofrom: x[0:N])", text)

    @on_gpu
    def test_an_output_is_uploaded(self):
        counts, text = self.wastes("output_is_uploaded")
        self.assertEqual(counts, {("unread upload", "y[0:N]"): 1}, text)

    def test_updates_that_nobody_reads(self):
        counts, text = self.wastes("updates_in_a_loop")
        self.assertEqual(counts, {("unread download", "x[0:N]"): 9}, text)

    @with_nvcc
    def test_cudas_own_copies(self):
        counts, text = self.wastes("constants_are_copied_in_a_loop")
        self.assertEqual(counts, {("needless upload", ""): 9}, text)
