"""What is trained on: the sampled ids, with the sampler's probabilities, and nothing that the policy must not see."""

import asyncio
from dataclasses import replace

import pytest
import torch
from support.training import RECIPES

from comity.commands.train.players import open_players
from comity.models.protocol import Sampled
from comity.scenarios.load import load_scenarios
from comity.training.learner import OldOutputs, PolicyExample
from comity.training.methods import METHODS
from comity.training.reinforce import play_group
from comity.training.rollouts import SeededTask
from comity.training.sequences import micro_batches, sequences

(REFUND,) = load_scenarios(RECIPES / "scenarios" / "refund.yaml")


def reply(prompt, ids):
    return Sampled(tuple(prompt), tuple(ids), (), None)


def played(config, learner, method="pacpo", role="Clerk", temperature=1.0):
    async def play():
        async with open_players(config, None, "") as players, learner.policy.sampler(temperature) as sampler:
            return await play_group(METHODS[method], 2, players, sampler, SeededTask(REFUND, role, 0, 1)), players.calls

    group, calls = asyncio.run(play())
    return [episode.steps for episode, _ in group], calls


def test_only_the_policys_own_tokens_are_marked():
    (sequence,) = sequences([reply([1, 2], [3, 4]), reply([1, 2, 3, 4, 5, 6], [7])])
    assert (sequence.ids, sequence.own) == ([1, 2, 3, 4, 5, 6, 7], [2, 3, 6])


def test_a_reply_that_comes_back_spelled_otherwise_keeps_its_sampled_ids():
    first, second = sequences([reply([1], [3, 4]), reply([1, 34, 5], [7])])
    assert (first.ids, first.own, second.ids, second.own) == ([1, 3, 4], [1, 2], [1, 34, 5, 7], [3])


def test_an_empty_mask_is_an_error():
    with pytest.raises(ValueError, match="no tokens"):
        sequences([reply([1], [])])


def test_a_pass_holds_a_long_sequence_whole():
    batches = micro_batches([[reply([1] * size, [2])] for size in (3, 99, 3, 4)], 10)
    assert [[segment.dialogue for segment in batch] for batch in batches] == [[0, 2], [3], [1]]


@pytest.mark.parametrize("temperature", [1.0, 1.7])
def test_the_ratio_is_one_before_the_first_update_and_only_with_the_grammar(small, learner_of, temperature):
    config, learner = learner_of(small("pacpo"))
    dialogues, _ = played(config, learner, temperature=temperature)
    _, measures = learner.old_outputs(dialogues, temperature)
    assert measures["drift"] < 1e-4
    assert measures["kl"] == 0
    assert all(steps[-1].allowed for steps in dialogues)
    unheld = [[replace(step, allowed=None) for step in steps] for steps in dialogues]
    assert learner.old_outputs(unheld, temperature)[1]["drift"] > 1e-3  # ten times what was allowed above


@pytest.mark.real
def test_the_ratio_is_one_for_smollm2_with_lora(small, learner_of):
    settings = small("grpo", model="HuggingFaceTB/SmolLM2-135M-Instruct", max_turns=2, max_tokens=6, dtype="float32")
    config, learner = learner_of(settings)
    for name, parameter in learner.policy.parameters.items():
        if "lora_B" in name:
            parameter.data.normal_(0, 0.005)
    _, measures = learner.old_outputs(played(config, learner, "grpo")[0][:1], 1.0)
    assert measures["drift"] < 2e-3
    assert measures["kl"] > 0


def test_nothing_private_and_no_probe_reaches_the_prompt(small, learner_of):
    config, learner = learner_of(small("pacpo", partner="refuser"))  # who tells no fact
    dialogues, calls = played(config, learner)
    assert calls["probes"] > 0
    assert calls["policy"] == sum(map(len, dialogues))
    words = learner.policy.chat._decode
    first, second = ([words(step.prompt_ids) for step in steps] for steps in dialogues)
    assert first[0] == second[0]  # the worlds differ only in the partner's card
    assert "37 dollars" in first[0]
    for prompts in (first, second):
        assert not any("I paid 29" in prompt or "I paid 47" in prompt for prompt in prompts)
        assert [prompt.count("Now record its outcome") for prompt in prompts] == [0] * (len(prompts) - 1) + [1]


@pytest.mark.parametrize("loss_type", ["grpo", "dr_grpo"])
def test_the_grpo_loss_and_its_gradient_match_trl(small, learner_of, tmp_path, loss_type):
    trl, datasets = pytest.importorskip("trl"), pytest.importorskip("datasets")
    config, learner = learner_of(small("grpo", lora=None))
    rng = torch.Generator().manual_seed(0)
    prompts, completions = torch.randint(4, 200, (4, 5), generator=rng), torch.randint(4, 200, (4, 6), generator=rng)
    lengths, advantages = [6, 2, 4, 5], torch.tensor([1.5, -0.5, -0.5, -0.5])
    dialogues = [[reply(prompts[n].tolist(), completions[n, :length].tolist())] for n, length in enumerate(lengths)]
    now = torch.nn.utils.rnn.pad_sequence([each.logprobs for each in learner.observe(dialogues, 1.0)], batch_first=True)
    old, reference = (now + 0.4 * torch.randn(now.shape, generator=rng) for _ in range(2))  # so that clipping acts
    divisor = 6 if loss_type == "dr_grpo" else None
    batch = [
        PolicyExample(
            steps, OldOutputs(old[n, :k], reference[n, :k], torch.zeros(k)), advantages[n].expand(k), length=divisor
        )
        for n, (steps, k) in enumerate(zip(dialogues, lengths, strict=True))
    ]
    ours = learner.gradient_step(batch, lambda *read: learner.loss(*read, config.stages[0]), (0.0, 0.0))

    settings = {"beta": 0.02, "epsilon": 0.2, "max_completion_length": 6, "num_generations": 4, "bf16": False}
    arguments = trl.GRPOConfig(tmp_path, loss_type=loss_type, use_bias_correction_kl=False, use_cpu=True, **settings)
    data = datasets.Dataset.from_dict({"prompt": ["x"]})
    trainer = trl.GRPOTrainer(config.model, lambda **_: [0.0], arguments, data)
    trainer.current_gradient_accumulation_steps = 1
    theirs = trainer.compute_loss(
        trainer.model,
        {
            "prompt_ids": prompts,
            "prompt_mask": torch.ones_like(prompts),
            "completion_ids": completions,
            "completion_mask": (torch.arange(6) < torch.tensor(lengths)[:, None]).long(),
            "advantages": advantages,
            "old_per_token_logps": old,
            "ref_per_token_logps": reference,
        },
    )
    theirs.backward()
    assert ours["loss"] == pytest.approx(theirs.item(), abs=1e-5)
    norm = torch.cat([each.grad.flatten() for each in trainer.model.parameters()]).norm()
    assert ours["gradient"] == pytest.approx(float(norm), rel=1e-3)
