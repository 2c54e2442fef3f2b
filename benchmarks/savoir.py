"""The last stage of each quick recipe, and Savoir's controls, on several seeds from the recipes' one start.

    python benchmarks/savoir.py                      # savoir-quick.yaml, its shuffled control, and quick.yaml
    python benchmarks/savoir.py --only centred-form paper-form savoir-expected-utility savoir-shapley-only more-sft
    python benchmarks/savoir.py --only savoir-judge --rater batch/NAME@FOLDER

The same command goes on after a stop. Runs of one seed share their credit where they can.
"""

import argparse
import json
import logging
import shutil
import sys
import time
from pathlib import Path

import comity
from comity.training.config import read_config

RECIPES = Path(__file__).parents[1] / "recipes"
CONTROLS = ("savoir-shuffled", "savoir-expected-utility", "savoir-shapley-only", "savoir-judge")
START_SEED = 101
HEAD = {"reward_epochs": 6, "reward_learning_rate": 1e-3}  # a head has more to learn than an implicit reward model


def recipe(name):
    return read_config(RECIPES / f"{name}.yaml").chosen()


SAVOIR = recipe("savoir-quick")
STAGES = {
    "savoir": SAVOIR["stages"][-1],
    **{f"{form}-form": SAVOIR["stages"][-1] | HEAD | {"form": form} for form in ("centred", "paper")},
    **{method: SAVOIR["stages"][-1] | {"method": method} for method in CONTROLS},
    "quick": recipe("quick")["stages"][-1],
    "more-sft": SAVOIR["stages"][-2] | {"dialogues": 1000, "learning_rate": 5e-4},  # is it a plateau?
}


def copy_evaluations(of_start, target):
    """The start and the floors score the same in every run, so they are played once."""
    for name in ("parrot", "refuser", "prober"):
        shutil.copytree(of_start / name, target / name)
    shutil.copytree(max(of_start.glob("*-sft")), target / "before")


def run(out, name, seed, rater=None):
    if not (saved := out / f"{name}-{seed}.json").exists():
        config = SAVOIR | {"cache": out / "cache"}
        if not (start := out / "start" / "policy").exists():
            comity.train(config | {"stages": config["stages"][:-1]}, seed=START_SEED, out=start.parent, quiet=True)
        stage = STAGES[name] | ({"rater": rater} if name == "savoir-judge" else {})
        config |= {"scratch": None, "model": str(start), "stages": [stage], "evaluation": {"dev_tasks": 0}}
        if not (folder := saved.with_suffix("")).exists():
            copy_evaluations(start.parent / "evaluations", folder / "evaluations")
        began = time.process_time()
        result = comity.train(config, seed=seed, out=folder, quiet=True)
        saved.write_text(json.dumps(result | {"cpu": time.process_time() - began}))
    return json.loads(saved.read_text())


def evaluation(result):
    return Path(result["run"]) / "evaluations" / result["stages"][0]["name"]


def points(found):
    return f"{100 * found['mean']:+.1f} ({100 * found['low']:+.1f} to {100 * found['high']:+.1f})".replace("-", "−")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("runs/savoir"))
    parser.add_argument("--only", nargs="+", choices=STAGES, default=["savoir", "savoir-shuffled", "quick"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[4, 5, 6])
    parser.add_argument("--rater", help="the model that hands out the credit of savoir-judge")
    arguments = parser.parse_args()
    logging.getLogger("comity").setLevel(logging.ERROR)  # or each copied evaluation warns that it was not played
    out = arguments.out.resolve()
    print("| run | seed | tasks | start, % | end, % | gain | less `savoir` | CPU s |\n" + "|---" * 8 + "|")
    for seed in arguments.seeds:
        for name in arguments.only:
            result = run(out, name, seed, arguments.rater)
            start, end = (f"{100 * result[when]['rate']:.1f}" for when in ("before", "after"))
            gain, against = points(result["gain"]), ""
            if name in CONTROLS or name.endswith("-form"):
                savoir = run(out, "savoir", seed)
                against = points(comity.compare(evaluation(savoir), evaluation(result))["difference"])
            cells = f"`{name}`", seed, result["after"]["n"], start, end, gain, against, round(result["cpu"])
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except comity.ComityError as error:  # such as a batch to wait for
        sys.exit(str(error))
