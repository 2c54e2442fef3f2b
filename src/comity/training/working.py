"""The sums and comparisons behind an outcome, written out so that a pupil can learn to do them.

Every figure in a step was said, stands in a rule, or came out of an earlier step. A pupil that is shown a figure from
nowhere learns to make figures up.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import cast

from comity.rules.data import MOMENTS
from comity.rules.expression import Expression, compile_plan_tree
from comity.rules.syntax import Node
from comity.rules.values import Field, Number, Value, show
from comity.scenarios.schema import Scenario

_COMPARISONS = ("<", "<=", "==", ">=", ">")
_SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_PLAIN = Field("", "integer")
_MOST_STEPS = 5


@dataclass(frozen=True, slots=True)
class Figure:
    """A number, and how it was come by."""

    value: Number
    field: Field = _PLAIN  # which says how it is written
    steps: tuple[str, ...] = ()
    names: frozenset[str] = frozenset()  # the facts and terms that went into it

    def __str__(self) -> str:
        return show(self.field, self.value)

    def then(self, sign: str, other: Figure) -> Figure | None:
        """None where the result is negative, or a quotient that is not whole."""
        if sign == "/" and (not other.value or self.value % other.value):
            return None
        value = self.value // other.value if sign == "/" else _SUMS[sign](self.value, other.value)
        moments = [each.field for each in (self, other) if each.field.type in MOMENTS]
        if value < 0 or (moments and (sign in "*/" or (sign == "+" and len(moments) == 2))):
            return None
        amounts = [each.field for each in (self, other) if each.field.type == "money"]
        found = Figure(value, moments[0] if len(moments) == 1 else next(iter(amounts), _PLAIN))
        steps = (*self.steps, *other.steps, f"{self} {sign} {other} = {found}")
        return replace(found, steps=steps, names=self.names | other.names)

    def miscounted(self, value: Number) -> Figure:
        """The same sum with another result."""
        wrong = replace(self, value=value)
        last = (f"{step.rpartition(' = ')[0]} = {wrong}" for step in self.steps[-1:])
        return replace(wrong, steps=(*self.steps[:-1], *last))


class Sums:
    """What some rules let one work out from the values so far."""

    def __init__(self, outline: Scenario, rules: Iterable[Expression], values: Mapping[str, Value]) -> None:
        self._fields = {name: fact.field for name, fact in outline.facts.items()} | dict(outline.plan)
        self._values = values
        self._tests = [test for rule in rules for test in self._comparisons(rule.tree)]

    def bounds(self, name: str) -> Iterator[Figure]:
        """The values of a term at which a rule just holds."""
        for test in self._tests:
            for own, other in (test.operands, test.operands[::-1]):
                if name in own.names() and (found := self._isolated(name, own, self._figure(other))):
                    yield found

    def figures(self) -> list[Figure]:
        """Those that stand in the rules as they are."""
        leaves = (node for test in self._tests for node in test.walk() if not node.operands)
        return list(dict.fromkeys(filter(None, map(self._figure, leaves))))

    def checks(self, *, sums: bool) -> Iterator[str]:
        """As the two sides really stand, whichever way a rule wants them. Without `sums`, only plain figures."""
        for test in self._tests:
            left, right = map(self._figure, test.operands)
            if left and right and left.value != right.value and (sums or not left.steps + right.steps):
                yield from (*left.steps, *right.steps, f"{left} {'<' if left.value < right.value else '>'} {right}")

    def _comparisons(self, node: Node) -> Iterator[Node]:
        node = self._decided(node)
        if node.op in _COMPARISONS and node.names():
            yield node
        elif node.op in ("and", "or", "not"):
            for operand in node.operands:
                yield from self._comparisons(operand)

    def _decided(self, node: Node) -> Node:
        """The branch of a conditional that applies, where that is known."""
        while node.op == "if" and node.operands[0].names() <= self._values.keys():
            node = node.operands[1 if compile_plan_tree(node.operands[0])(self._values) else 2]
        return node

    def _figure(self, node: Node) -> Figure | None:
        node = self._decided(node)
        if node.op == "constant" and type(node.value) in (int, Decimal):
            moment = node.source.partition("(")[0]
            return Figure(cast("Number", node.value), Field("", moment) if moment in MOMENTS else _PLAIN)  # type: ignore[arg-type]
        if node.op == "name" and (name := str(node.value)) in self._values and self._fields[name].numeric:
            return Figure(cast("Number", self._values[name]), self._fields[name], names=frozenset({name}))
        parts = [part for part in map(self._figure, node.operands) if part]
        if len(parts) != len(node.operands):
            return None
        if node.op in ("min", "max"):
            return (min if node.op == "min" else max)(parts, key=lambda part: part.value)
        return parts[0].then(node.op, parts[1]) if node.op in _SUMS and len(parts) == 2 else None

    def _isolated(self, name: str, node: Node, whole: Figure | None) -> Figure | None:
        """The term for which `node` comes to `whole`."""
        node = self._decided(node)
        if whole is None or (node.op == "name" and node.value == name):
            return whole
        if node.op not in _SUMS or len(node.operands) != 2:
            return None
        first = name in node.operands[0].names()
        own, rest = node.operands if first else node.operands[::-1]
        if (other := self._figure(rest)) is None:
            return None
        if node.op == "-" and not first:
            return self._isolated(name, own, other.then("-", whole))
        return self._isolated(name, own, whole.then({"+": "-", "-": "+", "*": "/"}[node.op], other))


def written(steps: Iterable[str]) -> str:
    """ "Working: 60 - 37 = 23; 23 < 31." Empty where there are no steps."""
    shown = list(dict.fromkeys(steps))[:_MOST_STEPS]
    return f"Working: {'; '.join(shown)}." if shown else ""
