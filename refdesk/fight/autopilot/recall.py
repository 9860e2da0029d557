"""Recalls trials from a position that differed only in wounds, which is most of any matchup.

That is sound while no rule in play reads the wounds, nobody is healed, and nobody could fall.
"""

from collections.abc import Hashable

from msgspec.structs import replace

from refdesk.errors import FormulaError
from refdesk.fight.autopilot.bearings import minds_wounds
from refdesk.fight.autopilot.positions import situation
from refdesk.fight.autopilot.trials import Sequel, Trial, has_live_status, trials
from refdesk.fight.choices import open_actions
from refdesk.fight.odds.worth import enemy_health, vital_of
from refdesk.fight.state import State
from refdesk.formula.numbers import Number
from refdesk.rules.scene import Fighter

_MOST_RECALLED = 1_000
"""Each holds several whole states."""


class Recall:
    def __init__(self) -> None:
        self._known: dict[Hashable, tuple[State, list[Trial]]] = {}

    def all_trials(self, state: State, seat: int) -> list[Trial]:
        """Actions open at any time, such as giving up, are the player's or the referee's call."""
        if len(self._known) > _MOST_RECALLED:
            self._known.clear()
        # Healing does nothing for the unhurt, so what they found says nothing about the hurt.
        unhurt = tuple(_is_unhurt(state, fighter.seat) for fighter in state.fighters)
        here = (situation(state, seat), unhurt)
        found: list[Trial] = []
        for action in open_actions(state, seat):
            if action.any_time:
                continue
            then, recalled = self._known.get((action.id, here), (None, []))
            if then is not None and all(_is_safe(trial, state) for trial in recalled):
                found += [_moved(trial, then, state) for trial in recalled]
                continue
            fresh = list(trials(state, action, seat))
            if not minds_wounds(state, action) and all(_is_safe(t, state) for t in fresh):
                self._known[action.id, here] = (state, fresh)
            found += fresh
        return found


def _is_unhurt(state: State, seat: int) -> bool:
    fighter, vital = state.fighters[seat], state.rules.vital
    return vital is None or vital_of(state, fighter) == state.ceiling(fighter.ref, vital)


def _is_safe(trial: Trial, state: State) -> bool:
    if trial.worst is None or has_live_status(trial.after):
        return False
    losses = zip(state.fighters, trial.worst, strict=True)
    return all(_can_bear(state, fighter, loss) for fighter, loss in losses if loss)


def _can_bear(state: State, fighter: Fighter, loss: Number) -> bool:
    """A game may put a fighter out before their pool is empty."""
    vital, out = state.rules.vital, state.rules.flow.out
    left = vital_of(state, fighter) - loss
    if vital is None or left <= 0:
        return False
    hurt = replace(state, pools={**state.pools, (fighter.ref, vital.id): left}, round_over=True)
    try:
        return out is None or not out.work(hurt.env(fighter.ref)).holds
    except FormulaError:
        return False


def _moved(trial: Trial, then: State, now: State) -> Trial:
    shifts = [vital_of(now, fighter) - vital_of(then, fighter) for fighter in now.fighters]
    health = enemy_health(now, trial.entry.who) - enemy_health(then, trial.entry.who)
    sequels = (
        Sequel(s.chance, _shifted(s.state, shifts), s.health + health) for s in trial.sequels
    )
    return replace(trial, after=_shifted(trial.after, shifts), sequels=tuple(sequels))


def _shifted(state: State, shifts: list[Number]) -> State:
    moved = state.fork()
    vital = state.rules.vital
    for fighter, shift in zip(state.fighters, shifts, strict=True):
        if vital is not None and shift:
            moved.pools[fighter.ref, vital.id] = vital_of(state, fighter) + shift
    return moved
