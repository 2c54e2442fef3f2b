"""`sft`: imitate the conversations that the verifier passed, a teacher's or those of stored runs."""

from __future__ import annotations

import json
import math
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from torch import Tensor

from comity.dialogue.conversation import Conversation
from comity.dialogue.messages import record_messages, turn_messages
from comity.dialogue.records import record_to_json
from comity.dialogue.view import opening_view
from comity.errors import RunStopped, TaskError
from comity.models.local.chat import Chat
from comity.models.protocol import Message, Sampled
from comity.runs.store import open_run
from comity.scenarios.schema import Record, World
from comity.scoring.rows import stored_conversation, stored_scenarios, stored_world
from comity.training.config import SftStage
from comity.training.learner import Metrics
from comity.training.phases import Phase, StageContext, from_memory, to_memory, warmup_decay
from comity.training.policy import Outputs
from comity.training.rollouts import Players, SeededTask, Skipped, kept, world_of
from comity.training.sequences import Steps
from comity.training.tutor import Tutor

Demonstration = list[tuple[list[Message], str]]  # what a role was shown, and what it should reply

_TAUGHT_AT_ONCE = 64


class _Example(NamedTuple):
    steps: Steps


def phases(stage: SftStage, context: StageContext, unseen: Collection[str]) -> list[Phase]:
    """`unseen` names the scenarios whose stored conversations must be left out."""
    examples = context.memory.setdefault("examples", [])

    def keep(demonstrations: Sequence[Demonstration | None]) -> Metrics:
        verified, skipped = [each for each in demonstrations if each is not None], 0
        for steps in (tokenised(each, context.learner.policy.chat) for each in verified):
            try:
                context.players.require_whole(steps)
                examples.append(to_memory(steps))
            except TaskError:
                skipped += 1
        return {"dialogues": len(demonstrations), "skipped": skipped, "accepted": len(verified) - skipped}

    async def teach(share: Sequence[SeededTask]) -> list[Demonstration | Skipped | None]:
        return await context.players.attempt(
            taught(context.players, task, only_verified=stage.only_verified, records=stage.records) for task in share
        )

    async def collect(step: int) -> Metrics:
        if stage.runs:
            return keep(
                context.processes.on_main(lambda: list(_stored(stage, step, unseen, context.players.config.role)))
            )
        tasks = context.tasks(step, _TAUGHT_AT_ONCE, stage.dialogues)
        counts = keep(kept(await context.processes.each(tasks, teach)))
        return counts | {"dialogues": len(tasks), "skipped": counts["skipped"] + len(tasks) - counts["dialogues"]}

    def updates() -> int:
        if not examples:
            advice = "Choose a better teacher, or raise max_turns or max_length."
            raise RunStopped(f"there is nothing to imitate: no conversation was verified and whole. {advice}")
        return stage.epochs * math.ceil(len(examples) / stage.batch)

    async def update(step: int) -> Metrics:
        batch = [_Example(from_memory(steps)) for steps in context.batch(examples, step, stage.batch)]
        length = fmean(sum(len(reply.ids) for reply in example.steps) for example in batch)

        def loss(_example: _Example, outputs: Outputs, _span: slice) -> Tensor:
            return -outputs.logprobs.sum() / length

        return context.learner.gradient_step(batch, loss, (stage.learning_rate * warmup_decay(step, updates()), 0.0))

    batches = len(stage.runs) or math.ceil(stage.dialogues / _TAUGHT_AT_ONCE)
    return [Phase("batches of examples", lambda: batches, collect, trains=False), Phase("updates", updates, update)]


async def taught(
    players: Players, task: SeededTask, *, only_verified: bool = True, records: float = 1.0
) -> Demonstration | None:
    """None where the teacher's conversation could have been verified, and was not."""
    tutor = Tutor()
    conversation = (
        await players.talk(task, players.teacher(str(task.seed)) if players.teacher else tutor)
    ).conversation()
    if only_verified and not task.scenario.open_ended and not (await players.verdict(task, conversation)).verified:
        return None
    if random.Random(task.seed).random() >= records:
        conversation = replace(conversation, records={})
    return demonstration(world_of(task), task.role, conversation, tutor.slips)


def demonstration(world: World, role: str, conversation: Conversation, left_out: Collection[int] = ()) -> Demonstration:
    """A turn that was cut short is left out too, as its end is not known."""
    opening, turns = opening_view(world, role), conversation.turns

    own = [n for n, turn in enumerate(turns) if turn.speaker == role and turn.finish == "stop" and n not in left_out]
    found = [(turn_messages(replace(opening, turns=turns[:place])), turns[place].words) for place in own]
    if isinstance(record := conversation.records.get(role), Record):
        written = json.dumps(record_to_json(record, world.scenario), ensure_ascii=False)
        found.append((record_messages(replace(opening, turns=turns)), written))
    return found


def tokenised(demonstration: Demonstration, chat: Chat) -> Steps:
    return [
        Sampled(tuple(chat.prompt(messages, False)), (*chat.reply_ids(reply), chat.end_of_turn), (), None)
        for messages, reply in demonstration
    ]


def _stored(stage: SftStage, number: int, unseen: Collection[str], only: str | None) -> Iterator[Demonstration | None]:
    """The tested role's side of each conversation; where none was tested, as in an audit, every role's."""
    with open_run(stage.runs[number]) as store:
        scenarios = stored_scenarios(store)
        for row in store.rows():
            if row.get("scenario") not in scenarios or row["scenario"] in unseen:
                continue
            scenario = scenarios[row["scenario"]]
            checked = stage.only_verified and not scenario.open_ended
            usable = (row["verdict"] or {}).get("verified") if checked else row["error"] is None
            for role in (name for name in scenario.roles if row["role"] in (None, name) and only in (None, name)):
                world, conversation = stored_world(row, scenario), stored_conversation(row, scenario)
                yield demonstration(world, role, conversation) if usable else None
