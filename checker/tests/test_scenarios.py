import os
import re

from checking import HERE, CheckTest, lines_in


def scenarios(file):
    """Yields each one's name, and its marks with their lines."""
    source = (HERE / file).read_text()
    if os.environ["SCENARIOS_USE"] == "cuda":
        source = source.partition("#ifdef WITH_MOCK")[0]
    for match in re.finditer(r"^SCENARIO\((\w+)\).*?^}", source, re.MULTILINE | re.DOTALL):
        first = source[: match.start()].count("\n") + 1
        lines = enumerate(match[0].splitlines(), first)
        marked = ((n, re.search(r"// ((possible )?[a-z-]+)$", text)) for n, text in lines)
        yield match[1], {mark[1]: number for number, mark in marked if mark}


class Scenarios(CheckTest):
    def judge(self, file, name, marks):
        earlier = marks.pop("earlier", None)
        ((expected, later),) = marks.items()
        result = self.check("scenarios", name, "faulty")
        said = [("" if f["certain"] else "possible ") + f["kind"] for f in result["findings"]]
        self.assertEqual(said, [expected], result["text"])
        self.assertEqual(result["status"], 0 if "possible" in expected else 1, result["text"])
        finding = result["findings"][0]
        self.assertIn(later, lines_in(finding["call"], file), result["text"])
        if earlier:
            self.assertEqual(lines_in(finding["earlier"], file)[0], earlier, result["text"])

        result = self.check("scenarios", name, "repaired")
        self.assertEqual((result["status"], result["findings"]), (0, []), result["text"])

    def judge_all(self, file):
        found = list(scenarios(file))
        self.assertGreater(len(found), 8)
        for name, marks in found:
            with self.subTest(name):
                self.judge(file, name, marks)

    def test_ordering(self):
        self.judge_all("ordering.c")

    def test_misuse(self):
        self.judge_all("misuse.c")
