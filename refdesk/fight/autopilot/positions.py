"""Keys under which the autopilot remembers what it has worked out, and what goes into them."""

from collections.abc import Hashable, Iterator

from refdesk.fight.odds.branches import condition, named
from refdesk.fight.odds.reading import needed_inside, once_each, still_needed, within
from refdesk.fight.state import AwaitAnswer, Resume, State
from refdesk.formula.terms import Member
from refdesk.rules import steps as s
from refdesk.rules.model import FIGHT, FIGHTER, PAIR, Ceiling, Derived, Pool, Ruleset

_LATE_ROUND = 3
"""Rounds from this one on count as alike, or no position would ever come round again."""


def position(state: State, seat: int) -> Hashable:
    """Equal for two states in which this fighter faces the same choice."""
    return situation(state, seat), tuple(state.pools.values())


def situation(state: State, seat: int) -> Hashable:
    """The same, but blind to wounds."""
    asked = state.agenda[-1]
    is_answer = isinstance(asked, AwaitAnswer)
    return (
        stance(state, seat),
        id(asked.ask) if isinstance(asked, AwaitAnswer) else None,
        named(state.names, still_needed(state.agenda)) if is_answer else None,
        tuple(
            (id(each.question.ask), named(each.names, needed_inside(each.question.ask)))
            for each in state.waiting
        ),
    )


def stance(state: State, seat: int, pools: frozenset[str] | None = None) -> Hashable:
    """How the fighters stand, whatever is being asked: blind to wounds, or to all but `pools`."""
    pools = _all_but_wounds(state.rules) if pools is None else pools
    return (
        seat,
        min(state.round, _LATE_ROUND),
        tuple([value for (_, id_), value in state.pools.items() if id_ in pools]),
        tuple(map(condition, state.fighters)),
    )


def footing(state: State) -> Hashable:
    """The values that fighters share, such as the distance between them."""
    return tuple([value for key, value in state.pools.items() if key[0].record in (FIGHT, PAIR)])


@once_each
def _all_but_wounds(rules: Ruleset) -> frozenset[str]:
    return frozenset(pool.id for pool in rules.pools if pool is not rules.vital)


@once_each
def turn_pools(rules: Ruleset) -> list[Pool]:
    """The pools that measure out a fighter's turn, such as their actions left."""
    read = set(_pools_read(rules, rules.flow.turn_ends))
    return [pool for pool in rules.pools_of(FIGHTER) if pool.id in read and pool.refill]


@once_each
def means_of_harm(rules: Ruleset) -> list[tuple[s.Action, frozenset[str]]]:
    """Each action that might hurt an enemy, with the pools that have a bearing on it."""
    found = []
    for action in rules.actions.values():
        written = {place.key for place in within(action, s.Place)}
        if not action.any_time and _may_harm(rules, action):
            pools = written.union(_pools_read(rules, (action, rules.flow.turn_ends)))
            found.append((action, _all_but_wounds(rules) & pools))
    return found


def minds_wounds(state: State, action: s.Action) -> bool:
    """Whether anything from this choice to the next turn could depend on how hurt anyone is."""
    rules = state.rules
    under_way = [task.steps for task in state.agenda if isinstance(task, Resume)]
    waiting = [each.question.ask for each in state.waiting]
    parts = (action, rules.flow.turn_ends, *under_way, *waiting)
    vital = rules.vital.id if rules.vital else ""
    return (
        any(vital in _pools_read(rules, part) for part in parts)
        or any(cost.place.key == vital for cost in action.costs)
        or _upkeep_touches_wounds(rules)
    )


@once_each
def _upkeep_touches_wounds(rules: Ruleset) -> bool:
    touched = {*_pools_read(rules, rules.moments), *(p.key for p in within(rules.moments, s.Place))}
    return rules.vital is not None and (rules.vital.id in touched or bool(rules.vital.refill))


def _may_harm(rules: Ruleset, node: object) -> bool:
    deadly = set(_pools_read(rules, rules.flow.out)) | {rules.vital.id if rules.vital else ""}
    statuses = [rules.statuses[step.status] for step in within(node, s.Apply)]
    reach = (node, *((status.moments, status.on_end) for status in statuses))
    return any(place.key in deadly for place in within(reach, s.Place)) or any(
        within(reach, s.Leave)
    )


@once_each
def _members(node: object) -> frozenset[str]:
    return frozenset(member.key for member in within(node, Member))


def _pools_read(rules: Ruleset, node: object) -> Iterator[str]:
    seen: set[str] = set()
    unread = [node]
    while unread:
        for key in _members(unread.pop()) - seen:
            seen.add(key)
            for meaning in (meanings.get(key) for meanings in rules.meanings.values()):
                if isinstance(meaning, Pool):
                    yield meaning.id
                elif isinstance(meaning, Derived):
                    unread.append(meaning.formula)
                elif isinstance(meaning, Ceiling):
                    unread.append(meaning.pool.most)
