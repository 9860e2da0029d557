"""How well a side stands. It guides choices and is never shown, so it need not be exact."""

from refdesk.fight.odds.reading import once_each, within
from refdesk.fight.state import State
from refdesk.formula.numbers import Number
from refdesk.rules.model import FIGHTER, Pool, Ruleset
from refdesk.rules.scene import Fighter
from refdesk.rules.steps import Action, Exit

STANDING = 0.5
"""What it is worth to be in the fight at all, where being unhurt is worth 1 more."""
_RESERVE = 0.01
"""A full pool to spend. It is small, so that thrift settles only what wounds don't."""


def worth(state: State, seat: int) -> float:
    side, total = state.fighters[seat].side, 0.0
    for fighter in state.fighters:
        if fighter.side == side:
            total += _own_worth(state, fighter) if fighter.out is None else 0
        elif fighter.out in (None, Exit.FLED):  # an enemy who gets away is not beaten
            total -= _own_worth(state, fighter)
    return total


def vital_of(state: State, fighter: Fighter) -> Number:
    """What is left in the pool that wounds come off."""
    value = state.pools[fighter.ref, state.rules.vital.id] if state.rules.vital else 0
    return value if isinstance(value, Number) else 0


def health(state: State, fighter: Fighter) -> float:
    vital = state.rules.vital
    return _share(state, fighter, vital) if vital else 1.0


def enemy_health(state: State, seat: int) -> float:
    side = state.fighters[seat].side
    return sum(health(state, fighter) for fighter in state.standing() if fighter.side != side)


def _own_worth(state: State, fighter: Fighter) -> float:
    reserves = sum(_share(state, fighter, pool) for pool in _spendable(state.rules))
    return STANDING + health(state, fighter) + _RESERVE * reserves


def _share(state: State, fighter: Fighter, pool: Pool) -> float:
    """Of what the fighter began with, which stays put when a status moves the pool's maximum."""
    held = state.pools[fighter.ref, pool.id]
    whole = state.opening_pools.get((fighter.ref, pool.id)) or state.ceiling(fighter.ref, pool)
    if not isinstance(held, Number):
        return 0.0
    return float(held / (whole if isinstance(whole, Number) and whole else held + 10))


@once_each
def _spendable(rules: Ruleset) -> list[Pool]:
    spent = {cost.place.key for action in within(rules.actions, Action) for cost in action.costs}
    return [pool for pool in rules.pools_of(FIGHTER)[1:] if pool.id in spent and not pool.refill]
