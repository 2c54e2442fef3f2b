"""A training config: the model, the scenarios and the stages. docs/train.md describes each key."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, Tag, ValidationError

from comity.errors import InputError, did_you_mean, newer_format
from comity.scenarios.documents import Document, read_documents
from comity.scenarios.partner import behaviour_names
from comity.scoring.rewards import RewardKind

CONFIG_VERSION = 1

Count = Annotated[int, Field(ge=1)]
Whole = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Options = dict[str, Any]
RLMethod = Literal[
    "ppo", "pacpo", "pacpo-same-world", "pacpo-shuffled", "pacpo-no-gate", "grpo", "dr-grpo", "gigpo", "graphgpo"
]
SavoirMethod = Literal["savoir", "savoir-shuffled", "savoir-expected-utility", "savoir-shapley-only", "savoir-judge"]
METHODS = ("sft", *get_args(RLMethod), *get_args(SavoirMethod))
OWN_METHOD = "py/"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def chosen(self, without: set[str] | None = None) -> dict[str, Any]:
        """Defaults are left out, so that a run still resumes after a release has added a key."""
        return self.model_dump(mode="json", exclude=without, exclude_defaults=True)


class Scratch(Section):
    """A small Llama with random weights, and a tokenizer fitted to the training scenarios."""

    layers: Count = 4
    width: Annotated[int, Field(ge=32, multiple_of=32)] = 128
    vocabulary: Annotated[int, Field(ge=300)] = 2048


class Lora(Section):
    rank: Count = 16
    alpha: Positive = 32
    modules: list[str] = []  # with none, every linear layer


class Evaluation(Section):
    temperature: Annotated[float, Field(ge=0)] = 0.7  # as `comity bench` has it
    limit: Count | None = None
    dev_tasks: Whole = 48
    dev_points: Count = 4


class Stage(Section):
    method: str
    dialogues: Count = 384
    batch: Count = 16
    learning_rate: Positive = 2e-5
    partner: str | None = None
    partner_opt: Options = {}
    levels: list[Annotated[int, Field(ge=1, le=5)]] = []  # a curriculum, in place of the config's scenarios

    @property
    def label(self) -> str:
        """The method, in a form that can name a folder."""
        return re.sub(r"[^\w-]", "_", self.method.rpartition(":")[2])


class SftStage(Stage):
    method: Literal["sft"]
    teacher: str = "tutor"
    teacher_opt: Options = {}
    runs: list[str] = []
    only_verified: bool = True
    records: Annotated[float, Field(ge=0, le=1)] = 1.0  # the share of the dialogues whose record is imitated too
    epochs: Count = 2
    learning_rate: Positive = 2e-4


class PolicyGradientStage(Stage):
    epochs: Count = 2
    minibatch: Count = 4
    group: Annotated[int, Field(ge=2)] = 4
    temperature: Positive = 1.0
    clip: Positive = 0.2
    kl: Annotated[float, Field(ge=0)] = 0.02


class RLStage(PolicyGradientStage):
    method: RLMethod
    value_learning_rate: Positive = 2e-4
    gae_lambda: Annotated[float, Field(ge=0, le=1)] = 0.95
    lambda_by: Literal["token", "turn"] = "token"


class CustomStage(PolicyGradientStage):
    """Its method is a user's function, `py/FILE.py:NAME`."""

    both_worlds: bool = False


class SavoirStage(PolicyGradientStage):
    method: SavoirMethod
    partner: str | None = "self"
    budget: Annotated[int, Field(ge=2)] = 64
    utility: Literal["reward", "ratings"] = "reward"
    rater: str | None = None  # the model for `ratings` and `savoir-judge`, if not the config's judge
    rater_opt: Options = {}
    reward_epochs: Count = 2
    reward_learning_rate: Positive = 1e-4
    updates: Count | None = None  # of the policy; by default, one pass over the utterances
    form: Literal["implicit", "centred", "paper"] = "implicit"
    reward_scale: Positive = 0.1  # β of the implicit reward model


def _kind_of_stage(stage: object) -> str | None:
    method = stage.get("method") if isinstance(stage, dict) else getattr(stage, "method", None)
    if str(method).startswith(OWN_METHOD):
        return "<own>"
    if method not in METHODS:
        return None
    return "<sft>" if method == "sft" else "<savoir>" if method in get_args(SavoirMethod) else "<rl>"


AnyStage = Annotated[
    Annotated[SftStage, Tag("<sft>")]
    | Annotated[RLStage, Tag("<rl>")]
    | Annotated[SavoirStage, Tag("<savoir>")]
    | Annotated[CustomStage, Tag("<own>")],
    Discriminator(_kind_of_stage),
]


def _behaviours(given: object) -> tuple[str, ...]:
    return behaviour_names(map(str, given if isinstance(given, list | tuple) else [given]))


class Config(Section):
    version: Literal[1] = 1
    model: str | None = None
    scratch: Scratch | None = None
    lora: Lora | None = Lora()
    scenarios: list[str] = []
    vary: Whole = 0
    held_out: Annotated[float, Field(gt=0, le=0.5)] = 0.2
    role: str | None = None
    partner: str = "simulator"
    partner_opt: Options = {}
    listener: str = "rules"
    listener_opt: Options = {}
    voice: str | None = None
    voice_opt: Options = {}
    behaviour: Annotated[tuple[str, ...], BeforeValidator(_behaviours)] | None = None
    judge: str = "rules"
    judge_opt: Options = {}
    reward: RewardKind = "grounded"
    max_turns: Count = 20
    max_tokens: Count = 512
    max_length: Count = 8192
    seed: int = 0
    dtype: Literal["auto", "float32", "bfloat16"] = "auto"
    evaluation: Evaluation = Evaluation()
    stages: Annotated[list[AnyStage], Field(min_length=1)]
    # These change how fast a run goes, and not its result.
    device: Literal["auto", "cpu"] = "auto"
    concurrency: Count = 32
    tokens_at_once: Count = 2048
    gradient_checkpointing: bool = False
    checkpoint_seconds: Annotated[float, Field(ge=0)] = 60
    cache: str | None = None

    def identity(self) -> dict[str, Any]:
        """All that affects results, but for each stage's own settings, which may change until it begins."""
        speed = {"device", "concurrency", "tokens_at_once", "gradient_checkpointing", "checkpoint_seconds", "cache"}
        settings = self.chosen(without={*speed, "scenarios", "stages"})
        return settings | {"stages": [stage.method for stage in self.stages]}

    def as_first_released(self) -> Config:
        """With the defaults of release 0.1.0, so that a run which it began ends as it would have."""
        stages = [
            each.model_copy(update={"form": "paper"}) if isinstance(each, SavoirStage) else each for each in self.stages
        ]
        return self.model_copy(update={"reward": "paper", "stages": stages})


_SECTIONS: Mapping[str, type[Section]] = {
    "scratch": Scratch,
    "lora": Lora,
    "evaluation": Evaluation,
    "<sft>": SftStage,
    "<rl>": RLStage,
    "<savoir>": SavoirStage,
    "<own>": CustomStage,
}


def read_config(source: str | Path | Mapping[str, Any], encoding: str | None = None) -> Config:
    """The config in a file, whose paths start from its own folder; or in a mapping of the same form."""
    if isinstance(source, Mapping):
        return _checked(Document(dict(source), {}), "the config", Path())
    documents = read_documents(path := Path(source), encoding)
    if len(documents) != 1 or not isinstance(documents[0].content, dict):
        raise InputError("a config is one mapping, with a model and stages. See recipes/quick.yaml.", path)
    return _checked(documents[0], str(path), path.parent)


def _checked(document: Document, origin: str, folder: Path) -> Config:
    content = dict(document.content)
    if isinstance(version := content.get("version"), int) and version > CONFIG_VERSION:
        raise InputError(f"{newer_format(version, CONFIG_VERSION)}.", origin)
    if isinstance(content.get("scenarios"), str | Path):
        content["scenarios"] = [content["scenarios"]]
    if isinstance(content.get("scenarios"), list):
        content["scenarios"] = [str(folder / Path(str(path)).expanduser()) for path in content["scenarios"]]
    if isinstance(content.get("stages"), list):
        content["stages"] = [_stage(stage, folder) for stage in content["stages"]]
    if isinstance(content.get("cache"), str | Path):
        content["cache"] = str(folder / Path(content["cache"]).expanduser())
    if isinstance(content.get("model"), str):
        name = content["model"].removeprefix("hf/")
        content["model"] = str(folder / name) if (folder / name).is_dir() else name
    if content.get("scratch") is not None:
        content.setdefault("lora", None)
    try:
        config = Config.model_validate(content)
    except ValidationError as error:
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        place = tuple(key for key in problem["loc"] if not str(key).startswith("<"))
        raise InputError(_explain(problem, place), origin, document.line(place)) from None
    if (config.model is None) == (config.scratch is None):
        raise InputError("give either `model`, such as Qwen/Qwen3-0.6B, or `scratch` for a new one.", origin)
    if config.scratch and config.lora:
        raise InputError("a model from scratch needs all its weights trained.", origin, document.line(("lora",)))
    if config.role and any(stage.levels for stage in config.stages):
        raise InputError("generated pairs have roles of their own, so `levels` cannot go with `role`.", origin)
    return config


def _stage(stage: object, folder: Path) -> object:
    """A bare name stands for that method with its defaults."""
    entries = {"method": stage} if isinstance(stage, str) else stage
    if not isinstance(entries, dict):
        return entries
    entries = dict(entries)
    if isinstance(entries.get("method"), str) and not entries["method"].startswith(OWN_METHOD):
        entries["method"] = entries["method"].lower().replace("_", "-").replace(".", "-")
    if isinstance(runs := entries.get("runs"), list | str):
        entries["runs"] = [str(folder / str(run)) for run in ([runs] if isinstance(runs, str) else runs)]
    return entries


def _explain(problem: Any, place: tuple[str | int, ...]) -> str:
    name = " ".join(str(key + 1 if isinstance(key, int) else key) for key in place).replace("stages ", "stage ")
    given = problem["input"]
    if problem["type"] == "extra_forbidden":
        known = (_SECTIONS[problem["loc"][-2]] if len(problem["loc"]) > 1 else Config).model_fields
        advice = did_you_mean(str(place[-1]), known) or f" The keys here are: {', '.join(known)}."
        return f'unknown key "{place[-1]}".{advice}'
    if problem["type"] == "union_tag_not_found":
        method = str(given.get("method", "")) if isinstance(given, dict) else ""
        return f"{name} needs a method out of: {', '.join(METHODS)}, or py/FILE.py:NAME.{did_you_mean(method, METHODS)}"
    if problem["type"] == "value_error":
        return f"{name}: {problem['ctx']['error']}"
    if problem["type"] == "missing":
        return f"{name} is missing."
    demand = "should be a mapping" if problem["type"] == "model_type" else problem["msg"].partition(" ")[2]
    return f"{name} {demand}." if isinstance(given, dict | list) else f'{name} {demand}, not "{given}".'
