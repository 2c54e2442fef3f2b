"""The training benchmarks run from end to end, on a model too small to learn anything."""

import importlib.util
import sys

from support.training import RECIPES

TINY = {"scratch": {"layers": 1, "width": 32}, "vary": 3, "max_turns": 2, "max_tokens": 4}
SFT = {"method": "sft", "teacher": "guesser", "only_verified": False, "dialogues": 2, "epochs": 1}


def benchmark(name):
    spec = importlib.util.spec_from_file_location(name, RECIPES.parent / "benchmarks" / f"{name}.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def printed(script, monkeypatch, capsys, *flags):
    monkeypatch.setattr(sys, "argv", ["benchmark", *map(str, flags)])
    script.main()
    return [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines() if line.startswith("| `")]


def test_the_quick_recipes_have_one_start():
    recipe = benchmark("savoir").recipe
    savoir, quick = (each | {"stages": each["stages"][:-1]} for each in map(recipe, ("savoir-quick", "quick")))
    assert savoir == quick


def test_savoir_is_set_against_its_control_and_nothing_is_run_twice(tmp_path, monkeypatch, capsys):
    script = benchmark("savoir")
    script.SAVOIR |= TINY | {"stages": [SFT, "savoir"], "evaluation": {"dev_tasks": 0}}
    for name in ("savoir", "savoir-shuffled"):
        script.STAGES[name] = script.STAGES[name] | {"dialogues": 2, "reward_epochs": 1, "updates": 1}
    flags = "--out", tmp_path, "--seeds", 1, "--only", "savoir", "savoir-shuffled"
    savoir, control = rows = printed(script, monkeypatch, capsys, *flags)
    assert (savoir[0], savoir[6], control[0]) == ("`savoir`", "", "`savoir-shuffled`")
    assert savoir[1:4] == control[1:4]
    assert " to " in control[6]
    assert "rollouts" not in script.run(tmp_path, "savoir-shuffled", 1)["stages"][0]["calls"]
    monkeypatch.setattr(script.comity, "train", None)
    assert printed(script, monkeypatch, capsys, *flags) == rows


def test_at_equal_calls_pacpo_plays_fewer_dialogues(tmp_path, monkeypatch, capsys):
    script = benchmark("training")
    script.START |= TINY | {"stages": [SFT]}
    script.SHARED |= {"max_turns": 2, "max_tokens": 4}
    script.DIALOGUES = script.UPDATES["dialogues"] = 8
    script.SEEDS = (1,)
    rows = printed(script, monkeypatch, capsys, "--out", tmp_path, "--only", "ppo", "--equal", "calls")
    calls = {row[0]: int(row[-2]) for row in rows}
    assert abs(calls["`pacpo`"] - calls["`ppo`"]) < 0.25 * calls["`ppo`"]
