"""What the checker could not follow to its end never passes with status 0."""

from checking import CheckTest
from marks import scenarios


class Unfollowed(CheckTest):
    def assert_limit(self, name, words):
        result = self.check("unfollowed", name, "faulty")
        self.assertEqual(result["status"], 3, result["text"])
        (limit,) = result["limits"]
        self.assertIn(words, limit)

    def test_a_construct_is_judged_though_nothing_waits(self):
        name = "nothing_waits_before_the_end"
        self.judge(scenarios("unfollowed.c", False)[name], ["unfollowed", name])

    def test_a_construct_that_never_ends(self):
        self.assert_limit("construct_outlives_the_program", "before one of its `nowait` constructs")

    def test_an_unknown_entry_point_counts_only_if_it_is_called(self):
        self.assert_limit("entry_point_is_unknown", "1 call of a runtime")
        self.leaves_unchanged("unfollowed", "entry_point_is_unknown", "repaired")
