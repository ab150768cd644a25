"""--first-nan names the operation, the line and the element, and where the NaN came from."""

from checking import ON_GPU, CheckTest, verdicts
from symptoms import command, marked, place, with_nvcc

ODD_ONE = 777


class FirstNan(CheckTest):
    def search(self, scenario, form, *options):
        record_as = f"{scenario}.{form}"
        options = ["--first-nan", *options]
        return self.check(*command(scenario, form), options=options, record_as=record_as)

    def finds_none(self, scenario, *options):
        result = self.search(scenario, "repaired", *options)
        self.assertEqual((result["status"], verdicts(result)), (0, []), result["text"])

    def finds(self, scenario, *options):
        self.finds_none(scenario, *options)
        result = self.search(scenario, "faulty", *options)
        self.assertEqual((result["status"], verdicts(result)), (1, ["first-nan"]), result["text"])
        return result["findings"][0], result["text"]

    def finds_computed(self, scenario, launch):
        finding, text = self.finds(scenario)
        self.assertEqual((finding["launch"], finding["element"]), (launch, ODD_ONE), text)
        self.assertEqual(finding["title"], "a NaN is computed from numbers")
        if ON_GPU:
            self.assertEqual(place(finding["earlier"]["inside"]), marked(scenario), text)
            self.assertRegex(finding["call"]["thread"], r"thread \d+ of", text)
        return finding

    def test_a_region_computes_it(self):
        self.assertEqual(self.finds_computed("root_of_a_negative", 1)["buffer"]["name"], "y[0:N]")

    def test_in_a_late_step(self):
        self.finds_computed("quotient_fails_late", 1000)

    def test_from_an_upload(self):
        finding, text = self.finds("nan_is_uploaded")
        self.assertEqual(finding["title"], "a NaN comes from an upload")
        self.assertEqual(place(finding["earlier"]["stack"]), marked("nan_is_uploaded"), text)

    def test_from_unset_memory(self):
        finding, text = self.finds("nan_is_in_unset_memory", "--shake")
        self.assertEqual(finding["title"], "a NaN comes out of memory that nothing wrote")
        self.assertEqual(place(finding["earlier"]["stack"]), marked("nan_is_in_unset_memory"), text)

    def test_integers_are_no_nan(self):
        self.finds_none("integers_look_like_nan")

    def test_what_follows_from_a_suppressed_one_is_no_finding(self):
        (self.folder / "known").write_text("first-nan root_of_a_negative")
        result = self.search("root_of_a_negative", "faulty", "--suppress", "known")
        self.assertEqual((result["status"], result["suppressed"]), (0, 1), result["text"])

    @with_nvcc
    def test_kernels(self):
        for scenario, launch in (("root_fails_at_once", 1), ("root_fails_late", 2 * 5000 - 1)):
            thread = self.finds_computed(scenario, launch)["call"]["thread"]
            self.assertEqual(thread, "thread 9 of block 3")

    @with_nvcc
    def test_a_graph(self):
        self.finds_computed("root_fails_late_in_a_graph", 3 * 500 + 2)

    @with_nvcc
    def test_a_library(self):
        finding, text = self.finds("library_makes_nan")
        self.assertEqual(place(finding["call"]["stack"]), marked("library_makes_nan"), text)

    @with_nvcc
    def test_a_kernels_integers_are_no_nan(self):
        self.finds_none("kernel_stores_integers")
