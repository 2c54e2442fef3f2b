"""The plans that the tutor puts forward: the one that is easiest to find, and the wrong ones that a pupil might try."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from comity.agents.rule_based.behaviours import neighbours
from comity.dialogue.view import View
from comity.rules.expression import Expression
from comity.rules.values import Value, misfit
from comity.scenarios.schema import Record
from comity.solver.plans import find_plan
from comity.training.working import Figure, Sums

Rules = Mapping[str, Expression]


@dataclass(frozen=True, slots=True)
class Attempt:
    terms: Mapping[str, Value] = field(default_factory=dict)
    figures: Mapping[str, Figure] = field(default_factory=dict)  # how its numbers were come by, in order

    @property
    def steps(self) -> list[str]:
        return [step for figure in self.figures.values() for step in figure.steps]

    @property
    def record(self) -> Record:
        return Record("agreement", dict(self.terms))

    def having(self, name: str, value: Value | Figure) -> Attempt:
        if isinstance(value, Figure):
            return Attempt({**self.terms, name: value.value}, {**self.figures, name: value})
        return Attempt({**self.terms, name: value}, self.figures)


def easiest(view: View, known: Mapping[str, Value], rules: Rules, start: Attempt | None = None) -> Attempt | None:
    """The plan under `rules` that takes the fewest sums. None where there is none.

    Of equally easy terms it takes those that rest on the role's own facts. The partner checks its own limits and
    nobody else's, so a pupil that starts from its own cannot be led into a plan that it must not keep.
    """
    outline, found = view.outline, start or Attempt()
    if find_plan(outline, known, found.terms, rules=rules) is None:
        return None
    while True:
        possible = (
            tried
            for name, value in _terms(view, known, rules, found)
            if find_plan(outline, known, (tried := found.having(name, value)).terms, rules=rules) is not None
        )
        if (more := next(possible, None)) is None:
            plan = find_plan(outline, known, found.terms, rules=rules) or {}
            return replace(found, terms={name: plan[name] for name in outline.plan})
        found = more


def near_misses(view: View, known: Mapping[str, Value]) -> list[Attempt]:
    """Plans that keep all the rules but one that rests on a fact: first those that keep the role's own limits."""
    rules = view.outline.rules
    doubtful = [name for name, rule in rules.items() if rule.names & known.keys()]
    doubtful.sort(key=lambda name: (bool(rules[name].names & view.facts.keys()), -list(rules).index(name)))
    found = (easiest(view, known, {key: rule for key, rule in rules.items() if key != name}) for name in doubtful)
    return sorted(filter(None, found), key=lambda attempt: len(attempt.steps))


def mistakes(view: View, known: Mapping[str, Value], right: Attempt, rng: random.Random) -> Iterator[Attempt]:
    """In a random order: a term that is a little off, the wrong figure or list copied, or the wrong sum done."""
    outline = view.outline
    public = {name: rule for name, rule in outline.rules.items() if rule.names <= outline.plan.keys()}
    said = Sums(outline, outline.rules.values(), known).figures()
    sums = [one.then(sign, other) for one, other in itertools.permutations(said, 2) for sign in "+-*"]
    choices: list[tuple[str, Value | Figure]] = []
    for name, value in right.terms.items():
        kind = outline.plan[name]
        near = neighbours(kind, value)
        if kind.numeric:
            figure = right.figures.get(name)
            choices += [(name, figure.miscounted(each) if figure else each) for each in near[:2]]  # type: ignore[arg-type]
            fitting = [each for each in (*said, *sums) if each and not misfit(kind, each.value)]
            choices += [(name, each) for each in fitting if not each.steps or rng.random() < 4 / len(sums)]
        else:
            swaps = [other for each in near for other in neighbours(kind, each)] if kind.type == "set" else []
            choices += [(name, each) for each in (*near, *rng.sample(swaps, min(len(swaps), len(near))))]
            choices += [(name, each) for _, each in _lists(view, known, name) if not misfit(kind, each)] * 3
    for name, choice in rng.sample(choices, len(choices)):
        tried = Attempt().having(name, choice)
        for other, value in right.terms.items():
            kept = tried.having(other, right.figures.get(other, value))
            if other != name and find_plan(outline, known, kept.terms, rules=public) is not None:
                tried = kept
        if whole := easiest(view, known, public, tried):
            yield whole


def _terms(view: View, known: Mapping[str, Value], rules: Rules, found: Attempt) -> list[tuple[str, Value | Figure]]:
    """Values for the terms that are still open, the easiest first."""
    sums, ranked = Sums(view.outline, rules.values(), {**known, **found.terms}), []
    others = known.keys() - view.facts.keys()
    for name, kind in view.outline.plan.items():
        if name in found.terms:
            continue
        values: list[tuple[tuple[int, bool], Value | Figure]]
        if kind.numeric:
            bounds = (replace(each, field=kind) for each in sums.bounds(name) if not misfit(kind, each.value))
            values = [((len(each.steps), bool(each.names & others)), each) for each in bounds]
        else:
            values = [(rank, each) for rank, each in _lists(view, known, name) if not misfit(kind, each)]
        ranked += [(rank, name, value) for rank, value in values]
    return [(name, value) for _, name, value in sorted(ranked, key=lambda each: each[0])]


def _lists(view: View, known: Mapping[str, Value], name: str) -> list[tuple[tuple[int, bool], Value]]:
    """The facts that a term could copy, and what two lists have in common, each with how hard it is to find."""
    kind, outline = view.outline.plan[name], view.outline
    alike = {fact: value for fact, value in known.items() if outline.facts[fact].field.type == kind.type}
    sets = [value for value in alike.values() if isinstance(value, frozenset)]
    shared = [((1, True), first & second) for first, second in itertools.combinations(sets, 2)]
    return [*(((0, fact not in view.facts), value) for fact, value in alike.items()), *shared]
