"""hunt must run and judge another project's tests as CTest does."""

import re
import shutil

from shakedown.runs.attempt import POST_MORTEM_SECONDS
from support import CommandTest

NO_LIMIT = 10_000_000  # CTest's figure for a test that nothing limits


class OtherProjects(CommandTest):
    def setUp(self):
        super().setUp()
        self.pretend_gpus("")

    def verdicts(self):
        return {run["test"]: run["verdict"] for run in self.stored()}

    def test_tests_that_share_a_name(self):
        self.write("CTestTestfile.cmake", "add_test(other true)\nsubdirs(a b)\n")
        self.write("a/CTestTestfile.cmake", "add_test(unit true)\n")
        self.write("b/CTestTestfile.cmake", "add_test(unit sh -c [[echo second; false]])\n")
        self.hunt(1, "-n", 1, "-E", "other")
        self.assertEqual(self.verdicts(), {"unit (#1 in a)": "pass", "unit (#2 in b)": "failed"})
        replayed = self.replay(self.stored()[1]).stdout
        self.assertIn(b"3: second", replayed)
        self.assertIn(b"1 tests failed out of 1", replayed)
        self.assertIn("has these runs already", self.hunt(1, "-n", 1, "-I", "3,3"))

    def test_regular_expressions_judge(self):
        self.write(
            "CTestTestfile.cmake",
            """
            add_test(misses echo wrong)
            add_test(meets sh -c "echo right; false")
            add_test(skips echo absent)
            set_tests_properties(misses meets PROPERTIES PASS_REGULAR_EXPRESSION "right;fine")
            set_tests_properties(skips PROPERTIES SKIP_REGULAR_EXPRESSION "absent;gone")
            """,
        )
        output = self.hunt(1, "-n", 1, CTEST_OUTPUT_ON_FAILURE="1")
        self.assertEqual(self.verdicts(), {"misses": "failed", "meets": "pass", "skips": "skipped"})
        self.assertIn("Required regular expression not found. Regex=[right fine]", output)
        self.assertNotIn("SHAKEDOWN_SEED", self.stored()[0]["replay"])

    def test_any_signal_is_a_crash(self):
        names = ("ABRT", "BUS", "FPE", "ILL", "KILL", "SEGV", "TERM", "USR1", "XCPU")
        tests = [f"add_test({name} sh -c [[echo last; kill -{name} $$]])\n" for name in names]
        self.write("CTestTestfile.cmake", "".join(tests))
        self.assertIn("Subprocess aborted", self.hunt(1, "-n", 1))
        self.assertEqual(self.verdicts(), dict.fromkeys(names, "crash"))
        self.assertEqual({run["output"] for run in self.stored()}, {"last\n"})

    def test_a_failing_cleanup_fails_the_run(self):
        self.write(
            "CTestTestfile.cmake",
            """
            add_test(work true)
            add_test(audit false)
            set_tests_properties(work PROPERTIES FIXTURES_REQUIRED f)
            set_tests_properties(audit PROPERTIES FIXTURES_CLEANUP f)
            """,
        )
        self.assertIn("fixture's cleanup", self.hunt(1, "-n", 1, "-R", "work"))

    def test_the_projects_settings_hold(self):
        self.write(
            "CMakeLists.txt",
            """
            cmake_minimum_required(VERSION 3.22)
            project(P NONE)
            set(DART_TESTING_TIMEOUT 1 CACHE STRING "")
            include(CTest)
            add_test(NAME slow COMMAND sleep 100)
            add_test(NAME ignored COMMAND false)
            add_test(NAME prepared COMMAND test -f prepared)
            """,
        )
        self.shakedown(0, "hunt", "-n", 1, "-o", "configuring", "--", "cmake", "-B", "b")
        self.write(
            "b/CTestCustom.cmake",
            'set(CTEST_CUSTOM_TESTS_IGNORE ignored)\nset(CTEST_CUSTOM_PRE_TEST "touch prepared")\n',
        )
        self.hunt(1, "-n", 1, "--test-dir", "b")
        self.assertEqual(self.verdicts(), {"slow": "hang", "prepared": "pass"})

    def test_timeout_replaces_the_tests_own(self):
        self.write(
            "CTestTestfile.cmake",
            """
            add_test(tight sh -c [[sleep $NAP]])
            add_test(loose sleep 100)
            set_tests_properties(tight PROPERTIES TIMEOUT 0.1)
            set_tests_properties(loose PROPERTIES TIMEOUT 1000)
            """,
        )
        self.hunt(1, "-n", 1, "-R", "tight", NAP="100")
        self.hunt(0, "-n", 1, "-R", "tight", "--timeout", "1m", NAP="0.5")
        self.assertIn("hang", self.hunt(1, "-n", 1, "-R", "loose", "--timeout", "0.2s"))

    def limits(self, test, *options):
        """hunt's output, and the limits that CTest gave the test's fixture and then the test."""
        self.script("ctest", f"'{shutil.which('ctest')}' \"$@\" | tee '{self.folder}/ctest.log'")
        output = self.shakedown(0, "hunt", "-n", 1, "-o", test, "-R", test, *options)
        shutil.rmtree(self.folder / test)
        limits = re.findall(r"timeout computed to be: (\S+)", self.read("ctest.log"))
        return output, [float(limit) or NO_LIMIT for limit in limits]

    def test_there_is_a_limit_only_where_ctest_has_one(self):
        self.write(
            "CTestTestfile.cmake",
            """
            foreach(name prepare unset zero negative)
              add_test(${name} true)
            endforeach()
            set_tests_properties(prepare PROPERTIES FIXTURES_SETUP f)
            set_tests_properties(unset zero negative PROPERTIES FIXTURES_REQUIRED f)
            set_tests_properties(zero PROPERTIES TIMEOUT 0)
            set_tests_properties(negative PROPERTIES TIMEOUT -1)
            """,
        )
        output, limits = self.limits("unset")
        self.assertEqual(limits, [NO_LIMIT, NO_LIMIT])
        self.assertIn("CTest sets no time limit for unset.", output)
        output, limits = self.limits("unset", "--timeout", "100s")
        self.assertEqual(limits, [NO_LIMIT, 100 + POST_MORTEM_SECONDS])
        self.assertNotIn("no time limit", output)

        self.write("DartConfiguration.tcl", "TimeOut: 1500\n")
        self.assertEqual(self.limits("unset")[1], [1500, 1500 + POST_MORTEM_SECONDS])
        self.assertEqual(self.limits("negative")[1], [1500, 1500 + POST_MORTEM_SECONDS])
        self.assertEqual(self.limits("zero")[1], [1500, NO_LIMIT])

    def test_a_limit_may_start_with_a_match(self):
        self.write(
            "CTestTestfile.cmake",
            """
            add_test(late sh -c "echo go; sleep 100")
            set_tests_properties(late PROPERTIES TIMEOUT_AFTER_MATCH "0.2;go")
            """,
        )
        self.hunt(1, "-n", 1)
        self.assertEqual(self.verdicts(), {"late": "hang"})

    def test_tests_of_another_configuration_are_not_dropped(self):
        self.write(
            "CTestTestfile.cmake",
            """
            add_test(always true)
            if(CTEST_CONFIGURATION_TYPE STREQUAL Release)
              add_test(built false)
            else()
              add_test(built NOT_AVAILABLE)
            endif()
            """,
        )
        self.assertIn("name one with -C", self.hunt(2, "-n", 1))
        self.hunt(1, "-n", 1, "-C", "Release")
        self.assertEqual(self.verdicts(), {"always": "pass", "built": "failed"})
