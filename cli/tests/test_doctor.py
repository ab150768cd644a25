import unittest
from pathlib import Path

from shakedown.doctor import doctor_node
from shakedown.node import programs
from shakedown.node.sanitizer_api import SIGN_OF_RECENT
from support import ROOT, TWO_CARDS, CommandTest


class Doctor(CommandTest):
    def doctor(self, status, **variables):
        return " ".join(self.shakedown(status, "doctor", **variables).split())

    def test_a_node_with_traps(self):
        self.pretend_gpus(TWO_CARDS.replace("8.0", "9.0"))
        libraries = self.folder / "llvm/lib"
        (libraries / "clang/14/include").mkdir(parents=True)
        (libraries / "clang/14/include/omp.h").touch()
        (libraries / "libomptarget-new-nvptx-sm_86.bc").touch()
        answers = (
            f'[ $1 = --version ] && echo "clang version 14.0.6" || echo "{libraries}/clang/14"'
        )
        self.script("clang", answers)
        self.script("ptxas", "echo 'Cuda compilation tools, release 13.0, V13.0.88'")
        self.script("mpiexec", 'shift 2; "$@"; "$@"')
        output = self.doctor(0, CC="clang", CUDA_LAUNCH_BLOCKING="1")
        for expected in (
            "ok GPU 0 NVIDIA A100-SXM4-40GB, sm_90, ECC enabled, GPU-aaaa",
            "WARN GPU 1 3 uncorrected memory errors",
            "compute mode Exclusive_Process",
            "hides missing waits",
            "ok offloading a region ran on",
            "starts 2 ranks as one job",
            "mpiexec starts separate one-rank jobs",
            "knows no sm_90",
            "whose code Clang 14.0.6 can't load",
        ):
            self.assertIn(expected, output)

    def test_no_offloading_is_a_failure(self):
        output = self.doctor(3, OMP_TARGET_OFFLOAD="disabled")
        self.assertIn("FAIL environment OMP_TARGET_OFFLOAD", output)
        self.assertRegex(output, "FAIL offloading .*OMP_TARGET_OFFLOAD")

    def test_the_sanitizer_api_is_looked_for_in_the_toolkit(self):
        library = self.folder / "toolkit/compute-sanitizer/libsanitizer-public.so"
        self.assertIn("Sanitizer API is missing", self.doctor(0, SHAKEDOWN_SANITIZER=str(library)))
        library.parent.mkdir(parents=True)
        library.write_bytes(SIGN_OF_RECENT)
        self.assertIn(
            f"is there: {library}", self.doctor(0, CUDA_HOME=str(self.folder / "toolkit"))
        )

    def test_a_recent_sanitizer_api_is_preferred_and_recommended(self):
        older, recent = (self.folder / name / "lib/libsanitizer-public.so" for name in "ab")
        for library, content in ((older, b""), (recent, SIGN_OF_RECENT)):
            library.parent.mkdir(parents=True)
            library.write_bytes(content)
        output = self.doctor(0, CUDA_HOME=str(self.folder / "a"), CUDA_PATH=str(self.folder / "b"))
        self.assertIn(f"is there: {recent}", output)
        self.assertNotIn("older than 13.5", output)
        output = self.doctor(0, SHAKEDOWN_SANITIZER=str(older))
        self.assertRegex(output, "older than 13.5.*pip install")

    def about_copy(self, status, source, old=b"", new=b"", appended=b""):
        """What the doctor says first of an edited copy of a program."""
        program = self.folder / "program"
        program.write_bytes(source.read_bytes().replace(old, new) + appended)
        program.chmod(0o755)
        output = " ".join(self.shakedown(status, "doctor", program).split())
        return output.partition(" this build ")[0]

    def test_a_program_that_lacks_a_library_is_a_failure(self):
        said = self.about_copy(3, ROOT / "libexec/probe", b"libomptarget.so", b"libomptarget.no")
        self.assertRegex(said, "^FAIL your program Clang .* not found: libomptarget.no")

    def test_a_program_that_cannot_offload_draws_a_warning(self):
        said = self.about_copy(0, Path("/bin/true"))
        self.assertRegex(said, "^WARN your program .*no OpenMP offloading runtime, no GPU code")

    def test_gpu_code_need_not_be_a_cubin(self):
        ptx = b"\0.version 6.3\n.target sm_75\n"
        said = self.about_copy(0, Path("/bin/true"), appended=ptx)
        self.assertRegex(said, "^ok your program .*, GPU code")

    def test_a_script_is_no_program(self):
        self.assertIn(
            "not a compiled program", self.shakedown(2, "doctor", ROOT / "libexec/launch")
        )


class DeviceCode(unittest.TestCase):
    def test_only_new_runtimes_read_abi_8(self):
        for compiler, abi, findings in (("19.1.7", 8, 1), ("19.1.7", 7, 0), ("22.1.8", 8, 0)):
            program = programs.Program(f"Clang {compiler}", cubin_abi=abi)
            self.assertEqual(len(list(doctor_node.check_device_code("p", program))), findings)
