"""From a training config's specs to the partner, judge and teacher of a stage."""

from __future__ import annotations

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from comity.agents.parts import JUDGES, Part
from comity.commands.common.groups import Simulated
from comity.commands.common.partner import simulated
from comity.errors import InputError
from comity.training.config import Config, SavoirStage, SftStage, Stage
from comity.training.guesser import Guesser
from comity.training.rollouts import Players

if TYPE_CHECKING:
    from collections.abc import Sequence

    from comity.scenarios.schema import Scenario

SELF = "self"  # the policy as it was when the stage began
START = ""  # in place of the folder of a stage's start, before there is one
TUTOR, GUESSER = "tutor", "guesser"


@dataclass(frozen=True, slots=True)
class _CallCounter:
    """A journal that counts and stores nothing: a checkpoint, not the replies, is what training resumes from."""

    calls: Counter[str] = field(default_factory=Counter)

    async def once(self, key: str, label: str, call: Callable[[], Awaitable[dict[str, Any]]]) -> dict[str, Any]:
        self.calls[label] += 1
        return await call()


def parts(config: Config, stage: Stage | None, source: str) -> dict[str, Part]:
    """Of a stage that starts from the model at `source`; or, without a stage, of the dev tasks."""
    partnered = stage if stage and stage.partner else config
    specs = {"partner": (str(partnered.partner), partnered.partner_opt)}
    if isinstance(stage, SftStage) and stage.teacher not in (TUTOR, GUESSER):
        specs["teacher"] = stage.teacher, stage.teacher_opt
    own = {"max_tokens": config.max_tokens, "device": config.device, "dtype": config.dtype}
    found = {
        label: Part(label, f"hf/{source}", own | options) if spec == SELF else Part(label, spec, options)
        for label, (spec, options) in specs.items()
    }
    if found["partner"].spec == "simulator":
        settings = Simulated.read(**config.model_dump(include={"listener", "listener_opt", "voice", "voice_opt"}))
        found["partner"] = simulated(found["partner"], settings, Part("agent", f"hf/{source}", own))
    if isinstance(stage, SavoirStage) and stage.rater:
        found["rater"] = Part("rater", stage.rater, stage.rater_opt, ())
    return found | {"judge": Part("judge", config.judge, config.judge_opt, JUDGES)}


def identities(config: Config) -> dict[str, Any]:
    """What the specs stand for, such as a `py/` file's text. This also checks them."""
    found = {}
    for stage in (None, *config.stages):
        for part in (each for main in parts(config, stage, START).values() for each in (main, *main.helpers)):
            if part.spec == "human":
                raise InputError(f"human cannot be the {part.label} in training.")
            if part.spec != f"hf/{START}":
                found[f"{part.label} {part.name}"] = replace(part, listener=None, voice=None).identity()
    return found


def require_fit(config: Config, scenarios: Sequence[Scenario], origin: str) -> None:
    """Refuse a stage that could not do its work, before any other has been paid for."""
    open_ended = next((scenario.id for scenario in scenarios if scenario.open_ended), None)
    single = next((scenario.id for scenario in scenarios if len(scenario.worlds) < 2), None)
    served = next(
        (each.id for each in scenarios if any(config.role in (None, tool.role) for tool in each.tools.values())), None
    )
    partners = {config.partner, *(stage.partner for stage in config.stages)}
    if "simulator" not in partners and (config.listener != "rules" or config.voice or config.behaviour):
        raise InputError("`listener`, `voice` and `behaviour` are for the simulator, which is not the partner.", origin)
    for number, stage in enumerate(config.stages, 1):
        rated = isinstance(stage, SavoirStage) and stage.utility == "ratings"
        taught = isinstance(stage, SftStage) and stage.teacher not in (TUTOR, GUESSER)
        problem = None
        if (rated or stage.method == "savoir-judge") and config.judge in JUDGES and not getattr(stage, "rater", None):
            problem = "needs a model as its judge. Set its `rater` or the config's `judge`, such as openai/gpt-4.1-mini"
        elif stage.levels:
            continue
        elif served and isinstance(stage, SftStage):
            problem = f"imitates words and not calls, and {served} supplies tools. Use a method of RL, such as grpo"
        elif open_ended and not (rated or taught):
            problem = f"has nothing to verify in {open_ended}. Use savoir with `utility: ratings`, or a model's sft"
        elif single and stage.method.startswith("pacpo"):
            problem = f"needs two worlds, and {single} has one. Give one of its facts `worlds`, or use grpo"
        if problem:
            raise InputError(f"stage {number} ({stage.method}) {problem}.", origin)


@asynccontextmanager
async def open_players(config: Config, stage: Stage | None, source: str) -> AsyncIterator[Players]:
    counter = _CallCounter()
    async with AsyncExitStack() as stack:
        opened = {
            label: await stack.enter_async_context(part.opened())
            for label, part in parts(config, stage, source).items()
        }
        judge, teacher = opened["judge"], opened.get("teacher")
        guesses = isinstance(stage, SftStage) and stage.teacher == GUESSER
        yield Players(
            config,
            partial(opened["partner"].agent, counter),
            partial(judge.judge, counter),
            opened.get("rater", judge).journaled(counter),
            partial(teacher.agent, counter) if teacher else (lambda _: Guesser()) if guesses else None,
            counter.calls,
        )
