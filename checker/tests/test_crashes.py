"""A crash or a hang gets its line: under the checker, and from a plain run's post-mortem."""

import json

from checking import CheckTest, verdicts
from symptoms import command, marked, on_gpu, place, with_nvcc

LAUNCH = ("launch", "3")


class Checked(CheckTest):
    def crash(self, scenario, kind="out-of-bounds"):
        result = self.check(*command(scenario), record_as=f"{scenario}.faulty")
        self.assertEqual((result["status"], verdicts(result)), (1, [kind]), result["text"])
        self.assertEqual(result["crashes"], [])
        return result["findings"][0], result["text"]

    def test_a_host_crash_gives_its_stack(self):
        result = self.check(*command("host_crashes"))
        (crash,) = result["crashes"]
        self.assertEqual(place(crash["call"]["stack"]), marked("host_crashes"))
        self.assertIn("CRASH: the host's code ends with SIGSEGV", result["text"])
        self.assertEqual(result["status"], 3)

    def test_a_child_may_crash_on_purpose(self):
        script = "symptoms host_crashes faulty; symptoms host_crashes repaired"
        self.assertEqual(self.check("sh", "-c", script)["crashes"], [])

    def test_a_hang_says_who_never_came(self):
        result = self.check(
            *LAUNCH, *command("one_rank_never_comes"), options=["--hang-after", "3s"]
        )
        self.assertIn("Ranks 0, 2 are in MPI_Barrier, and rank 1 never came.", result["text"])

    @on_gpu
    def test_a_region_that_crashes(self):
        finding, text = self.crash("region_crashes")
        self.assertEqual(place(finding["call"]["inside"]), marked("region_crashes"), text)

    @with_nvcc
    def test_a_stray_store_has_its_thread_and_address(self):
        finding, text = self.crash("kernel_strays")
        self.assertEqual(place(finding["call"]["inside"]), marked("kernel_strays"))
        self.assertIn(f"thread 9 of block 3 writes address {finding['address']:#x}", text)
        self.assertIn("The nearest buffer", text)

    @with_nvcc
    def test_a_freed_buffer_is_named(self):
        finding, text = self.crash("kernel_reads_freed_memory")
        self.assertEqual(place(finding["call"]["inside"]), marked("kernel_reads_freed_memory"))
        self.assertEqual(finding["buffer"]["size"], 64 << 20)
        self.assertIn("Free frees the buffer", text)

    @with_nvcc
    def test_a_misaligned_store(self):
        finding, _ = self.crash("kernel_is_misaligned", "kernel-crash")
        self.assertEqual(place(finding["call"]["inside"]), marked("kernel_is_misaligned"))
        self.assertEqual(finding["address"] % 16, 8)

    @with_nvcc
    def test_an_unobserved_launch_names_its_kernel(self):
        finding, _ = self.crash("kernel_strays_late")
        self.assertIn("store_far_in_step", finding["call"]["kernel"])
        self.assertIn("insist", self.crash("kernel_asserts", "kernel-crash")[0]["call"]["kernel"])


class Plain(CheckTest):
    def post_mortem(self, *words, limit="60s"):
        done = self.shakedown("hunt", "-n", "1", "-o", "runs", "--timeout", limit, "--", *words)
        self.assertEqual(done.returncode, 1, done.stdout)
        (stored,) = (self.folder / "runs").iterdir()
        run = json.loads(stored.read_text())
        stored.unlink()
        self.assertEqual(len(run.get("post_mortem", [])), 1, run)
        return run["post_mortem"][0], done.stdout

    def test_a_host_crash(self):
        crash, text = self.post_mortem(*command("host_crashes"))
        self.assertEqual(place(crash["sides"][0]["stack"]), marked("host_crashes"))
        self.assertIn(marked("host_crashes"), text)

    def test_ranks_that_hang(self):
        hang, text = self.post_mortem(*LAUNCH, *command("one_rank_never_comes"), limit="6s")
        sides = {side["words"]: side["stack"] for side in hang["sides"]}
        self.assertEqual(set(sides), {"Ranks 0, 2 are in MPI_Barrier", "Rank 1 is in host code"})
        self.assertEqual(
            place(sides["Ranks 0, 2 are in MPI_Barrier"]), marked("one_rank_never_comes")
        )
        self.assertIn("rank 1 never came", text)

    def test_a_test_that_hangs_under_ctest_keeps_its_cleanup(self):
        (self.folder / "CTestTestfile.cmake").write_text(
            "add_test(before sleep 2)\n"
            "add_test(hangs launch 2 symptoms one_rank_never_comes faulty)\n"
            f"add_test(after touch {self.folder}/cleaned)\n"
            "set_tests_properties(before PROPERTIES FIXTURES_SETUP f)\n"
            "set_tests_properties(hangs PROPERTIES FIXTURES_REQUIRED f TIMEOUT 4)\n"
            "set_tests_properties(after PROPERTIES FIXTURES_CLEANUP f)\n"
        )
        done = self.shakedown("hunt", "-n", "1", "-o", "runs", "-R", "hangs")
        self.assertIn("Rank 0 is in MPI_Barrier, and rank 1 never came", done.stdout)
        self.assertIn("First failure of hangs: hang", done.stdout + done.stderr)
        self.assertTrue((self.folder / "cleaned").exists())

    def test_the_program_sees_default_actions(self):
        script = "import signal as s; exit(s.getsignal(s.SIGSEGV) or s.getsignal(s.SIGRTMAX) or 0)"
        done = self.shakedown("hunt", "-n", "1", "-o", "runs", "--", "python3", "-c", script)
        self.assertEqual(done.returncode, 0, done.stdout)

    def names_line(self, scenario, limit="60s"):
        found, text = self.post_mortem(*command(scenario), limit=limit)
        self.assertEqual(place(found["sides"][0]["stack"]), marked(scenario), text)
        return text

    @on_gpu
    def test_regions(self):
        self.names_line("region_crashes")
        self.assertIn("at a barrier", self.names_line("region_waits_for_a_flag", "4s"))

    @with_nvcc
    def test_kernels_that_crash(self):
        for scenario in ("kernel_strays_late", "kernel_is_misaligned", "kernel_asserts"):
            with self.subTest(scenario):
                self.names_line(scenario)

    @with_nvcc
    def test_a_kernel_that_hangs(self):
        text = self.names_line("kernel_waits_for_a_flag", "4s")
        self.assertIn("1 warp in a loop that waits for memory to change", text)
        self.assertIn("31 warps at a barrier", text)
