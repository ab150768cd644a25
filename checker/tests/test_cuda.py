from checking import CheckTest, verdicts
from marks import scenarios

TENSOR_LOAD = "tensor_load_meets_a_kernel"


class Cuda(CheckTest):
    def judge_all(self, file, leaving_out=None):
        def judge_one(name, expected):
            self.judge(expected, ["cuda_static", name], record_as=name)
            self.judge(expected, ["cuda_shared", name])

        cases = scenarios(file, True)
        cases.pop(leaving_out, None)
        self.for_each(judge_one, cases)

    def test_kernels(self):
        self.judge_all("kernels.cu")

    def test_graphs(self):
        self.judge_all("graphs.cu")

    def need_hopper(self):
        result = self.check("cuda_static", "architecture", "repaired")
        if result["output"] != "900\n":
            self.skipTest("this needs a GPU of compute capability 9.0, and code for it")
        return result

    def test_bulk_copies_and_dependent_launches(self):
        self.need_hopper()
        self.judge_all("hopper.cu", leaving_out=TENSOR_LOAD)

    def test_tensor_loads(self):
        if "older than 13.5" in " ".join(self.need_hopper()["text"].split()):
            self.skipTest("this needs version 13.5 of the Sanitizer API")
        expected = scenarios("hopper.cu", True)[TENSOR_LOAD]
        self.judge(expected, ["cuda_static", TENSOR_LOAD], record_as=TENSOR_LOAD)

    def test_libraries(self):
        self.judge_all("libraries.cu")

    def test_no_harm(self):
        self.for_each(
            lambda name, _: self.leaves_unchanged("cuda_static", name, "repaired"),
            {**scenarios("harmless.cu", True), **scenarios("patching.cu", True)},
        )

    def test_order_through_flags_is_not_accused(self):
        self.for_each(
            lambda name, _: self.leaves_unchanged("cuda_static", name, "repaired"),
            scenarios("flags.cu", True),
        )

    def test_a_finding_names_the_kernel_and_the_bytes(self):
        result = self.check("cuda_static", "neighbours_share_one_byte", "faulty")
        (finding,) = result["findings"]
        self.assertEqual(finding["bytes"], {"start": 1001, "end": 1002})
        self.assertIn("the kernel set_bytes(char*, int) writes", result["text"])
        self.assertEqual(result["checked"]["launches"], 2)

    def test_without_observing_a_kernel_is_judged_by_its_arguments(self):
        command = ("cuda_static", "kernel_assumes_the_default_stream", "faulty")
        result = self.check(*command, options=["--order-only"])
        self.assertEqual(verdicts(result), ["possible streams-unordered"])
        self.assertIn("what 1 kernel touched", result["text"])

    def test_a_library_is_observed_on_request(self):
        command = ("scenarios", "unmodelled_call_is_judged_by_its_arguments", "faulty")
        result = self.check(*command, options=["--observe-libraries"])
        self.assertEqual(verdicts(result), ["missing-wait"], result["text"])

    def test_repeats_of_a_footprint_in_many_pieces_give_no_finding(self):
        result = self.check("scenarios", "region_wraps_rows_many_times", "repaired")
        self.assertEqual((result["status"], result["findings"]), (0, []), result["text"])

    def test_shaking_leaves_a_correct_program_right(self):
        command = ("cuda_static", "library_reads_what_a_kernel_wrote", "repaired")
        result = self.check(*command, options=["--shake", "--trace", "trace.json"])
        self.assertEqual((result["status"], result["output"]), (0, "131072\n"), result["text"])

    def test_memory_stays_flat_over_a_million_calls(self):
        early, late = map(int, self.check("cuda_static", "many_calls", "faulty")["output"].split())
        self.assertLess(late - early, 2000)
