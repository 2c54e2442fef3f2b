"""Each method moves the policy the right way: from a coin toss between two replies, towards the better one."""

import asyncio
import itertools
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from support.judges import lenient
from support.training import RECIPES

from comity import train
from comity.commands.train.players import open_players
from comity.dialogue.messages import turn_messages
from comity.dialogue.view import opening_view
from comity.errors import InputError, RunStopped, Waiting
from comity.runs.store import open_run
from comity.scenarios.load import load_scenarios
from comity.training import reinforce, savoir
from comity.training.cache import Cache
from comity.training.config import METHODS
from comity.training.learner import Learner
from comity.training.phases import StageContext
from comity.training.processes import ProcessGroup
from comity.training.sft import tokenised

HERE = Path(__file__)
RLOO = f"py/{RECIPES.parent / 'examples' / 'rloo.py'}:advantages"
BETTER, WORSE = "I propose this: we refer the matter on.", "I propose this: we call it off."
TOSSES = itertools.cycle([BETTER, WORSE])
STAGE = {"dialogues": 32, "batch": 16, "minibatch": 16, "epochs": 1, "learning_rate": 5e-4}
SAVOIR = {"partner": "simulator", "budget": 4, "reward_epochs": 24, "reward_learning_rate": 1e-3, "dialogues": 16}


def coin(messages):
    if '"kind"' in messages[-1]["content"]:
        return json.dumps({"kind": "defer" if "refer the" in messages[2]["content"] else "decline", "terms": {}})
    return next(TOSSES)


def full_marks(messages):
    asked = re.search(r'\{"scores".*', messages[0]["content"])
    return json.dumps({"scores": dict.fromkeys(re.findall(r"\d+", asked[0]), 3)}) if asked else lenient(messages)


@pytest.fixture(scope="module")
def tosser(tmp_path_factory):
    """The config of a model that says either reply, in a scenario whose price is above the limit in both worlds."""
    folder, scenario = tmp_path_factory.mktemp("coin"), yaml.safe_load(HERE.with_name("refund.yaml").read_text())
    scenario["roles"]["Customer"]["facts"]["price"]["worlds"] = [7, 8]
    for split in ("train", "test"):
        (folder / f"{split}.yaml").write_text(yaml.safe_dump(scenario | {"id": split, "split": split}, sort_keys=False))
    config = {"scenarios": [folder / "train.yaml", folder / "test.yaml"], "role": "Customer", "lora": None}
    config |= {"max_turns": 2, "max_tokens": 32, "evaluation": {"dev_tasks": 0, "limit": 1}}
    stage = {
        "method": "sft",
        "teacher": f"py/{HERE}:coin",
        "only_verified": False,
        "dialogues": 32,
        "epochs": 32,
        "batch": 8,
    }
    start = config | {"scratch": {"layers": 2, "width": 32}, "stages": [stage | {"learning_rate": 1e-2}]}
    return config | {"model": train(start, out=folder / "run", quiet=True)["policy"]}


def rise_in_log_odds(settings, learner_of):
    config, learner = learner_of(settings)
    scenarios, (stage,) = load_scenarios(config.scenarios[0]), config.stages
    prompt = turn_messages(opening_view(scenarios[0].worlds[0], "Customer"))
    replies = [tokenised([(prompt, reply)], learner.policy.chat) for reply in (BETTER, WORSE)]

    def log_odds():
        better, worse = learner.observe(replies, 1.0)
        return float(better.logprobs.sum() - worse.logprobs.sum())

    async def run():
        async with open_players(config, stage, config.model) as players:
            context = StageContext(learner, players, ProcessGroup(cpu=True), scenarios, 0, (), Cache(None, None))
            for phase in (savoir if stage.method.startswith("savoir") else reinforce).phases(stage, context):
                for step in range(phase.steps()):
                    await phase.run(step)

    before = log_odds()
    asyncio.run(run())
    return log_odds() - before


def stage_of(method, **more):
    return {"method": method} | STAGE | (SAVOIR if method.startswith("savoir") else {}) | more


STAGES = [*map(stage_of, (*METHODS[1:], RLOO)), stage_of("ppo", lambda_by="turn")]
STAGES += [stage_of("savoir", form=form) for form in ("centred", "paper")]


@pytest.mark.parametrize("sign", [1, -1], ids=["as it is", "negated"])
@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage["method"].rpartition("/")[2])
def test_the_better_reply_becomes_more_likely(tosser, learner_of, monkeypatch, stage, sign):
    improve = Learner.improve

    def signed(learner, batch, *rest):
        return improve(learner, [replace(each, advantages=sign * each.advantages) for each in batch], *rest)

    monkeypatch.setattr(Learner, "improve", signed)
    judge = {"judge": f"py/{HERE}:full_marks"} if stage["method"] == "savoir-judge" else {}
    assert sign * rise_in_log_odds(tosser | judge | {"stages": [stage]}, learner_of) > 0.1


def test_sft_on_the_verified_dialogues_makes_the_better_reply_more_likely(tosser, tmp_path):
    stage = {"method": "sft", "teacher": f"py/{HERE}:coin", "dialogues": 32, "epochs": 16, "learning_rate": 3e-3}
    config = tosser | {"stages": [stage], "evaluation": {"dev_tasks": 0, "temperature": 1}}
    assert train(config, out=tmp_path, quiet=True)["after"]["rate"] == 1


def test_a_second_savoir_trial_reuses_the_credit_and_the_reward_model(tosser, tmp_path):
    def trial(name, **more):
        config = tosser | {"stages": [stage_of("savoir") | more], "cache": tmp_path / "cache"}
        calls = train(config, out=tmp_path / name, quiet=True)["stages"][0]["calls"]
        with open_run(tmp_path / name) as store:
            fitted = any("reward_model_error" in row for row in store.rows())
        return "rollouts" in calls, fitted, (tmp_path / name / "policy" / "model.safetensors").read_bytes()

    first = trial("first")
    assert first[:2] == (True, True)
    assert trial("same") == (False, False, first[2])
    assert trial("other reward model", reward_epochs=1)[:2] == (False, True)
    assert trial("other credit", budget=6)[0]


def test_a_batch_is_asked_for_all_the_credit_in_one_round_and_for_nothing_else(tosser, tmp_path):
    stage = stage_of("savoir-judge", rater=f"batch/judge@{tmp_path / 'batch'}", dialogues=12, batch=4, reward_epochs=1)
    with pytest.raises(Waiting) as waiting:
        train(tosser | {"stages": [stage]}, out=tmp_path / "run", quiet=True)
    (file,) = waiting.value.files
    requests = [json.loads(line) for line in file.read_text().splitlines()]
    assert len(requests) == 12
    with file.with_name("results-1.jsonl").open("w") as results:
        for request in requests:
            choice = {"message": {"content": full_marks(request["body"]["messages"])}, "finish_reason": "stop"}
            response = {"status_code": 200, "body": {"choices": [choice]}}
            print(json.dumps({"custom_id": request["custom_id"], "response": response}), file=results)
    calls = train(tosser | {"stages": [stage]}, out=tmp_path / "run", quiet=True)["stages"][0]["calls"]
    assert calls["rater"] == 12
    assert "judge" not in calls


def test_runs_share_a_start_through_the_cache_unless_its_settings_differ(tosser, tmp_path, monkeypatch):
    def weights(name, **more):
        config = tosser | {
            "stages": [{"method": "sft", "dialogues": 4, "only_verified": False} | more],
            "cache": tmp_path / "cache",
        }
        stages = train(config, out=tmp_path / name, quiet=True)["stages"]
        return stages, (tmp_path / name / "policy" / "model.safetensors").read_bytes()

    first, other = weights("first"), weights("other", epochs=1)
    monkeypatch.delattr(Learner, "gradient_step")
    assert weights("same") == first != other


def own_method(tmp_path, body):
    (tmp_path / "Own.py").write_text(f"import json, pathlib\n\ndef Mine(group):\n    {body}\n")
    return {"method": f"py/{tmp_path / 'Own.py'}:Mine", "dialogues": 4, "epochs": 1}


def test_an_own_method_sees_rows_and_may_credit_each_reply(tosser, tmp_path):
    seen = tmp_path / "seen.json"
    body = f"pathlib.Path({str(seen)!r}).write_text(json.dumps(group)); return [[1, 0]] * 4"
    config = tosser | {"stages": [own_method(tmp_path, body) | {"both_worlds": True}]}
    assert train(config, out=tmp_path / "run", quiet=True)["stages"][0]["name"] == "1-Mine"
    group = json.loads(seen.read_text())
    assert [row["facts"]["price"] for row in group] == [7, 8, 7, 8]
    assert all((row["reward"] == 1) == row["verdict"]["verified"] and len(row["replies"]) == 2 for row in group)
    own_method(tmp_path, "return [0] * 4")
    with pytest.raises(InputError, match="cannot resume"):
        train(config, out=tmp_path / "run", quiet=True)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return [1]", "must give each of the 4 conversations"),
        ("return [[1, 2, 3]] * 4", r"replies \(here 2, 2, 2, 2\)"),
        ("return [float('nan')] * 4", "a finite number"),
        ("pass", "It gave None"),
        ("return group[0]['rewrd']", "Mine raised KeyError: 'rewrd'"),
    ],
)
def test_a_mistake_in_an_own_method_is_named(tosser, learner_of, tmp_path, body, message):
    with pytest.raises(RunStopped, match=message):
        rise_in_log_odds(tosser | {"stages": [own_method(tmp_path, body)]}, learner_of)


def test_an_own_method_is_checked_before_any_training(tosser):
    with pytest.raises(InputError, match="a function of one argument"):
        train(tosser | {"stages": [f"py/{HERE}:own_method"]}, dry_run=True)
