"""Savoir's two reward models. Each begins as the stage's starting policy, and is fitted to the credits by their
squared error.

The paper's is a linear head on the state after an utterance. It has to learn anew what the policy knows already, such
as where a figure was copied from, and with little data it learns to like particular figures instead. An implicit one
(Yuan et al., 2024) scores with the language model's own output: r = V(prompt) + β log(π / π_start), of the utterance.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from comity.models.protocol import Sampled
from comity.training.config import SavoirStage
from comity.training.learner import Learner, OldOutputs
from comity.training.policy import Outputs, Weights
from comity.training.sequences import Steps
from comity.training.utterances import Utterance


class Target(NamedTuple):
    """One dialogue's utterances, which the reward model reads in one pass."""

    steps: Steps
    credits: Tensor  # (utterances,)
    start: Tensor = torch.zeros(0)  # (tokens,): their log-probabilities under the starting policy


@dataclass(frozen=True, slots=True)
class HeadModel:
    learner: Learner

    def targets(self, dialogues: Sequence[Sequence[Utterance]]) -> list[Target]:
        return [target_of(dialogue) for dialogue in dialogues]

    def errors(self, target: Target, outputs: Outputs, span: slice) -> Tensor:
        return self.learner.value(outputs.states) - target.credits[span].to(outputs.states.device)

    def scores(self, drafts: Sequence[Sampled], _olds: Sequence[OldOutputs], weights: Weights) -> list[float]:
        scored = self.learner.observe([[_to_score(each.prompt_ids, each.ids)] for each in drafts], 1.0, weights)
        return [float(outputs.states[-1]) for outputs in scored]


@dataclass(frozen=True, slots=True)
class ImplicitModel:
    learner: Learner
    stage: SavoirStage

    def targets(self, dialogues: Sequence[Sequence[Utterance]]) -> list[Target]:
        steps = [[Sampled(each["prompt"], each["ids"], (), None) for each in dialogue] for dialogue in dialogues]
        starts = self.learner.observe(steps, self.stage.temperature, self.learner.start)
        return [
            Target(own, torch.tensor([each["credit"] for each in dialogue]), start.logprobs)
            for own, dialogue, start in zip(steps, dialogues, starts, strict=True)
        ]

    def errors(self, target: Target, outputs: Outputs, span: slice) -> Tensor:
        """For the utterances whose tokens are in `span`."""
        device, ends = outputs.states.device, [0, *itertools.accumulate(len(step.ids) for step in target.steps)]
        own = slice(ends.index(span.start), ends.index(span.stop))
        ratios = (outputs.logprobs - target.start[span].to(device)).split([len(each.ids) for each in target.steps[own]])
        values = self.learner.value(outputs.states[[end - span.start for end in ends[own]]])
        rewards = values + self.stage.reward_scale * torch.stack([each.sum() for each in ratios])
        return rewards - target.credits[own].to(device)

    def scores(self, drafts: Sequence[Sampled], olds: Sequence[OldOutputs], weights: Weights) -> list[float]:
        """Without V, which is the same for all the drafts that are compared."""
        scored = self.learner.observe([[each] for each in drafts], self.stage.temperature, weights)
        ratios = (outputs.logprobs - old.reference for outputs, old in zip(scored, olds, strict=True))
        return [self.stage.reward_scale * float(each.sum()) for each in ratios]


def target_of(dialogue: Sequence[Utterance]) -> Target:
    later = [*(each["prompt"] for each in dialogue[1:]), ()]
    steps = [_to_score(each["prompt"], each["ids"], prompt) for each, prompt in zip(dialogue, later, strict=True)]
    return Target(steps, torch.tensor([each["credit"] for each in dialogue]))


def _to_score(prompt: Sequence[int], ids: Sequence[int], next_prompt: Sequence[int] = ()) -> Sampled:
    """Outputs have the state before each of the policy's tokens, so one more token gives the state after them all.

    It is the one that follows in the next prompt, if any, so that one sequence serves both.
    """
    read = (*prompt, *ids)
    return Sampled(read, tuple(next_prompt[len(read) : len(read) + 1]) or (0,), (), None)
