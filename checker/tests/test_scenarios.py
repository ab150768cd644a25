from checking import ON_GPU, CheckTest
from marks import scenarios


class Scenarios(CheckTest):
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
