"""A tiny model that has half learned one scenario, so that its dialogues differ in their rewards."""

from pathlib import Path

import pytest

import comity

RECIPES = Path(__file__).parents[2] / "recipes"
SMALL = {
    "scenarios": [str(Path(__file__).parents[1] / "training" / "refund.yaml")],
    "vary": 12,
    "dtype": "float32",
    "max_turns": 6,
    "max_tokens": 24,
    "evaluation": {"dev_tasks": 0, "limit": 4},
}


@pytest.fixture(scope="session")
def taught(tmp_path_factory):
    """The result of `sft` from scratch."""
    config = SMALL | {
        "scratch": {"layers": 2, "width": 64},
        "vary": 40,
        "evaluation": {"dev_tasks": 8, "dev_points": 2},
        "stages": [{"method": "sft", "dialogues": 448, "epochs": 14, "batch": 8, "learning_rate": 3e-3}],
    }
    return comity.train(config, out=tmp_path_factory.mktemp("taught") / "run", quiet=True)
