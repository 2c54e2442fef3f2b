"""Savoir (arXiv 2604.18982): credit for utterances, a reward model fitted to it, then GRPO on utterances."""

from __future__ import annotations

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor

from comity.credit.advantages import centred, standardised
from comity.credit.result import FloatArray
from comity.dialogue.loop import derive_seed
from comity.errors import Waiting
from comity.models.protocol import Model, Request, Sampled
from comity.training.config import SavoirStage
from comity.training.learner import Metrics, OldOutputs, PolicyExample
from comity.training.phases import Phase, StageContext, warmup_decay
from comity.training.policy import Outputs
from comity.training.reward_models import HeadModel, ImplicitModel, Target
from comity.training.rollouts import Counted, Players, Recording, SeededTask, Skipped, kept
from comity.training.utterances import Credited, Utterance, credit_settings, credited, shuffled

_HEAD_RATE = 0.05  # over the model's width: about how far one step may move a score
_ROUNDING = 1e-4  # equal drafts may be scored this far apart, which must not be blown up into an advantage

_Words = tuple[tuple[int, ...], tuple[int, ...]]  # a prompt and a reply, as ids


def phases(stage: SavoirStage, context: StageContext) -> list[Phase]:
    savoir = _Savoir(stage, context)
    return [
        Phase("batches of credit", lambda: math.ceil(stage.dialogues / stage.batch), savoir.collect, trains=False),
        Phase("reward model updates", savoir.fits_left, savoir.fit, trains=False),
        Phase("updates", savoir.updates, savoir.update),
    ]


def draft_advantages(scores: FloatArray, prompts: Sequence[object], *, paper: bool) -> FloatArray:
    """How much better each draft scored than the others for its prompt.

    The paper divides by each group's SD, as GRPO does. But most prompts are openers and goodbyes, whose drafts differ
    only by the reward model's noise, and that makes them count as much as a decision. So by default the scores are
    only centred in their group, as in Dr. GRPO (Liu et al., 2025), and scaled by the SD of the whole batch.

    Args:
        scores: the reward model's, shape (N,).
        prompts: what each draft answers. Equal prompts make a group.
        paper: whether to standardise in each group.

    Returns:
        The advantages, shape (N,).
    """
    advantages = np.zeros(len(scores))
    for prompt in set(prompts):
        group = np.array([each == prompt for each in prompts])
        advantages[group] = standardised(scores[group], _ROUNDING) if paper else centred(scores[group])
    return advantages if paper else standardised(advantages, _ROUNDING)


def draft_examples(
    drafts: Sequence[Sampled], scores: FloatArray, olds: Sequence[OldOutputs], stage: SavoirStage
) -> list[PolicyExample]:
    """But for the paper's form, a draft pays `kl` for each nat by which it is likelier than at the start.

    The reward model has seen only what the start says, and may score nonsense highly. KL in the loss does not keep
    the policy from that, as its pull on a token is at most `kl`, and advantages are about 1. KL in the reward does
    (Ziegler et al., 2019).
    """
    paper = stage.form == "paper"
    strayed = np.array([0.0 if paper else float((old.logprobs - old.reference).sum()) for old in olds])
    advantages = draft_advantages(scores - stage.kl * strayed, [each.prompt_ids for each in drafts], paper=paper)
    examples = [
        PolicyExample([each], old, torch.full((len(each.ids),), advantage))
        for each, old, advantage in zip(drafts, olds, advantages.tolist(), strict=True)
    ]
    if paper:
        return examples
    counts = Counter(map(_words, drafts))  # equal drafts become one example, with the weight of them all
    distinct = dict(zip(map(_words, drafts), examples, strict=True))
    length = sum(len(each.ids) for each in drafts) / len(distinct)
    return [replace(example, length=length / counts[words]) for words, example in distinct.items()]


@dataclass(frozen=True, slots=True)
class _Savoir:
    stage: SavoirStage
    context: StageContext

    @property
    def utterances(self) -> list[Utterance]:
        found: list[Utterance] = self.context.memory.setdefault("utterances", [])
        return found

    @property
    def dialogues(self) -> list[list[Utterance]]:
        """Release 0.1.0 kept no dialogue with an utterance, so there each stands alone."""
        runs = groupby(enumerate(self.utterances), lambda pair: pair[1].get("dialogue", pair[0]))
        return [[each for _, each in run] for _, run in runs]

    @property
    def reward_model(self) -> HeadModel | ImplicitModel:
        learner = self.context.learner
        return ImplicitModel(learner, self.stage) if self.stage.form == "implicit" else HeadModel(learner)

    @property
    def prompts(self) -> int:
        """In one update."""
        return max(1, self.stage.batch // self.stage.group)

    async def collect(self, step: int) -> Metrics:
        stage, context = self.stage, self.context
        tasks = context.tasks(step, stage.batch, stage.dialogues)
        key = [credit_settings(stage), [(task.scenario.document, *task[1:]) for task in tasks]]
        found = context.processes.on_main(lambda: context.cache.get("credit", key))
        counts = {"dialogues": len(tasks), "cached": len(tasks) if found else 0}
        if not found:
            try:
                found = kept(await context.processes.each(tasks, self._credit))
            except Waiting:
                await self._ask_ahead(step + 1)
                raise
            context.processes.on_main(lambda: context.cache.put("credit", key, found))
        for number, (_, spoken) in enumerate(found):
            seed = derive_seed(context.seed, "shuffle", step, number)
            given = shuffled(spoken, seed) if stage.method == "savoir-shuffled" else spoken
            self.utterances.extend(each | {"dialogue": (step, number)} for each in given)
        return counts | {"skipped": len(tasks) - len(found), "reward": fmean(utility for utility, _ in found)}

    def fits_left(self) -> int:
        """None, where the cache has this very reward model."""
        context = self.context
        stored = context.processes.on_main(lambda: context.cache.get("reward-model", self._reward_model_key()))
        if stored is None:
            return self._fits()
        self._keep_reward_model(stored)
        return 0

    async def fit(self, step: int) -> Metrics:
        stage, context, learner = self.stage, self.context, self.context.learner
        batch = self.reward_model.targets(context.batch(self.dialogues, step, stage.batch))
        turns = fmean(len(each.steps) for each in batch)

        def squared_error(target: Target, outputs: Outputs, span: slice) -> Tensor:
            return self.reward_model.errors(target, outputs, span).square().sum() / turns

        share = warmup_decay(step, self._fits())
        rates = stage.reward_learning_rate * share, _HEAD_RATE / learner.policy.width * share
        loss = learner.gradient_step(batch, squared_error, rates, stage.temperature)["loss"]
        if step == self._fits() - 1:
            fitted = {"weights": learner.policy.weights(), "head": learner.head.detach().clone()}
            context.processes.on_main(lambda: context.cache.put("reward-model", self._reward_model_key(), fitted))
            self._keep_reward_model(fitted)
        return {"reward_model_error": loss}

    def updates(self) -> int:
        return self.stage.updates or math.ceil(len(self.utterances) / self.prompts)

    async def update(self, step: int) -> Metrics:
        stage, context, learner = self.stage, self.context, self.context.learner
        requests = [
            Request(each["messages"], derive_seed(context.seed, step, index, number), tools=each.get("tools", ()))
            for index, each in enumerate(context.batch(self.utterances, step, self.prompts))
            for number in range(stage.group)
        ]
        drafts = kept(await context.processes.each(requests, self._draft))
        distinct = {_words(each): each for each in drafts}  # equal drafts are read once
        olds, measures = learner.old_outputs([[each] for each in distinct.values()], stage.temperature)
        old = dict(zip(distinct, olds, strict=True))
        scored = self.reward_model.scores(list(distinct.values()), olds, context.memory["reward model"])
        score = dict(zip(distinct, scored, strict=True))
        context.players.calls["reward model"] += len(context.processes.share(scored))
        scores = np.array([score[_words(each)] for each in drafts])
        batch = draft_examples(drafts, scores, [old[_words(each)] for each in drafts], stage)
        improved = learner.improve(batch, stage, 0.0, derive_seed(context.seed, step))
        return {"skipped": len(requests) - len(drafts), "score": float(scores.mean()), **measures, **improved}

    async def _ask_ahead(self, first: int) -> None:
        """The policy stands still while credit is collected, so one round of a batch can hold all the requests."""
        stage, context = self.stage, self.context
        for step in range(first, math.ceil(stage.dialogues / stage.batch)):
            with suppress(Waiting):
                await self._credit(context.processes.share(context.tasks(step, stage.batch, stage.dialogues)))

    async def _credit(self, tasks: Sequence[SeededTask]) -> list[Credited | Skipped]:
        players = self.context.players
        slots = asyncio.Semaphore(players.config.concurrency)
        async with self.context.learner.policy.sampler(self.stage.temperature) as sampler:
            return await players.attempt(credited(self.stage, players, sampler, task, slots) for task in tasks)

    async def _draft(self, requests: Sequence[Request]) -> list[Sampled | Skipped]:
        players = self.context.players
        async with self.context.learner.policy.sampler(self.stage.temperature) as sampler:
            return await players.attempt(_draft(players, sampler, request) for request in requests)

    def _fits(self) -> int:
        return self.stage.reward_epochs * math.ceil(len(self.dialogues) / self.stage.batch)

    def _reward_model_key(self) -> object:
        stage, targets = self.stage, [(each["prompt"], each["ids"], each["credit"]) for each in self.utterances]
        implicit = [stage.reward_scale, stage.temperature] if stage.form == "implicit" else []
        return [targets, stage.reward_epochs, stage.reward_learning_rate, stage.batch, self.context.seed, *implicit]

    def _keep_reward_model(self, fitted: dict[str, Any]) -> None:
        learner = self.context.learner
        self.context.memory["reward model"] = fitted["weights"]
        learner.head.data.copy_(fitted["head"])
        learner.restart()


def _words(draft: Sampled) -> _Words:
    return draft.prompt_ids, draft.ids


async def _draft(players: Players, sampler: Model, request: Request) -> Sampled:
    recording = Recording(Counted(sampler, players.calls, "policy"))
    await recording.reply(request)
    players.require_whole(recording.steps)
    return recording.steps[0]
