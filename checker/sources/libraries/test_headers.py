"""The dense table against NVIDIA's headers, which are in the folder that CUDA_INCLUDE names."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path
from typing import NamedTuple

PROTOTYPE = re.compile(r"(\w+)\s+(?:CUBLASWINAPI|CUSOLVERAPI)\s+(\w+)\s*\(([^()]*)\)\s*;")
PARAMETER = re.compile(r"(const )?([\w ]+?) ?((?:\* ?(?:const )?)*)\b(\w+)(\[\])?")

STATUSES = {"cublasStatus_t", "cusolverStatus_t"}
FLOATING = {"float", "double"}
DATA_TYPES = {"cudaDataType", "cudaDataType_t"}
INTEGER_BYTES = {"signed char": 1, "int": 4, "int64_t": 8, "long long int": 8, "size_t": 8}
ELEMENTS = {
    "void": "void",
    "__half": "real2",
    "float": "real4",
    "double": "real8",
    "cuComplex": "complex4",
    "cuDoubleComplex": "complex8",
    "int": "integer4",
    "int64_t": "integer8",
}

# The manual calls these inputs, though the header doesn't make them const.
INPUTS_WITHOUT_CONST = re.compile(r"cusolverDn.potrsBatched A")


class Parameter(NamedTuple):
    name: str
    type: str  # what remains without the pointers
    pointers: int
    const: bool


def read_header(name):
    text = (Path(os.environ["CUDA_INCLUDE"]) / name).read_text()
    return re.sub(r"/\*.*?\*/|//[^\n]*", " ", text, flags=re.DOTALL)


def parse_parameters(text):
    parameters = []
    for declaration in text.split(","):
        const, base, stars, name, array = PARAMETER.fullmatch(
            " ".join(declaration.split())
        ).groups()
        parameters.append(Parameter(name, base, stars.count("*") + bool(array), bool(const)))
    return parameters


def signatures(*options, symbols=()):
    done = subprocess.run(
        ["dense_signatures", *options],
        input="\n".join(symbols),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def symbols_of(row):
    for pattern in row["names"].split():
        before, letters, after = re.fullmatch(r"(\w*)(?:\[(\w+)\])?(\w*)", pattern).groups()
        for letter in letters or [""]:
            for suffix in ["", "_64"] if row["has_64"] else [""]:
                yield row["prefix"] + before + letter + after + suffix


class AllRoutines(unittest.TestCase):
    """What the checker assumes of every routine that it diverts, with or without a row."""

    MOST_WORDS = 48  # CK_WORDS
    DECLARATION = re.compile(
        r"(\w+[ *]*?)\s*\b((?:cu(?:blas|fft|solver|sparse|rand|dnn)|nccl)[A-Z]\w*)"
        r"\s*\(([^();{}]*)\)\s*;"
    )

    @classmethod
    def setUpClass(cls):
        names = ("cublas*.h", "cufft.h", "cufftXt.h", "cusolver*.h", "cusparse.h", "curand.h")
        names += ("cudnn*.h", "nccl.h")
        files = [file for name in names for file in Path(os.environ["CUDA_INCLUDE"]).glob(name)]
        text = re.sub(r"\b[A-Z]+API\b", " ", "".join(read_header(file.name) for file in files))
        text = re.sub(r"\breturn\b[^;]*;", "", text)  # the calls in inline functions
        cls.routines = {m[2]: (m[1].strip(), m[3]) for m in cls.DECLARATION.finditer(text)}

    def test_only_a_status_is_read_as_one(self):
        lines = [f"{name} {int(f'{name}_v2' in self.routines)}" for name in self.routines]
        givers = signatures("--statuses", symbols=lines)
        self.assertGreater(len(givers), 1000)
        self.assertNotIn("cublasDdot", givers)
        others = {name: self.routines[name][0] for name in givers}
        status = re.compile(r"\w+Status(_t)?|cufftResult(_t)?|ncclResult_t")
        self.assertEqual({n: kind for n, kind in others.items() if not status.fullmatch(kind)}, {})

    def test_every_argument_is_passed_on(self):
        most = max(parameters.count(",") + 1 for _, parameters in self.routines.values())
        self.assertLessEqual(most, self.MOST_WORDS)


class Headers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        names = ["library_types.h", "cublas_api.h", "cusolver_common.h", "cusolverDn.h"]
        text = "\n".join(read_header(name) for name in names)
        cls.enums = DATA_TYPES | set(re.findall(r"typedef\s+enum[^;]*\}\s*(\w+)\s*;", text))
        cls.handles = set(re.findall(r"typedef\s+struct\s+\w+\s*\*\s*(\w+)\s*;", text))
        cls.prototypes = {name: (result, rest) for result, name, rest in PROTOTYPE.findall(text)}
        cls.routines = signatures(symbols=cls.prototypes)

    def declared(self, symbol):
        result, parameters = self.prototypes[symbol]
        self.assertIn(result, STATUSES)
        return parse_parameters(parameters)

    def passed_in_words(self, symbol):
        return [p for p in self.declared(symbol) if p.pointers or p.type not in FLOATING]

    def summary(self, parameter):
        if parameter.pointers:
            return [parameter.name, "pointer", 8]
        if parameter.type in self.handles:
            return [parameter.name, "handle", 8]
        if parameter.type in self.enums:
            return [parameter.name, "integer", 4]
        return [parameter.name, "integer", INTEGER_BYTES[parameter.type]]

    def operands(self):
        """Yields each operand that a row models, with its routine's symbol and parameters."""
        for routine in self.routines:
            declared = {p.name: p for p in self.declared(routine["symbol"])}
            for operand in routine["operands"]:
                if not operand["ignored"]:
                    yield routine["symbol"], declared, operand

    def test_each_symbol_of_a_row_is_declared_and_has_no_other_row(self):
        named = [symbol for row in signatures("--rows") for symbol in symbols_of(row)]
        self.assertIn("cublasDgemm_v2", named)
        self.assertCountEqual(named, [routine["symbol"] for routine in self.routines])

    def test_the_legacy_interface_has_no_rows(self):
        legacy = [name for _, name, _ in PROTOTYPE.findall(read_header("cublas.h"))]
        self.assertIn("cublasDdot", legacy)
        self.assertEqual(signatures(symbols=legacy), [])

    def test_parameters(self):
        for routine in self.routines:
            with self.subTest(routine["symbol"]):
                declared = self.passed_in_words(routine["symbol"])
                self.assertEqual(routine["parameters"], [self.summary(p) for p in declared])

    def test_elements(self):
        for symbol, declared, operand in self.operands():
            with self.subTest(symbol, operand=operand["name"]):
                parameter = declared[operand["name"]]
                self.assertEqual(parameter.pointers, 2 if operand["in_table"] else 1)
                self.assertIn(operand["element"], ["any", ELEMENTS[parameter.type]])

    def test_just_the_pointers_without_const_are_written(self):
        written = {(symbol, it["name"]) for symbol, _, it in self.operands() if it["written"]}
        for symbol, declared, operand in self.operands():
            name = operand["name"]
            with self.subTest(symbol, operand=name):
                is_input = declared[name].const or INPUTS_WITHOUT_CONST.match(f"{symbol} {name}")
                self.assertEqual((symbol, name) in written, not is_input)

    def test_the_layout_of_an_operand_follows_its_pointer(self):
        for symbol, declared, operand in self.operands():
            with self.subTest(symbol, operand=operand["name"]):
                names = [p.name for p in declared.values() if p.type not in DATA_TYPES]
                following = " ".join(names[names.index(operand["name"]) + 1 :])
                layout = re.match(r"((?:ld|inc)\w+)? ?(stride\w+)?", following).groups("")
                self.assertEqual((operand["leading"], operand["stride"]), layout)

    def test_the_type_of_an_operand_is_named_after_it(self):
        for symbol, declared, operand in self.operands():
            with self.subTest(symbol, operand=operand["name"]):
                if operand["compute_type"]:
                    self.assertEqual(declared[operand["compute_type"]].type, "cublasComputeType_t")
                    self.assertEqual(operand["type"], "Ctype")
                elif operand["type"]:
                    self.assertIn(declared[operand["type"]].type, DATA_TYPES)
                    subject = re.sub("(data)?type", "", operand["type"].lower())
                    subjects = ["c", "s"] if subject == "cs" else [subject, subject + "array"]
                    self.assertIn(operand["name"].lower(), subjects)

    def test_size_queries(self):
        for routine in self.routines:
            with self.subTest(routine["symbol"]):
                self.check_size_query(routine)

    def check_size_query(self, routine):
        query = routine["size_query"]
        symbol = routine["symbol"] + "_bufferSize"
        if symbol not in self.prototypes or self.declared(symbol) != self.passed_in_words(symbol):
            self.assertIsNone(query)
            return
        self.assertIsNotNone(query)
        self.assertEqual(query["symbol"], symbol)
        self.assertEqual(query["arguments"].count("&size"), 1)
        declared = self.declared(symbol)
        self.assertEqual(len(query["arguments"]), len(declared))

        given = {parameter[0]: parameter for parameter in routine["parameters"]}
        size = ("workspaceinbytesondevice", "size_t") if query["in_bytes"] else ("lwork", "int")
        for argument, parameter in zip(query["arguments"], declared):
            if argument in given:
                self.assertEqual(given[argument], self.summary(parameter))
                continue
            self.assertEqual((parameter.pointers, parameter.const), (1, False))
            self.assertIn(parameter.type, INTEGER_BYTES)
            self.assertEqual((parameter.name.lower(), parameter.type) == size, argument == "&size")


if __name__ == "__main__":
    unittest.main()
