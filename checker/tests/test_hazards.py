from checking import HERE, ROOT, CheckTest, lines_in

# The kind, and a piece of each of the two lines that the finding must name.
HAZARDS = {
    "fft_result_read_early": ("missing-wait", "// FAULT", "SD_FFT_FORWARD, data)"),
    "fft_input_unfinished": ("nowait-unfinished", "// FAULT", "omp target nowait"),
    "gemm_result_read_early": ("missing-wait", "// FAULT", "case_queue_product"),
    "input_overwritten_early": ("missing-wait", "// FAULT", "case_queue_scale"),
    "streams_unordered": ("streams-unordered", "// FAULT", "case_layer_stream(0), n"),
    "reduced_before_ready": ("missing-wait", "target update", "case_queue_scale"),
    "solver_result_read_early": ("missing-wait", "// FAULT", "QUEUE("),
    "info_read_early": ("missing-wait", "// FAULT", "QUEUE("),
    "plan_on_two_streams": ("shared-work-area", "line, line", "line, line"),
    "c2r_input_reused": ("destroyed-input", "// FAULT", "sd_fft_from_spectrum"),
    "c2r_not_hermitian": ("not-hermitian", "cufftExecC2R", None),
    "fft_status_ignored": ("failed-call", "// FAULT", None),
    "workspace_reused": ("small-workspace", "cusolverDnDormqr(", None),
    "info_never_read": ("info-unread", "cusolverDnDpotrf(", None),
    "host_pointer": ("host-pointer", "target is_device_ptr", None),
}


class Hazards(CheckTest):
    def run_hazard(self, name, form):
        launcher = ["launch", "2"] if name == "reduced_before_ready" else []
        program = ROOT / f"libexec/cases/hazards.{name}"
        result = self.check(
            "env",
            "SHAKEDOWN_REPEAT=2",
            *launcher,
            program,
            form,
            record_as=f"hazards.{name}.{form}",
        )
        return result, [finding for finding in result["findings"] if finding["certain"]]

    def judge_hazard(self, name, expected):
        kind, later, earlier = expected
        source = (HERE / f"{name}.c").read_text().splitlines()

        def names(call, text):
            return any(text in source[line - 1] for line in lines_in(call, f"{name}.c"))

        result, certain = self.run_hazard(name, "faulty")
        right = [
            finding
            for finding in certain
            if finding["kind"] == kind
            and names(finding["call"], later)
            and (earlier is None or names(finding["earlier"], earlier))
        ]
        self.assertTrue(right, result["text"])
        result, _ = self.run_hazard(name, "repaired")
        self.assertEqual(result["status"], 0, result["text"])

    def test_each_is_named_and_its_repair_passes(self):
        self.for_each(self.judge_hazard, HAZARDS)
