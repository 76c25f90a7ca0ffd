"""Check the populations of the large workloads, and the budget, through the command line (Linux).

python tests/benchmarks/check_workloads.py PATTERNS
"""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

SMALL_BUDGET, ALLOWED_MEGABYTES = 128, 160


def run(*arguments):
    """The population, and the process's peak in megabytes."""
    command = [sys.executable, "-m", "life_viewer", "run", "--json", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        population = json.load(child.stdout)["population"]
        return population, os.wait4(child.pid, 0)[2].ru_maxrss / 1024


def check(name, right):
    print("ok  " if right else "FAIL", name)
    return right


if __name__ == "__main__":
    folder, results = Path(sys.argv[1]), []
    with (folder / "workloads.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            job, expected = (
                (folder / row["file"], "-g", row["generations"]),
                int(row["population_after"]),
            )
            results.append(check(row["file"], run(*job)[0] == expected))
            if "unlimited-novelty" in row["file"]:
                population, peak = run(*job, "--memory", SMALL_BUDGET)
                above_idle = peak - run("glider", "-g", 4)[1]
                name = f"the same in {SMALL_BUDGET} MB: {above_idle:.0f} MB above idle"
                results.append(
                    check(name, population == expected and above_idle <= ALLOWED_MEGABYTES)
                )
    sys.exit(not (results and all(results)))
