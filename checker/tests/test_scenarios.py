import unittest

from checking import ON_GPU, ROOT, CheckTest, verdicts
from marks import scenarios

# The host device shows these only in regions that happen to run apart; see docs/checker-limits.md.
SMALL_OVERLAPS = {"regions_write_halves_that_overlap"}
ONE_REGION_AT_A_TIME = ["env", "LIBOMP_NUM_HIDDEN_HELPER_THREADS=1"]


class Mappings(CheckTest):
    program = "scenarios"
    prefix = ""  # of the recordings

    def judge_all(self, file):
        def judge_one(name, expected):
            prefix = ONE_REGION_AT_A_TIME if name in SMALL_OVERLAPS and not ON_GPU else []
            self.judge(expected, [*prefix, self.program, name], record_as=self.prefix + name)

        self.for_each(judge_one, scenarios(file, ON_GPU))

    def test_copies(self):
        self.judge_all("copies.c")

    def test_host_code(self):
        self.judge_all("host_code.c")

    def test_host_tasks(self):
        self.judge_all("host_tasks.c")

    def test_late_maps(self):
        self.judge_all("late_maps.c")

    def test_late_steps(self):
        self.judge_all("late_steps.c")

    def test_wide_reads(self):
        self.judge_all("wide_reads.c")

    def test_states_that_copies_have_moved(self):
        self.judge_all("moved.c")

    def test_moved_states_are_found_again_in_their_events(self):
        for name in ("dropped_result_is_uploaded_again", "unset_download_is_sent"):
            result = self.check(self.program, name, "faulty", options=("--events", name))
            (log,) = (self.folder / name).glob("*.events")
            replayed = self.run_plainly("replay", log).stdout
            self.assertEqual([replayed.partition(":")[0]], verdicts(result))

    def test_watching_does_no_harm_and_finds_nothing(self):
        def judge(name, _):
            result = self.leaves_unchanged(self.program, name, "repaired")
            self.assertEqual(result["findings"], [], result["text"])

        for file in ("watched.c", "reused.c"):
            self.for_each(judge, scenarios(file, ON_GPU))


@unittest.skipUnless((ROOT / "libexec/gnu_scenarios").exists(), "this needs GCC and a GPU")
class MappingsWithGcc(Mappings):
    program = "gnu_scenarios"
    prefix = "gnu."


class Globals(CheckTest):
    def test_changes_before_the_first_construct(self):
        self.for_each(
            lambda name, expected: self.judge(expected, ["global_scenarios", name]),
            scenarios("globals.c", ON_GPU),
        )


class Linking(CheckTest):
    def test_a_program_whose_stubs_stand_for_its_imports(self):
        self.assertEqual(self.leaves_unchanged("stubs")["checked"]["regions"], 1)


class Libraries(CheckTest):
    def judge_one(self, name, expected):
        self.judge(expected, ["scenarios", name], record_as=name)

    def test_ordering(self):
        self.for_each(self.judge_one, scenarios("ordering.c", ON_GPU))

    def test_misuse(self):
        self.for_each(self.judge_one, scenarios("misuse.c", ON_GPU))

    def test_no_harm(self):
        self.for_each(
            lambda name, _: self.leaves_unchanged("scenarios", name, "repaired"),
            scenarios("harmless.c", ON_GPU),
        )
