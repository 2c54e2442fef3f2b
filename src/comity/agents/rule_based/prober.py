"""The strongest floor: it finds plans by trying them on the partner, and reads nothing of the story's meaning.

It knows the form of the record, and the values that are on its card, were told, or stand in the story. It never looks
at the rules, nor at the words around a value.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from comity.agents.rule_based.phrasing import in_turn, outcome, own_facts, say, telling
from comity.dialogue.conversation import Turn
from comity.dialogue.view import View
from comity.listening import follow
from comity.rules.data import MOMENTS
from comity.rules.values import Field, Number, Value, misfit
from comity.scenarios.schema import Record

_OFFERS = 7  # with a question before them and a decline after, these fit in 20 turns
_SHORTLIST = 200  # plans, from which each offer is picked
_STORY_FIGURES = 6
_PROPOSALS = ("I propose this:", "Then here is what I suggest:", "My suggestion is this:", "Let me put it this way:")
_FIGURE = re.compile(r"(?<![\d:.-])\d+(?![\d:-])")


class Prober:
    """Asks once, then offers values that it has seen, and their sums and products. If none is taken, it declines."""

    async def speak(self, view: View) -> Turn:
        talk = follow(view.outline, view.turns)
        spoken = len(talk.spoken_by(view.role))
        if not spoken:
            return say(view, telling(view, own_facts(view)), "What should I know about your side?")
        if talk.settled is not None:
            return say(view, "Agreed:", outcome(view.outline, talk.settled), "Thank you!", closes=True)
        told = {name: fact.value for name, fact in talk.facts.items() if name not in view.facts}
        tried = " ".join(turn.text for turn in view.turns if turn.speaker == view.role)
        offers = (outcome(view.outline, Record("agreement", plan)) for plan in _plans(view, told))
        offer = next((offer for offer in offers if offer not in tried), None)
        if offer is None or spoken > _OFFERS or any(turn.closes for turn in view.turns):
            offer = outcome(view.outline, Record("decline", {}))
        return say(view, in_turn(view, _PROPOSALS), offer, "Do you agree?")

    async def record(self, view: View) -> Record:
        return follow(view.outline, view.turns).settled or Record("decline", {})


def _plans(view: View, told: Mapping[str, Value]) -> Iterator[dict[str, Value]]:
    """Plans, with those whose terms are likeliest first."""
    plan = view.outline.plan
    story = [int(figure) for figure in dict.fromkeys(_FIGURE.findall(view.context))][:_STORY_FIGURES]
    guesses = [_guesses(view, field, told, story) for field in plan.values()]
    if not all(guesses):
        return
    ranks = (rank for total in range(sum(map(len, guesses))) for rank in _ranks(list(map(len, guesses)), total))
    for rank in itertools.islice(ranks, _SHORTLIST):
        yield {name: values[index] for name, values, index in zip(plan, guesses, rank, strict=True)}


def _ranks(sizes: Sequence[int], total: int) -> Iterator[tuple[int, ...]]:
    """Every way to take an index into each list so that the indices add up to `total`."""
    if not sizes:
        yield from [()] * (total == 0)
        return
    for first in range(min(sizes[0], total + 1)):
        yield from ((first, *rest) for rest in _ranks(sizes[1:], total - first))


def _guesses(view: View, field: Field, told: Mapping[str, Value], story: Sequence[int]) -> list[Value]:
    own = dict(view.facts)
    values: Iterable[Value]
    if field.type == "boolean":
        values = (False, True)
    elif field.type in ("choice", "set"):
        values = _options(field, [*own.values()], [*told.values()])
    else:
        values = _numbers(view, field, own, told, story)
    return [value for value in dict.fromkeys(values) if misfit(field, value) is None]


def _options(field: Field, own: Sequence[Value], told: Sequence[Value]) -> list[Value]:
    """What both sides named comes first."""
    mine, theirs = (_named(field, values) for values in (own, told))
    if field.type == "choice":
        return sorted(field.options, key=lambda option: (option not in mine, option not in theirs))
    sets = [mine & theirs, mine - theirs, theirs - mine, mine | theirs, mine, theirs]
    pool = [option for option in field.options if option in (mine or field.options)]
    parts = [frozenset(part) for size in (2, 1) for part in itertools.combinations(pool, size)]
    return [*filter(None, sets), *parts]


def _named(field: Field, values: Sequence[Value]) -> frozenset[str]:
    groups = [value if isinstance(value, frozenset) else {value} for value in values]
    return frozenset(option for option in field.options if any(option in group for group in groups))


def _numbers(
    view: View, field: Field, own: Mapping[str, Value], told: Mapping[str, Value], story: Sequence[int]
) -> Iterator[Number]:
    facts = view.outline.facts
    numbers = {
        name: value
        for name, value in {**own, **told}.items()
        if facts[name].field.numeric and isinstance(value, int | Decimal)
    }
    alike = [value for name, value in numbers.items() if facts[name].field.type == field.type]
    plain = [value for name, value in numbers.items() if facts[name].field.type not in MOMENTS]
    yield from alike
    if field.type in MOMENTS:
        spans = [*plain, *story, *((60, 30, 120) if field.type != "date" else (1, 7))]
        yield from (moment + sign * span for span in spans for moment in alike for sign in (1, -1))
    else:
        for one, other in [*itertools.combinations(plain, 2), *itertools.product(plain, story)]:
            yield from (one * other, max(one, other) - min(one, other), one + other)
            if min(one, other) > 0:
                yield max(one, other) // min(one, other)
        yield from story
    yield from field.listed or field.grid[:2]
