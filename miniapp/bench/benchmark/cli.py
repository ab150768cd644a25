"""The command line."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from benchmark.programs import Failure


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pwmini-benchmark",
        description="Measures the machine's ceilings, pwmini against them, and a dense-FFT peer.",
    )
    parser.add_argument(
        "cases",
        nargs="*",
        default=["si64", "si216", "si512"],
        metavar="CASE",
        help="built-in cases; the last gets the roofline and the model (default: si64 si216 si512)",
    )
    parser.add_argument(
        "--split", default="si216", metavar="CASE", help="the case to split (default: si216)"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("benchmark"),
        metavar="DIR",
        help="for benchmark.md, benchmark.json and roofline.png (default: benchmark)",
    )
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    try:
        # Imported late, so that --help works without these packages.
        from benchmark.measure import run_benchmark

        run_benchmark(arguments.cases, arguments.split, arguments.output)
    except ModuleNotFoundError as error:
        needs = "Matplotlib, and CuPy on a GPU or SciPy on the host"
        print(f"pwmini-benchmark: {error}. It needs {needs}.", file=sys.stderr)
        return 3
    except (Failure, OSError) as error:
        print(f"pwmini-benchmark: {error}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else 2
    return 0
