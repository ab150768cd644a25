from checking import ON_GPU, CheckTest, verdicts
from marks import scenarios


class Operands(CheckTest):
    def test_operands_and_statuses(self):
        marked = {name: it for name, it in scenarios("operands.c", ON_GPU).items() if it.kind}
        self.for_each(
            lambda name, expected: self.judge(expected, ["operand_scenarios", name]), marked
        )

    def test_a_refusal_is_no_certain_fault_if_the_program_has_another_way(self):
        for name in ("algorithms_are_tried", "another_routine_steps_in"):
            with self.subTest(name):
                result = self.check("operand_scenarios", name, "repaired")
                self.assertEqual(result["status"], 0, result["text"])
                self.assertEqual(verdicts(result), ["possible failed-call"], result["text"])
