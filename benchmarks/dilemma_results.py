"""Train the runs behind the dilemma table in docs/results.md, then print the tables.

    python benchmarks/dilemma_results.py [--out runs/dilemmas] [--concurrency 2] [--tables] [PATTERN ...]

It resumes, and trains the two headline results first. A PATTERN such as 'clean-up/*' picks runs by name.
"""

import argparse
import fnmatch
import itertools
from pathlib import Path

from comity.commands.dilemma.command import MEASURES, Running, train
from comity.runs.store import open_run
from comity.stats import mean_interval

GAMES = ("escape-room", "clean-up", "harvest")
SPREAD = "py/mpe2.simple_spread_v4:parallel_env"

# arXiv 2610.07881, for each of GAMES: collective return / Nash welfare / lowest return
PAPER = {
    "ppo": ("−0.25", "248 / 37 / 5", "211 / 30 / 28"),
    "tr-ei": ("17.0", "1,530 / 70 / 0", "657 / 6 / 1"),
    "tr-svo": ("14.9", "1,405 / 65 / 5", "744 / 27 / 3"),
    "tr-ia": ("17.0", "964 / 178 / 96", "−1,935 / 0 / −771"),
    "sra-ei": ("15.75", "1,286 / 214 / 83", "416 / 36 / 9"),
    "sra-svo": ("4.7", "1,205 / 210 / 84", "213 / 30 / 24"),
    "sra-ia": ("0", "590 / 102 / 40", "212 / 30 / 27"),
    "srr-ei": ("0", "1,512 / 85 / 0", "−1,604 / 15 / −522"),
    "srr-ei+v": ("", "", ""),
    "srr-svo": ("0", "1,357 / 72 / 0", "280 / 19 / 4"),
    "srr-ia": ("", "", ""),
    "srr-ia+v": ("17.0", "1,353 / 270 / 252", "271 / 15 / 0"),
}
HEADLINES = {"escape-room/sra-ei": 24, "clean-up/srr-ia+v": 8}  # their seeds; the other cells have five
COSTLY = ("clean-up/srr-ia", "clean-up/tr-ia")


def seeds(count):
    """The defaults were chosen on seeds from 101 up, and on none of these."""
    return range(31, 31 + count)


# name: game, method, what differs from the shipped defaults, and the reporting seeds
RUNS = {
    **{
        f"{game}/{method}": (game, method, {}, seeds(HEADLINES.get(f"{game}/{method}", 5)))
        for game in GAMES
        for method in PAPER
    },
    **{
        f"standing/{n}-agents": ("escape-room", "srr-ia+v", {"agents": n, "standing": 1.4}, range(1, 9)) for n in (7, 5)
    },
    **{
        f"group-size/{n}-{method}": ("escape-room", method, {"agents": n}, range(1, 4))
        for n in (2, 3, 7, 9, 12)
        for method in ("sra-ei", "srr-ia+v")
    },
    "short/valuations": ("clean-up", "sra-ei", {"valuations": (2, 2, 1, 1, 1), "steps": 700_000}, range(1, 2)),
    "short/gru": ("escape-room", "tr-ei", {"recurrent": True, "steps": 60_000}, range(1, 2)),
    "short/partial-cnn": (
        "harvest",
        "ppo",
        {"view": "partial", "horizon": 200, "steps": 20_000, "measured_steps": 2000},
        range(1, 2),
    ),
    "short/mpe2-spread": (
        SPREAD,
        "sra-ei",
        {"steps": 40_000, "warm_up": 5000, "rollout": 50, "measured_steps": 4000},
        range(1, 2),
    ),
}


def figure(value):
    return (f"{value:z,.0f}" if abs(value) >= 100 else f"{value:z.1f}").replace("-", "−")


def cell(values):
    mean = mean_interval(values)
    return figure(mean["mean"]) + ("" if mean["low"] is None else f" ({figure(mean['low'])} to {figure(mean['high'])})")


def finished_rows(folder):
    if not (folder / "run.db").exists():
        return []
    with open_run(folder) as store:
        return [row for row in store.rows() if row["error"] is None]


def line(name, rows):
    """A table's row. One that lacks some of its seeds gives no figures."""
    (table, _, label), planned = name.partition("/"), len(RUNS[name][3])
    paper = [PAPER[label][GAMES.index(table)]] if table in GAMES else []
    if len(rows) < planned:
        cells = [f"{len(rows)} of {planned}", "not measured", "", "", *paper, "", "", ""]
    else:
        totals = [row["collective"] for row in rows]
        cells = [str(planned), *(cell([row[measure] for row in rows]) for measure in MEASURES), *paper]
        cells += [f"{figure(min(totals))}, {figure(max(totals))}", f"{rows[0]['steps']:,}"]
        cells.append(f"{sum(row['cpu_seconds'] for row in rows) / planned:.0f}")
    return f"| {label} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--out", type=Path, default=Path("runs/dilemmas"))
    parser.add_argument("--concurrency", type=int)
    parser.add_argument("--tables", action="store_true", help="print what is stored, and train nothing")
    options = parser.parse_args()
    names = [name for name in RUNS if any(fnmatch.fnmatch(name, pattern) for pattern in options.patterns)]
    in_order = sorted(names, key=lambda name: (name not in HEADLINES, not name.startswith(GAMES), name in COSTLY))
    for name in () if options.tables else in_order:
        train(*RUNS[name], Running(options.out / name, options.concurrency, quiet=True))
    for table, group in itertools.groupby(names, lambda name: name.partition("/")[0]):
        paper = ["the paper"] if table in GAMES else []
        heads = [table, "seeds", "collective", "Nash", "lowest", *paper, "worst, best seed", "steps", "CPU s a seed"]
        print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
        print(*(line(name, finished_rows(options.out / name)) for name in group), sep="\n")


if __name__ == "__main__":
    main()
