"""What has a bearing on a choice, found by reading the rules. All else may be left out of a key."""

from collections.abc import Iterator
from math import floor, inf

from msgspec import Struct
from msgspec.structs import replace

from refdesk.fight.odds.reading import once_each, within
from refdesk.fight.state import Resume, State
from refdesk.formula.numbers import Number
from refdesk.formula.terms import Comparison, Constant, Member, Term
from refdesk.rules import steps as s
from refdesk.rules.model import FIGHTER, BuiltIn, Ceiling, Derived, Meaning, Pool, Ruleset

_CROWDS = frozenset({"allies", "enemies", "fighters", "opponents", "side"})


@once_each
def late_round(rules: Ruleset) -> float:
    """The round from which the rules can't tell one round from the next.

    There is one only if they do nothing with the round but compare it with fixed numbers.
    """
    parts = (rules.actions, rules.moments, rules.statuses, rules.flow, rules.meanings)
    marks = [
        other.value
        for test in within(parts, Comparison)
        for one, other in ((test.left, test.right), (test.right, test.left))
        if _is_round(one) and isinstance(other, Constant) and isinstance(other.value, Number)
    ]
    readings = [member for member in within(parts, Member) if _is_round(member)]
    return floor(max([0, *marks])) + 1 if len(marks) == len(readings) else inf


def _is_round(term: Term) -> bool:
    return isinstance(term, Member) and term.key == "round"


@once_each
def all_but_wounds(rules: Ruleset) -> frozenset[str]:
    return frozenset(pool.id for pool in rules.pools if pool is not rules.vital)


@once_each
def turn_pools(rules: Ruleset) -> list[Pool]:
    """The pools that measure out a fighter's turn, such as their actions left."""
    read = _pools_read(rules, rules.flow.turn_ends)
    return [pool for pool in rules.pools_of(FIGHTER) if pool.id in read and pool.refill]


class Harm(Struct, frozen=True):
    """An action that might hurt an enemy."""

    action: s.Action
    pools: frozenset[str]
    """Those that have a bearing on it, other than wounds."""
    minds_crowd: bool
    """It can reach, or depend on, fighters other than its actor and those whom they pick."""


@once_each
def means_of_harm(rules: Ruleset) -> list[Harm]:
    found = []
    for action in rules.actions.values():
        if not action.any_time and _may_harm(rules, action):
            pools = _written(action) | _pools_read(rules, (action, rules.flow.turn_ends))
            found.append(Harm(action, all_but_wounds(rules) & pools, _minds_crowd(rules, action)))
    return found


def _may_harm(rules: Ruleset, action: s.Action) -> bool:
    deadly = _pools_read(rules, rules.flow.out) | {rules.vital.id if rules.vital else ""}
    reach = _with_statuses(rules, action)
    return not deadly.isdisjoint(_written(reach)) or any(within(reach, s.Leave))


def _minds_crowd(rules: Ruleset, action: s.Action) -> bool:
    """Its inputs don't count, as all that they do with a crowd is to pick from it."""
    read = _meanings_read(rules, _with_statuses(rules, replace(action, inputs=())))
    return any(isinstance(meaning, BuiltIn) and meaning.id in _CROWDS for meaning in read)


def _with_statuses(rules: Ruleset, action: s.Action) -> tuple[object, ...]:
    statuses = [rules.statuses[step.status] for step in within(action, s.Apply)]
    return (action, *((status.moments, status.on_end) for status in statuses))


def minds_wounds(state: State, action: s.Action) -> bool:
    """Whether anything from this choice to the next turn could depend on how hurt anyone is."""
    rules = state.rules
    if rules.vital is None:
        return False
    under_way = [task.steps for task in state.agenda if isinstance(task, Resume)]
    waiting = [each.question.ask for each in state.waiting]
    parts = (action, rules.flow.turn_ends, *under_way, *waiting)
    return (
        any(rules.vital.id in _pools_read(rules, part) for part in parts)
        or any(cost.place.key == rules.vital.id for cost in action.costs)
        or _upkeep_touches_wounds(rules)
    )


@once_each
def _upkeep_touches_wounds(rules: Ruleset) -> bool:
    touched = _pools_read(rules, rules.moments) | _written(rules.moments)
    return rules.vital is not None and (rules.vital.id in touched or bool(rules.vital.refill))


def _written(node: object) -> set[str]:
    return {place.key for place in within(node, s.Place)}


def _pools_read(rules: Ruleset, node: object) -> set[str]:
    return {meaning.id for meaning in _meanings_read(rules, node) if isinstance(meaning, Pool)}


def _meanings_read(rules: Ruleset, node: object) -> Iterator[Meaning]:
    """What the node's formulas name, and what those names are worked out from."""
    seen: set[str] = set()
    unread = [node]
    while unread:
        for key in _members(unread.pop()) - seen:
            seen.add(key)
            for meaning in (known[key] for known in rules.meanings.values() if key in known):
                yield meaning
                if isinstance(meaning, Derived):
                    unread.append(meaning.formula)
                elif isinstance(meaning, Ceiling):
                    unread.append(meaning.pool.most)


@once_each
def _members(node: object) -> frozenset[str]:
    return frozenset(member.key for member in within(node, Member))
