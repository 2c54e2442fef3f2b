"""Configs as people write them, and how scenarios are divided."""

import pytest
from support.commands import comity
from support.datasets import social_files
from support.training import RECIPES

from comity.errors import InputError
from comity.scenarios.load import load_scenarios
from comity.training.splits import split_scenarios

GOOD = "model: org/name\nscenarios: van.yaml\nstages:\n  - sft\n  - method: pacpo\n    learning_rate: 2e-6\n"
ON_IMPORTS = ("savoir-7b", "casino", "multiwoz")  # their scenarios must be imported first


def checked(folder, text):
    (path := folder / "config.yaml").write_bytes(text.encode())
    return comity("train", path, "--dry-run", "--json")


@pytest.mark.parametrize("recipe", sorted(path.name for path in RECIPES.glob("*.yaml") if path.stem not in ON_IMPORTS))
def test_each_recipe_is_sound(recipe):
    ended = comity("train", RECIPES / recipe, "--dry-run")
    assert (ended.status, ended.err) == (0, "")
    assert ("is sound: sft, on" if recipe == "smollm2.yaml" else "is sound: sft, then") in ended.out


def test_the_savoir_recipe_is_sound_beside_sotopias_tasks(tmp_path):
    assert comity("import", social_files(tmp_path / "data"), "--out", tmp_path / "sotopia").status == 0
    recipe = (RECIPES / "savoir-7b.yaml").read_text()
    assert checked(tmp_path, recipe).json["config"]["stages"][1]["budget"] == 400
    assert "has nothing to verify" in checked(tmp_path, recipe.replace("utility: ratings", "")).err


def test_a_file_from_windows_reads_like_a_clean_one(van):
    clean = checked(van.parent, GOOD).json
    assert clean["config"]["stages"][1]["learning_rate"] == 2e-6
    assert checked(van.parent, "\ufeff" + GOOD.replace("\n", "\r\n").replace("pacpo", "PaCPO")).json == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("learning_rate", "learning_rat", ':6: unknown key "learning_rat". Did you mean learning_rate?'),
        ("2e-6", "fast", ":6: stage 2 learning_rate should be a valid number"),
        ("2e-6", "nan", ":6: stage 2 learning_rate should be a finite number"),
        ("2e-6", "-1", 'should be greater than 0, not "-1"'),
        ("pacpo", "pacp", "Did you mean pacpo?"),
        ("pacpo", "[pacpo]", ":5: stage 2 needs a method"),
        ("stages", "stage", ':3: unknown key "stage". Did you mean stages?'),
        ("model: org/name", "lora: 16", ":1: lora should be a mapping"),
        ("model: org/name", "seed: 1", "give either `model`"),
        ("model: org/name", "version: 2", "has format version 2"),
        ("model: org/name", "model: a/b\nrole: Adda", "Did you mean Ada?"),
        ("pacpo", "savoir-judge", "stage 2 (savoir-judge) needs a model as its judge"),
        ("van.yaml", "none.yaml", "none.yaml"),
        (GOOD, "", "a config is one mapping"),
    ],
)
def test_a_mistake_is_named_with_its_place(van, old, new, message):
    ended = checked(van.parent, GOOD.replace(old, new))
    assert ended.status == 2
    assert message in ended.err


def test_no_world_that_is_held_out_is_trained_on():
    splits = split_scenarios(load_scenarios(RECIPES / "scenarios" / "refund.yaml"), 200, 0.2, lambda: None)
    train, test = (
        {tuple(world.facts.values()) for scenario in part for world in scenario.worlds}
        for part in ([*splits.train, *splits.dev], splits.test)
    )
    assert len(train) > len(test) > 30
    assert train.isdisjoint(test)


def test_the_suites_own_splits_are_kept():
    splits = split_scenarios(load_scenarios(()), 0, 0.2, lambda: None)
    assert [len(part) for part in (splits.train, splits.dev, splits.test)] == [96, 24, 60]
    assert {scenario.split for scenario in splits.test} == {"test"}


def test_one_scenario_cannot_be_both_trained_on_and_held_out(van):
    with pytest.raises(InputError, match="vary: 200"):
        split_scenarios(load_scenarios(van), 0, 0.2, lambda: None)
