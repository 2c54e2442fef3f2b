"""Each method's credit, against cases worked by hand."""

import numpy as np
import pytest
import torch
from support.training import RECIPES

from comity.attribution.paired import Probed
from comity.models.protocol import Sampled
from comity.scenarios.load import load_scenarios
from comity.scenarios.schema import Record
from comity.training.config import SavoirStage
from comity.training.learner import OldOutputs
from comity.training.losses import clipped_value_loss
from comity.training.methods import METHODS, Group
from comity.training.reinforce import with_critic
from comity.training.reward_models import target_of
from comity.training.rollouts import Episode, task_order
from comity.training.savoir import draft_advantages, draft_examples
from comity.training.sequences import sequences

(REFUND,) = load_scenarios(RECIPES / "scenarios" / "refund.yaml")
REFUNDED, REFERRED, DECLINED = Record("agreement", {"refund": 29}), Record("defer", {}), Record("decline", {})


def episode(reward, *lengths):
    return Episode([Sampled((n,), (9,) * length, (), None) for n, length in enumerate(lengths)], reward, reward == 1, 0)


def pair(here, there, disclosed=1, worlds=(0, 1), seed=0):
    """The role speaks at places 0 and 2, and by default hears the differing fact between the two."""
    probed = [
        Probed(REFUND.worlds[n], (0, 2), plans, disclosed) for n, plans in zip(worlds, (here, there), strict=True)
    ]
    return Group([episode(1, 1, 1, 1), episode(0.2, 1, 1, 1)], probed, seed=seed)


def credit(method, group):
    return [[round(each, 9) for each in credits] for credits in METHODS[method].credit(group)]


def test_pacpo_gives_the_papers_worked_example():
    group = pair((REFUNDED, REFUNDED), (DECLINED, REFERRED))
    assert credit("pacpo", group) == [[0.25, 0.1, 0.65], [0, 0.35, -0.15]]
    assert credit("ppo", group) == [[0, 0, 1], [0, 0, 0.2]]


def test_one_plan_for_both_worlds_earns_no_bonus():
    assert credit("pacpo", pair((REFUNDED, REFUNDED), (REFUNDED, REFUNDED)))[0] == [0.25, 0, 0.75]


def test_without_the_gate_a_lucky_guess_earns_the_bonus():
    group = pair((REFUNDED, REFUNDED), (DECLINED, REFERRED), disclosed=None)
    assert credit("pacpo", group)[0] == [0.25, 0, 0.75]
    assert credit("pacpo-no-gate", group)[0] == [0.35, 0, 0.65]


def test_in_the_same_world_the_other_plan_is_a_rival():
    group = pair((DECLINED, REFUNDED), (DECLINED, DECLINED), worlds=(0, 0))
    assert credit("pacpo-same-world", group) == [[0, 0.35, 0.65], [0, -0.1, 0.3]]


def test_shuffling_moves_the_turns_credits_and_keeps_their_sum():
    groups = (pair((REFUNDED, REFUNDED), (DECLINED, REFERRED), seed=seed) for seed in range(8))
    assert {tuple(credit("pacpo-shuffled", group)[0]) for group in groups} == {(0.25, 0.1, 0.65), (0.1, 0.25, 0.65)}


def test_a_group_shares_its_advantage_among_a_dialogues_replies():
    group = Group([episode(1, 1, 1), *[episode(0.2, 1)] * 3])
    assert credit("dr-grpo", group) == [[0.6, 0.6], [-0.2], [-0.2], [-0.2]]
    assert credit("grpo", group)[0] == pytest.approx([1.5, 1.5])


def test_credit_sits_on_a_replys_last_token_and_targets_are_not_standardised():
    zeros = torch.zeros(3)
    (example,) = with_critic([(episode(1, 2, 1), [0.25, 0.75])], [OldOutputs(zeros, zeros, zeros)])
    returns = torch.tensor([0.95 * 0.9625, 0.9625, 0.75])
    assert example.targets == pytest.approx(returns)
    assert example.advantages == pytest.approx((returns - returns.mean()) / returns.std(), abs=1e-5)


def test_with_lambda_by_turn_a_replys_length_does_not_change_its_advantage():
    zeros = torch.zeros(5)
    (example,) = with_critic([(episode(1, 3, 2), [0, 1])], [OldOutputs(zeros, zeros, zeros)], 0.5, by_turn=True)
    assert example.targets.tolist() == [0.5, 0.5, 0.5, 1, 1]


def test_savoir_keeps_a_decision_apart_from_noise_and_the_papers_form_does_not():
    scores, prompts = np.array([0.8, -0.2, 0.01, -0.01]), ["decision"] * 2 + ["goodbye"] * 2
    ours, papers = (draft_advantages(scores, prompts, paper=paper) for paper in (False, True))
    assert ours[0] / ours[2] == pytest.approx(50)
    assert papers[0] / papers[2] == pytest.approx(1, abs=0.01)


def drafted(replies, scores, strayed, **settings):
    drafts = [Sampled((1,), ids, (), None) for ids in replies]
    zeros = [torch.zeros(len(ids)) for ids in replies]
    olds = [OldOutputs(zero, zero - nats / len(zero), zero) for zero, nats in zip(zeros, strayed, strict=True)]
    return draft_examples(drafts, np.array(scores), olds, SavoirStage(method="savoir", **settings))


@pytest.mark.parametrize(("form", "favoured"), [("centred", False), ("paper", True)])
def test_a_draft_that_the_start_would_never_say_loses_its_better_score(form, favoured):
    nonsense, _ = drafted([(2, 3), (4, 5)], [0.5, 0.3], [20, 0], form=form)
    assert bool(nonsense.advantages[0] > 0) == favoured


def test_equal_drafts_are_one_example_with_the_weight_of_them_all():
    thrice, once = drafted([(2,), (2,), (3, 4, 5), (2,)], [1, 1, 0, 1], [0] * 4)
    weights = [1 / each.length / 2 for each in (thrice, once)]  # of a token, in the mean over two examples
    assert weights == pytest.approx([3 / 6, 1 / 6])


def test_the_reward_model_reads_a_dialogue_in_one_sequence_unless_its_past_is_respelled():
    first = {"prompt": (1,), "ids": (2, 3), "credit": 0.5}
    (whole,) = sequences(target_of([first, {"prompt": (1, 2, 3, 4, 5), "ids": (6,), "credit": 0}]).steps)
    assert [whole.ids[:place] for place in whole.own] == [[1, 2, 3], [1, 2, 3, 4, 5, 6]]
    apart = sequences(target_of([first, {"prompt": (1, 9, 4, 5), "ids": (6,), "credit": 0}]).steps)
    assert [each.ids[: each.own[0]] for each in apart] == [[1, 2, 3], [1, 9, 4, 5, 6]]


def test_a_value_that_left_the_clip_is_judged_by_the_worse_error():
    errors = clipped_value_loss(torch.tensor([0.9, 0.1]), torch.zeros(2), torch.ones(2), 0.2)
    assert errors.tolist() == pytest.approx([0.8**2 / 2, 0.9**2 / 2])


def test_every_task_is_played_before_any_is_played_again():
    order = [*task_order([REFUND], None, 5, 0, 3), *task_order([REFUND], None, 5, 3, 5)]
    assert order == task_order([REFUND], None, 5, 0, 8)
    assert len({(task.role, task.world) for task in order[:4]}) == 4
    assert len({task.seed for task in order}) == 8
