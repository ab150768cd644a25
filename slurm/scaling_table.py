"""Prints the speed-up of pwmini runs over the one with the fewest ranks, from their JSON files."""

import json
import sys
from pathlib import Path


def main() -> None:
    files = [path for path in map(Path, sys.argv[1:]) if path.is_file()]
    results = [json.loads(path.read_text()) for path in files]
    rows = sorted((run["platform"]["ranks"], run["timers"], run["verdict"]) for run in results)
    print("ranks   seconds    in MPI  speed-up  efficiency  verdict")
    for ranks, timers, verdict in rows:
        fewest, reference, _ = rows[0]
        speed_up = reference["total"] / timers["total"]
        print(
            f"{ranks:5} {timers['total']:9.2f} {timers['mpi']:9.2f} {speed_up:9.2f}"
            f" {speed_up * fewest / ranks:11.0%}  {verdict}"
        )


main()
