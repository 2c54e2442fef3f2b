"""The rule-based teachers, and the curriculum."""

import asyncio
import copy
import json
import re
from collections import Counter

import pytest
from support.training import RECIPES

from comity.agents.rule_based.simulator import Simulator
from comity.commands.train.players import open_players
from comity.dialogue.loop import Setup
from comity.dialogue.view import opening_view
from comity.episodes.play import Task, play
from comity.rules.values import show
from comity.scenarios.load import load_scenarios
from comity.scenarios.partner import with_behaviours
from comity.scoring.rules_judge import RulesJudge
from comity.scoring.verdict import judge_conversation
from comity.training import sft
from comity.training.attempts import easiest
from comity.training.config import Config, SftStage
from comity.training.guesser import Guesser
from comity.training.rollouts import curriculum_task, task_order
from comity.training.tutor import Tutor

(FENCE,) = load_scenarios(RECIPES / "scenarios" / "fence.yaml")


def taught(teacher, world, role, seed):
    """What the teacher said, and whether that was verified."""
    task = Task(world, role)
    conversation = asyncio.run(play(task, task.cast(teacher, Simulator()), Setup(seed=seed))).conversation()
    verdict = asyncio.run(judge_conversation(world, conversation, RulesJudge()))
    return [turn.text for turn in conversation.turns if turn.speaker == role], verdict.verified


@pytest.mark.parametrize(
    ("world", "working", "end"),
    [(0, "Working: 60 - 31 = 29; 29 < 37.", "would be 29."), (1, "Working: 60 - 31 = 29; 29 > 23.", "no agreement.")],
)
def test_the_tutor_shows_its_working_from_its_own_limit(world, working, end):
    said, verified = taught(Tutor(), FENCE.worlds[world], "Owner", 0)
    assert verified
    assert working in said[-2]
    assert said[-2].endswith(end)


@pytest.mark.parametrize("world", [0, 1])
def test_the_tutor_recovers_from_objections_whether_or_not_a_plan_can_work(world):
    tutors = [Tutor() for _ in range(32)]
    talks = [taught(tutor, FENCE.worlds[world], "Owner", seed) for seed, tutor in enumerate(tutors)]
    assert all(verified for _, verified in talks)
    assert {len(tutor.slips) for tutor in tutors} >= {0, 1, 2}


def test_the_tutor_makes_an_offer_before_it_gives_up():
    for seed in range(8):
        said, _ = taught(tutor := Tutor(), FENCE.worlds[1], "Owner", seed)
        assert "share would be" in said[1]
        assert tutor.slips or "owner's share would be 31" in said[1]


def test_the_tutor_keeps_to_the_facts_that_decide(tmp_path):
    document = copy.deepcopy(FENCE.document)
    document["roles"]["Owner"]["facts"]["mood"] = {"type": "text", "value": "cheerful", "says": "I feel {}."}
    (tmp_path / "chatty.json").write_text(json.dumps(document))
    (chatty,) = load_scenarios(tmp_path / "chatty.json")
    said, verified = taught(Tutor(), chatty.worlds[0], "Owner", 0)
    assert verified
    assert "31 dollars" in said[0]
    assert not any("cheerful" in text for text in said)


def test_no_figure_in_the_working_comes_from_nowhere():
    sums = 0
    for scenario in load_scenarios((), "train")[::3]:
        facts = scenario.worlds[0].facts
        view = opening_view(scenario.worlds[0], next(iter(scenario.roles)))
        if (plan := easiest(view, facts, scenario.rules)) is None:
            continue
        given = " ".join(rule.tree.source for rule in scenario.rules.values())
        seen = {*re.findall(r"[\d:-]*\d", given), *(show(scenario.facts[name].field, facts[name]) for name in facts)}
        for first, _, second, _, result in map(str.split, plan.steps):
            assert {each.replace(",", "") for each in (first, second)} <= {each.replace(",", "") for each in seen}
            seen.add(result)
            sums += 1
    assert sums > 10


@pytest.mark.parametrize("behaviour", ["none", "reticent,impatient"])
def test_the_partner_understands_the_tutor_on_the_suite(behaviour):
    for seed, scenario in enumerate(load_scenarios((), "train")[::8]):
        for world in with_behaviours(scenario, behaviour).worlds:
            said, verified = taught(Tutor(), world, list(scenario.roles)[seed % 2], seed)
            assert verified, said


@pytest.mark.parametrize(("share", "least", "most"), [(1, 40, 40), (0.25, 4, 16), (0, 0, 0)])
def test_only_a_share_of_the_records_is_imitated(share, least, most):
    async def last_replies():
        async with open_players(Config(stages=[stage := SftStage(method="sft")]), stage, "") as players:
            tasks = task_order([FENCE], None, 0, 0, 40)
            return [(await sft.taught(players, task, records=share))[-1][1] for task in tasks]

    replies = asyncio.run(last_replies())
    assert least <= sum(reply.startswith('{"kind"') for reply in replies) <= most
    assert all(reply.startswith(('{"kind"', "Thank you!")) for reply in replies)


def test_the_guesser_holds_long_talks_and_is_only_sometimes_right():
    worlds = [world for scenario in load_scenarios(RECIPES / "long") for world in scenario.worlds]
    talks = [taught(Guesser(), world, "Caller", seed) for world in worlds for seed in range(10)]
    assert sum(len(said) >= 6 for said, _ in talks) > len(talks) / 2
    assert 0 < sum(verified for _, verified in talks) < len(talks) / 2


def test_a_curriculum_takes_its_levels_in_order_and_no_pair_twice():
    tasks = [curriculum_task([1, 1, 2], 7, number, 6) for number in range(6)]
    assert [task.scenario.id.partition("-")[0] for task in tasks] == ["level1"] * 4 + ["level2"] * 2
    assert max(Counter(task.scenario.id for task in tasks).values()) == 1
    assert curriculum_task([1, 1, 2], 7, 3, 6)[1:] == tasks[3][1:]
