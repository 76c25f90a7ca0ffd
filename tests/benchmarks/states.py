"""Rules with many states beside Golly's best algorithm for each, as ratios from one run (Linux).

python tests/benchmarks/states.py PATTERNS/states [SECTION ...]

Debian's bgolly has no Super algorithm, so it runs Super as a rule tree made from our diagram, and
History as its own LifeHistory.rule. It gets Larger than Life rules in the spelling that it knows.
"""

import csv
import random
import re
import shutil
from functools import partial

import numpy as np
from contestants import golly
from stepping import GOLLY_PATTERNS, main

import life_engine as life
from life_engine.rules.diagram import ORDER
from life_engine.rules.neighbourhoods import offset_of

# Never used for tuning.
UNSEEN = {
    "WireWorld/clocks.mcl": 10**7,
    "WireWorld/NylesHeise.mcl": 10**6,
    "Loops/Langtons-Loops.rle": 16_384,
    "Loops/Byl-Loop.rle": 8192,
    "Self-Rep/JvN/Boustrophedon-replicator.rle": 2**17,
    "Self-Rep/Codd/repeater-emitter-demo.rle": 2**22,
    "Other-Rules/HPP-demo.rle": 256,
    "Turmites/WormTrails.rle": 10**6,
    "Generations/Lava.mcl": 1024,
    "Larger-than-Life/Bosco.mcl": 20_000,
}
SOUPS = [
    ("345/2/4", 300, 1000),
    ("23/3/8", 1024, 1000),
    ("3457/357/5:T700,700", 700, 1000),
    ("LifeHistory", 256, 8000),
    ("LifeHistory", 1024, 1000),
]


def _rule_tree(rule):
    """The rule's diagram in a @TREE's order, which has the centre last."""
    offsets, entries, states = rule.diagram.offsets, rule.diagram.entries, rule.states
    lines, numbers = [], {}

    def number(cells, nodes):
        """`nodes` has a place in the diagram for each state of the centre."""
        key = len(cells), nodes.tobytes()
        if key not in numbers:
            is_read = cells and offset_of(cells[0]) in offsets
            after = (entries[nodes + state] if is_read else nodes for state in range(states))
            row = [number(cells[1:], each) for each in after] if cells else nodes
            numbers[key] = len(lines)
            lines.append(" ".join(map(str, [len(cells) + 1, *row])))
        return numbers[key]

    number(ORDER[1:], entries[rule.diagram.root + np.arange(states)])
    sizes = f"num_states={states}\nnum_neighbors=8\nnum_nodes={len(lines)}\n"
    return f"@RULE {rule}\n@TREE\n{sizes}" + "\n".join(lines) + "\n"


def _ranged_spelling(rule):
    """The older spelling of a Moore rule with one span for birth and one for survival, or None."""
    name = str(rule.unbounded())
    if match := re.fullmatch(r"(\d+)/(\d+)/(\d+)", name):
        spans = [[*map(int, counts)] for counts in match.groups()[:2]]
        if any(span != [*range(span[0], span[-1] + 1)] for span in spans):
            return None
        name = "R1,C{},S{}-{},B{}-{}".format(match[3], *(s[n] for s in spans for n in (0, -1)))
    if match := re.fullmatch(r"(R\d+,C\d+),S(\d+)-(\d+),B(\d+)-(\d+)(,N.)?", name):
        name = "{},M0,S{}..{},B{}..{}".format(*match.groups()) + (match[6] or ",NM")
    return name + f":{rule.grid}" * bool(rule.grid) if ".." in name else None


def _rivals(bench, job):
    """Each of Golly's algorithms that runs the job's rule, on a file with the rule as it needs."""
    pattern = life.load(job.file)
    rule, folder = pattern.rule, bench.scratch / "rules"
    if not folder.exists():
        shutil.copytree(GOLLY_PATTERNS.parent / "Rules", folder)
        shutil.copytree(bench.options.patterns / "rules", folder, dirs_exist_ok=True)
    if rule.family is life.Family.SUPER:
        (folder / f"{rule}.rule").write_text(_rule_tree(rule))
    spellings = {"Larger than Life": _ranged_spelling(rule)}
    if rule.family is life.Family.GENERATIONS:
        spellings["Generations"] = str(rule)
    elif rule.family is not life.Family.RANGED:
        spellings["RuleLoader"] = str(rule)
        spellings["JvN"] = str(rule) if re.match("JvN|Nobili32|Hutton32", str(rule)) else None

    def run(algorithm, spelling, job, timeout):
        file = bench.scratch / "for-golly.rle"
        cells = job.file.with_suffix(".rle").read_text().partition("!")[0]
        file.write_text(cells.replace(f"rule = {rule}", f"rule = {spelling}") + "!\n")
        return golly(algorithm, job._replace(file=file), timeout, ["-s", f"{folder}/"])

    return {
        f"Golly {algorithm}": partial(run, algorithm, spelling)
        for algorithm, spelling in spellings.items()
        if spelling
    }


def _workload(bench, row):
    if not (soup := re.fullmatch(r"soup side=(\d+) density=(\S+) rule=(\S+)", row["file"])):
        return row["file"].split("/")[1].split(".")[0], life.load(
            bench.options.patterns / row["file"]
        )
    side, numbers = int(soup[1]), random.Random(1)
    cells = [[numbers.random() < float(soup[2]) for _ in range(side)] for _ in range(side)]
    return f"soup {side}, {soup[3]}", life.from_array(cells, -side // 2, -side // 2, soup[3])


def suite(bench):
    """The workloads with many states."""
    life.add_rule_folder(bench.options.patterns / "rules")
    with (bench.options.patterns / "workloads.tsv").open() as table:
        rows = [*csv.DictReader(table, delimiter="\t")]
    jobs = (
        bench.job(
            *_workload(bench, row), int(row["generations"]), population=int(row["population"])
        )
        for row in rows
    )
    bench.table(jobs, partial(_rivals, bench))


def unseen(bench):
    """Patterns from Golly's collection that tuning never used."""
    bench.table(bench.from_golly(UNSEEN), partial(_rivals, bench))


def soups(bench):
    """Soups under Generations and History."""
    jobs = (bench.soup(side, generations, rule=rule) for rule, side, generations in SOUPS)
    bench.table(jobs, partial(_rivals, bench))


if __name__ == "__main__":
    main(__doc__, [suite, unseen, soups])
