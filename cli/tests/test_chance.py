import math
import random
import unittest
from fractions import Fraction

from shakedown.reports import chance


def tail(counts, runs, rate):
    rate = Fraction(rate)
    return float(sum(math.comb(runs, k) * rate**k * (1 - rate) ** (runs - k) for k in counts))


class Bounds(unittest.TestCase):
    def test_no_failures(self):
        self.assertEqual(chance.describe(0, 50), "below 5.8%")
        self.assertEqual(chance.describe(50, 50), "above 94%")
        self.assertEqual(chance.describe(0, 10**6), "below 0.0003%")
        self.assertEqual(chance.describe(10**6, 10**6), "above 99.9997%")

    def test_each_bound_leaves_five_percent(self):
        draw = random.Random(1)
        for _ in range(40):
            runs = draw.randint(2, 80)
            failures = draw.randint(1, runs - 1)
            low, high = chance.lower_bound(failures, runs), chance.upper_bound(failures, runs)
            self.assertAlmostEqual(tail(range(failures + 1), runs, high), 0.05, 4)
            self.assertAlmostEqual(tail(range(failures, runs + 1), runs, low), 0.05, 4)

    def test_large_counts_approach_the_normal_bound(self):
        self.assertAlmostEqual(chance.upper_bound(500_000, 10**6), 0.5 + 1.6449 * 0.0005, 5)

    def test_fisher(self):
        self.assertAlmostEqual(chance.of_so_many(4, 4, 0, 4), 1 / 70)
        self.assertAlmostEqual(chance.of_so_many(3, 4, 1, 4), 17 / 70)
        self.assertAlmostEqual(chance.of_so_many(0, 4, 4, 4), 1)
