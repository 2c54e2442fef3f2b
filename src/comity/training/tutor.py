"""The default teacher for `sft`: the reference agent, changed to be easier to learn from.

Of the valid plans it takes the one that is easiest to find, and it shows its working. Often it first tries plans that
its partner must refuse, so that the model also sees how to recover.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from comity.agents.rule_based.checking import surely_broken
from comity.agents.rule_based.phrasing import in_turn, outcome, own_facts, say, telling
from comity.agents.rule_based.reference import Reference, conclusion, known_facts, unknown_facts
from comity.dialogue.conversation import Turn
from comity.dialogue.view import View
from comity.listening import Act, Talk, follow
from comity.rules.values import Value
from comity.scenarios.schema import Record
from comity.training.attempts import Attempt, easiest, mistakes, near_misses
from comity.training.working import Sums, written

# The same whether or not a plan can work. Otherwise a pupil learns to count objections, and to give up after two.
_SLIP_CHANCE = 0.55
_MOST_SLIPS = 3
_LOOKED_AT = 12  # mistakes, in search of one that the partner must refuse
_AGAIN = ("Let me try again.", "Then I will think again.", "I see, so here is another try.")


@dataclass(frozen=True, slots=True)
class Tutor:
    """For one conversation."""

    slips: set[int] = field(default_factory=set)  # the places of the turns that are not to be imitated

    async def speak(self, view: View) -> Turn:
        outline = view.outline
        if outline.rules:  # a pupil would spend its learning on reciting the rest, such as CaSiNo's reasons
            view = replace(
                view, facts={name: view.facts[name] for name in view.facts if name in outline.deciding_facts}
            )
        talk = follow(outline, view.turns)
        known = known_facts(view, talk)
        if unknown_facts(outline, known) or any(turn.closes for turn in view.turns):
            return await Reference().speak(view)
        best = conclusion(outline, known, talk)
        right = easiest(view, known, outline.rules) if best.kind == "agreement" else None
        best = right.record if right else best
        if talk.settled == best:
            return say(view, "Thank you!", closes=True)
        nearest = right or next(iter(near_misses(view, known)), None)
        if nearest and (slip := self._slip(view, talk, known, nearest)):
            self.slips.add(len(view.turns))
            right = slip
        elif nearest and not right and not talk.rejected and not surely_broken(outline, nearest.record, view.facts):
            right = _refused(view, talk, known, [nearest])  # the most that it can offer, before it gives up
        objected = in_turn(view, _AGAIN) if talk.acts_since(view.role) & Act.REJECTS else ""
        news = telling(view, [name for name in own_facts(view) if name not in talk.facts])
        steps = _working(view, known, right or nearest, "agreement" if right else best.kind)
        return say(view, objected, news, steps, "I propose this:", outcome(outline, right.record if right else best))

    async def record(self, view: View) -> Record:
        return await Reference().record(view)

    def _slip(self, view: View, talk: Talk, known: Mapping[str, Value], nearest: Attempt) -> Attempt | None:
        rng = random.Random(view.seed)
        if len(talk.rejected) < len(self.slips) or len(self.slips) >= _MOST_SLIPS or rng.random() >= _SLIP_CHANCE:
            return None
        return _refused(view, talk, known, itertools.islice(mistakes(view, known, nearest, rng), _LOOKED_AT))


def _refused(view: View, talk: Talk, known: Mapping[str, Value], attempts: Iterable[Attempt]) -> Attempt | None:
    """The first new plan that the others have said enough to rule out. An impatient partner is tried only once."""
    if talk.accepted or (talk.rejected and "impatient" in view.outline.behaviours):
        return None
    theirs = {name: value for name, value in known.items() if view.outline.facts[name].owner != view.role}
    new = (each for each in attempts if each.terms not in talk.rejected)
    return next((each for each in new if surely_broken(view.outline, each.record, theirs)), None)


def _working(view: View, known: Mapping[str, Value], attempt: Attempt | None, kind: str) -> str:
    """For a decline, that of the nearest miss, down to the rule that it breaks."""
    outline = view.outline
    if kind == "defer":
        return written(Sums(outline, filter(None, [outline.defer_when]), known).checks(sums=True))
    if attempt is None:
        return ""
    values = {**known, **attempt.terms}
    rules = [rule for rule in outline.rules.values() if rule.names <= values.keys()]
    rules = [rule for rule in rules if kind == "agreement" or not rule.evaluate(values)]
    return written([*attempt.steps, *Sums(outline, rules, values).checks(sums=kind != "agreement")])
