"""The methods and PaCPO's ablations on long talks with a reticent, impatient partner, all from one SFT start.

    python benchmarks/training.py --advantages    # how far the methods' advantages differ on the same dialogues
    python benchmarks/training.py                 # at equal dialogues; the same command goes on after a stop
    python benchmarks/training.py --equal calls   # at about equal model calls: those of PPO
    python benchmarks/training.py --tune          # learning rates, on training tasks and a seed that is not reported

Several copies may run at once: each takes the runs that no other holds.
"""

import argparse
import asyncio
import itertools
import json
import logging
import shutil
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

import comity
from comity.commands.train.players import open_players
from comity.runs.store import open_run
from comity.scenarios.load import load_scenarios
from comity.stats import mean_interval
from comity.training import methods, reinforce
from comity.training.config import read_config
from comity.training.learner import OldOutputs
from comity.training.policy import Policy
from comity.training.rollouts import kept, task_order

SCENARIOS = Path(__file__).parents[1] / "recipes" / "long"
GUESSER = {"teacher": "guesser", "only_verified": False}
SHARED = {"role": "Caller", "max_turns": 16, "max_tokens": 24, "concurrency": 64, "lora": None}
START = SHARED | {
    "scratch": {"layers": 2, "width": 64},
    "scenarios": [SCENARIOS],
    "vary": 300,
    "held_out": 0.2,
    "evaluation": {"dev_tasks": 0},
    "stages": [{"method": "sft", "dialogues": 2400, "epochs": 9, "batch": 8, "learning_rate": 3e-3, **GUESSER}],
}
DIALOGUES = 320
UPDATES = {"dialogues": DIALOGUES, "batch": 32, "minibatch": 16, "epochs": 2}
# A reply here is a few tokens, so λ by token would carry the final reward to every turn, and leave turn credit
# nothing to do.
CRITIC = {"learning_rate": 1.5e-3, "value_learning_rate": 1e-3, "lambda_by": "turn", "gae_lambda": 0.5}
GROUP = {"learning_rate": 1.5e-3}
SAVOIR = read_config(SCENARIOS.parent / "savoir-quick.yaml").stages[-1].chosen(without={"method", "dialogues"})
# Not tuned here: its rates are five times the quick recipe's, as PaCPO's came out to be.
SAVOIR |= {"updates": DIALOGUES // 8, "learning_rate": 5e-4, "reward_learning_rate": 1.5e-3}
METHODS = {
    **dict.fromkeys(("ppo", "pacpo"), CRITIC),
    **dict.fromkeys(("grpo", "dr-grpo", "gigpo", "graphgpo"), GROUP),
    **dict.fromkeys(("pacpo-same-world", "pacpo-shuffled", "pacpo-no-gate"), CRITIC),
    "savoir": SAVOIR,
}
SEEDS = (1, 2, 3, 4, 5)
TUNING_SEED = 101
TUNED = dict.fromkeys(("grpo", "ppo", "pacpo"), (2e-4, 6e-4, 1.5e-3))
PAIRS = 128  # of dialogues, for --advantages
LAMBDAS = ((0.95, "token"), (0.5, "turn"), (0.25, "turn"))


def prepare(out):
    """Train the start, and write its scenarios down once so that no run has to vary them again."""
    if not (out / "scenarios").exists():
        comity.train(START, out=out / "start", quiet=True)
        with open_run(out / "start") as store:
            division = store.document("division")
        (partial := out / "scenarios.partial").mkdir(exist_ok=True)
        for split, documents in division.items():
            for document in documents:
                (partial / f"{document['id']}.json").write_text(json.dumps(document | {"split": split}))
        partial.rename(out / "scenarios")


def run(out, name, method, seed, evaluation, **changes):
    """None where another copy of this script is doing it."""
    if (saved := out / f"{name}.json").exists():
        return json.loads(saved.read_text())
    config = SHARED | {"model": str(out / "start" / "policy"), "scenarios": [out / "scenarios"], "seed": seed}
    config |= {"evaluation": evaluation, "stages": [{"method": method} | UPDATES | METHODS[method] | changes]}
    done = next((policy.parent for policy in saved.parent.glob("*/policy")), None)
    if done and not (out / name).exists():  # the start and the floors score the same in every run
        for same in ("before", "parrot", "refuser", "prober"):
            shutil.copytree(done / "evaluations" / same, out / name / "evaluations" / same, dirs_exist_ok=True)
    began = time.process_time()
    try:
        result = comity.train(config, out=out / name, quiet=True)
    except comity.ComityError as error:
        if "in use by another process" in str(error):
            return None
        raise
    with open_run(out / name) as store:
        curve = [row["verified"] for row in store.rows() if "verified" in row]
    result |= {"curve": curve, "cpu": time.process_time() - began}
    saved.write_text(json.dumps(result))
    print(f"{name}: {result['cpu']:.0f} CPU seconds", flush=True)
    return result


def tune(out):
    evaluation = {"dev_tasks": 0, "limit": 1}
    for method, rates in TUNED.items():
        for rate in rates:
            if result := run(out, f"tuning/{method}-{rate:g}", method, TUNING_SEED, evaluation, learning_rate=rate):
                print(f"{method} at {rate:g}, verified in each batch:", *(f"{each:.0%}" for each in result["curve"]))


def compare_advantages(out):
    """Each method's token advantages against PaCPO's, on the start's dialogues and with the critic as it begins."""
    source = {"model": str(out / "start" / "policy"), "scenarios": [out / "scenarios"], "stages": ["pacpo"]}
    config, groups = read_config(SHARED | source), []
    keeping = replace(methods.METHODS["pacpo"], credit=lambda group: groups.append(group) or group.episodes)

    async def play():
        tasks = task_order(load_scenarios(config.scenarios, "train"), config.role, TUNING_SEED, 0, PAIRS)
        policy = Policy(config.model, config, torch.device("cpu"))
        async with open_players(config, None, config.model) as players, policy.sampler(1.0) as sampler:
            kept(await players.attempt(reinforce.play_group(keeping, 2, players, sampler, task) for task in tasks))

    def advantages(method, lam, by):
        """Of the tokens of the talk. The record only repeats what was settled."""
        credit = methods.METHODS[method].credit
        scored = [pair for group in groups for pair in zip(group.episodes, credit(group), strict=True)]
        zeros = [torch.zeros(sum(len(step.ids) for step in episode.steps)) for episode, _ in scored]
        olds = [OldOutputs(each, each, each) for each in zeros]
        batch = reinforce.with_critic(scored, olds, lam, by_turn=by == "turn")
        return torch.cat([example.advantages[: -len(example.steps[-1].ids)] for example in batch]).numpy()

    asyncio.run(play())
    credits = [credit for group in groups for credit in methods.METHODS["pacpo"].credit(group)]
    turns = [len(credit) - 1 for credit in credits]
    print(f"{len(turns)} dialogues, {fmean(n >= 6 for n in turns):.0%} of them with six or more policy turns")
    moved = Counter(len(credit) - 2 - at for credit in credits for at in np.flatnonzero(credit[:-1] > 0).tolist())
    print(f"Turns that PaCPO rewards, by how many more the policy took: {sorted(moved.items())}")
    print("\n| correlation with `pacpo` | " + " | ".join(f"λ {lam} by {by}" for lam, by in LAMBDAS) + " |")
    print("|---" * (len(LAMBDAS) + 1) + "|")
    for method in ("ppo", "pacpo-shuffled", "pacpo-no-gate"):
        found = [np.corrcoef(advantages("pacpo", *each), advantages(method, *each))[0, 1] for each in LAMBDAS]
        print(f"| `{method}` | " + " | ".join(f"{each:.2f}" for each in found) + " |")


def at_equal_calls(out, method, seed):
    """With as many dialogues as PPO's calls would pay for. Only probes and rollouts make a method dearer than PPO."""
    own, ppo = (run(out, f"methods/{name}-{seed}", name, seed, {"dev_tasks": 0}) for name in (method, "ppo"))
    if not (own and ppo) or not method.startswith(("pacpo", "savoir")):
        return own
    dialogues = round(DIALOGUES * calls(ppo) / calls(own))
    fewer = {"dialogues": dialogues} | ({"updates": max(1, dialogues // 8)} if method == "savoir" else {})
    return run(out, f"methods/{method}-{seed}-equal-calls", method, seed, {"dev_tasks": 0}, **fewer)


def calls(result):
    return sum(result["stages"][0]["calls"].values())


def shown(values, sign=""):
    interval = mean_interval([100 * value for value in values])
    ends = "" if interval["low"] is None else f" ({interval['low']:{sign}.1f} to {interval['high']:{sign}.1f})"
    return f"{interval['mean']:{sign}.1f}{ends}".replace("-", "−")


def tables(results):
    any_run = next(iter(results["ppo"].values()))
    for name, rate in {"SFT start": any_run["before"], **any_run["floors"]}.items():
        print(f"{name}: {rate['rate']:.1%} ({rate['low']:.1%} to {rate['high']:.1%}, n = {rate['n']})")
    rates = {method: {seed: each["after"]["rate"] for seed, each in runs.items()} for method, runs in results.items()}
    print("\n| method | Verified Success, % | less PaCPO | by seed | seeds that beat the start | model calls | CPU s |")
    print("|---|---|---|---|---|---|---|")
    for method in sorted(rates, key=lambda method: -fmean(rates[method].values())):
        runs, own = results[method].values(), rates[method]
        against = [rate - rates["pacpo"][seed] for seed, rate in own.items() if seed in rates["pacpo"]]
        cells = (
            f"`{method}`",
            shown(own.values()),
            "" if method == "pacpo" else shown(against, "+"),
            ", ".join(f"{100 * rate:.0f}" for rate in own.values()),
            f"{sum(each['gain']['low'] > 0 for each in runs)} of {len(runs)}",
            f"{fmean(map(calls, runs)):,.0f}",
            f"{fmean(each['cpu'] for each in runs):.0f}",
        )
        print("| " + " | ".join(cells) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, default=Path("runs/training"))
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--advantages", action="store_true")
    parser.add_argument("--equal", choices=("dialogues", "calls"), default="dialogues")
    parser.add_argument("--only", nargs="+", choices=METHODS, default=METHODS, help="ppo and pacpo are always run")
    arguments = parser.parse_args()
    logging.getLogger("comity").setLevel(logging.ERROR)  # or each copied evaluation warns that it was not played
    prepare(out := arguments.out.resolve())
    if arguments.tune or arguments.advantages:
        return tune(out) if arguments.tune else compare_advantages(out)
    results = {method: {} for method in ("ppo", "pacpo", *arguments.only)}
    for seed, method in itertools.product(SEEDS, results):
        if arguments.equal == "calls":
            result = at_equal_calls(out, method, seed)
        else:
            result = run(out, f"methods/{method}-{seed}", method, seed, {"dev_tasks": 0})
        if result:
            results[method][seed] = result
    return tables({method: runs for method, runs in results.items() if runs})


if __name__ == "__main__":
    main()
