"""Whether a kernel surely uses a loaded value, by listings in nvdisasm's form."""

import unittest

from shakedown.check import data_flow, kernel_code

LOAD = "LDS R5, [R11]"
ADD = "FADD R6, R5, R7"
STORE = "STG.E desc[UR4][R2.64], R6"


def function(*lines):
    listing = [".text.kernel:"]
    for line in lines:
        offset = 16 * sum(not each.endswith(":") for each in listing)
        listing.append(line if line.endswith(":") else f"        /*{offset:04x}*/  {line} ;")
    return kernel_code.parse("\n".join(listing))["kernel"]


def is_used(*lines):
    return data_flow.is_used(function(*lines, "EXIT"), 0)


class DataFlow(unittest.TestCase):
    def test_arithmetic_and_a_store_use_it(self):
        self.assertTrue(is_used(LOAD, ADD, STORE))
        self.assertTrue(is_used(LOAD, ADD, "STS [R11], R6"))
        self.assertTrue(is_used("LDS.64 R4, [R11]", ADD, STORE))
        self.assertTrue(is_used(f"@P0 {LOAD}", f"@P0 {ADD}", f"@P0 {STORE}"))
        self.assertTrue(is_used(LOAD, "@P0 BRA `(.L_x_1)", "MOV R9, R8", ".L_x_1:", ADD, STORE))

    def test_a_condition_may_throw_it_away(self):
        self.assertFalse(is_used(LOAD, ADD, f"@P0 {STORE}"))
        self.assertFalse(is_used(LOAD, "FSEL R6, R5, RZ, P0", STORE))
        self.assertFalse(is_used(LOAD, ADD, "@P0 EXIT", STORE))
        self.assertFalse(is_used(LOAD, ADD, "@P0 BRA `(.L_x_1)", STORE, ".L_x_1:"))

    def test_copying_or_overwriting_is_no_use(self):
        self.assertFalse(is_used(LOAD, "STS [R12], R5"))
        self.assertFalse(is_used(LOAD, "MOV R5, R8", ADD, STORE))

    def test_a_load_and_a_store_lead_to_their_arithmetic(self):
        code = function(LOAD, "MOV R9, R8", ADD, STORE)
        load, _, add, store = code.instructions.values()
        self.assertIs(next(data_flow.relatives(code, load)), add)
        self.assertIs(next(data_flow.relatives(code, store)), add)
