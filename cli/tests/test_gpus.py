from collections import Counter

from support import TWO_CARDS, CommandTest


class Dealing(CommandTest):
    def setUp(self):
        super().setUp()
        self.pretend_gpus(TWO_CARDS)
        self.script(
            "bad_card", 'echo "$CUDA_VISIBLE_DEVICES"; [ $CUDA_VISIBLE_DEVICES != GPU-bbbb ]'
        )

    def cards(self):
        return Counter(tuple(gpu["uuid"] for gpu in run["gpus"]) for run in self.stored())

    def test_a_bad_card_is_found(self):
        output = self.shakedown(1, "hunt", "-n", 20, "-o", "r", "--", "bad_card")
        self.assertEqual(self.cards(), {("GPU-aaaa",): 10, ("GPU-bbbb",): 10})
        self.assertIn("flaky on sm_80", output)
        self.assertIn("Confined to the card GPU-bbbb", output)
        run = self.stored()[0]
        self.assertEqual(run["gpus"][0]["model"], "NVIDIA A100-SXM4-40GB")
        self.assertEqual(run["libraries"]["driver"], "535.1")

    def test_only_visible_cards_are_used(self):
        for number, names in enumerate(("0", "GPU-aa", "0,7,1")):
            arguments = ("hunt", "-n", 2, "-o", f"r{number}", "--", "bad_card")
            self.shakedown(0, *arguments, CUDA_VISIBLE_DEVICES=names)

    def test_an_mpi_job_sees_all_cards(self):
        self.script("mpiexec", '[ "$CUDA_VISIBLE_DEVICES" = GPU-aaaa,GPU-bbbb ]')
        self.shakedown(0, "hunt", "-n", 2, "-o", "r", "--", "mpiexec", "-n", 2, "program")
        self.assertEqual(self.cards(), {("GPU-aaaa", "GPU-bbbb"): 2})

    def test_copies_run_at_once_on_one_card(self):
        self.script(
            "meet",
            'mkdir -p "$CUDA_VISIBLE_DEVICES"; cd "$CUDA_VISIBLE_DEVICES"; touch $$\n'
            "until [ $(ls | wc -l) = 3 ]; do sleep 0.01; done",
        )
        self.shakedown(0, "hunt", "-n", 6, "--contention", 3, "-o", "r", "--", "meet")
        self.assertEqual([run["contention"] for run in self.stored()], [3] * 6)
