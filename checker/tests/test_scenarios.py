from checking import ON_GPU, CheckTest
from marks import scenarios


class Scenarios(CheckTest):
    def judge_one(self, name, expected):
        self.judge(expected, ["scenarios", name], record_as=name)

    def test_ordering(self):
        self.for_each(self.judge_one, scenarios("ordering.c", ON_GPU))

    def test_misuse(self):
        self.for_each(self.judge_one, scenarios("misuse.c", ON_GPU))

    def test_copies(self):
        self.for_each(self.judge_one, scenarios("copies.c", ON_GPU))

    def test_host_code(self):
        self.for_each(self.judge_one, scenarios("host_code.c", ON_GPU))

    def test_watching_does_no_harm_and_finds_nothing(self):
        def judge(name, _):
            result = self.leaves_unchanged("scenarios", name, "repaired")
            self.assertEqual(result["findings"], [], result["text"])

        self.for_each(judge, scenarios("watched.c", ON_GPU))

    def test_no_harm(self):
        self.for_each(
            lambda name, _: self.leaves_unchanged("scenarios", name, "repaired"),
            scenarios("harmless.c", ON_GPU),
        )
