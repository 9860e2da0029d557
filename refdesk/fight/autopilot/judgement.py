"""Scores a fighter's choices: what each gains now, and what it leaves them able to do next.

Scores are in the units of `worth`, where an enemy's whole health is 1. What comes later counts for
less, so that nothing is put off for ever.
"""

from collections.abc import Hashable
from math import exp

from msgspec import Struct

from refdesk.fight.autopilot.positions import footing, means_of_harm, stance, turn_pools
from refdesk.fight.autopilot.recall import Recall
from refdesk.fight.autopilot.trials import Trial, drift, next_turn, trials, try_out
from refdesk.fight.entries import Act
from refdesk.fight.odds.branches import condition
from refdesk.fight.odds.worth import STANDING, enemy_health
from refdesk.fight.state import AwaitAnswer, AwaitDeclarations, State
from refdesk.rules.model import FIGHT, FIGHTER, PAIR
from refdesk.rules.steps import Action

_A_TURN_LATER = 0.6
_SHORTEST_TURN = 0.05
"""Even a free action is taken to cost this, or doing nothing for free would never lose out."""
_CAUTION = 0.5
"""How much an enemy's prospects weigh against one's own."""
_MOST_STRIDES = 5
_MOST_SEARCHED = 40
_SLIGHT = 1e-4


class Scored(Struct, frozen=True):
    entry: Act
    score: float
    does_harm: bool


class _Blow(Struct, frozen=True):
    gain: float
    turns: float
    is_free: bool
    """It uses nothing up, and so can be repeated."""


class Judgement:
    """Remembers what it works out, so it must be used on one set of sheets and rulings."""

    def __init__(self) -> None:
        self._recall = Recall()
        self._blows: dict[Hashable, list[_Blow]] = {}
        self._prospects: dict[Hashable, float] = {}

    def rank(self, state: State, seat: int) -> list[Scored]:
        """The fighter's legal choices, the best first. Of two that do the same, one is kept."""
        state = _as_seen_by(state, seat)
        found = _distinct(self._recall.all_trials(state, seat), seat)
        soonest = min((trial.turns for trial in found), default=0) if _is_answer(state) else 0
        scores = [self._score(state, trial, trial.turns - soonest) for trial in found]
        if max(scores, default=1) < _SLIGHT and not _is_answer(state):
            scores = [
                s + _later(t.turns) * self._search(t) for s, t in zip(scores, found, strict=True)
            ]
        ranked = [
            Scored(trial.entry, score - _CAUTION * threat, trial.gain > _SLIGHT)
            for trial, score, threat in zip(found, scores, self._threats(state, found), strict=True)
        ]
        return sorted(ranked, key=lambda each: -each.score)

    def _score(self, before: State, trial: Trial, turns: float, strides: int = 0) -> float:
        seat, future = trial.entry.who, 0.0
        is_idle = trial.gain < _SLIGHT and not _is_answer(before)
        for sequel in trial.sequels:
            prospect = self._prospect(sequel.state, seat)
            # Hope is a little rosier than play, so an idle choice must not buy it cheaply.
            is_wasted = is_idle and prospect < self._prospect(before, seat) + _SLIGHT
            hope = _later(max(turns, is_wasted)) * _hope(prospect, sequel.health)
            # A step toward the enemy may be worth something only once it is taken again.
            if is_idle and strides < _MOST_STRIDES and footing(sequel.state) != footing(before):
                again = try_out(sequel.state, trial.entry)
                if again and footing(again.after) != footing(sequel.state):
                    further = self._score(sequel.state, again, again.turns, strides + 1)
                    hope = max(hope, _later(turns) * further)
            future += sequel.chance * hope
        return trial.gain + future

    def _prospect(self, state: State, seat: int) -> float:
        """The fighter's best blow from here, followed by their best free one again and again."""
        key = stance(state, seat)
        if key not in self._prospects:
            blows = [
                blow
                for action, pools in means_of_harm(state.rules)
                for blow in self._blows_of(state, seat, action, pools)
            ]
            free = (blow.gain / (1 - _later(blow.turns)) for blow in blows if blow.is_free)
            steady = max(free, default=0.0)
            best = (blow.gain + _later(blow.turns) * steady for blow in blows)
            self._prospects[key] = max(best, default=0.0)
        return self._prospects[key]

    def _blows_of(
        self, state: State, seat: int, action: Action, pools: frozenset[str]
    ) -> list[_Blow]:
        key = (action.id, stance(state, seat, pools))
        if key not in self._blows:
            fresh = _as_seen_by(_unhurt(state), seat)
            anyway = drift(fresh, seat)
            self._blows[key] = [
                _Blow(min(gain, 1), trial.turns, _is_free(fresh, trial, gain))
                for trial in trials(fresh, action, seat)
                if (gain := trial.gain - anyway) > _SLIGHT
            ]
        return self._blows[key]

    def _search(self, first: Trial) -> float:
        """When nothing at hand does any good: the nearest prospect that other choices lead to."""
        seat = first.entry.who
        queue = [(sequel.state, 1.0) for sequel in first.sequels[:1]]
        seen = {stance(state, seat) for state, _ in queue}
        for state, weight in queue:
            best = 0.0
            for trial in self._recall.all_trials(state, seat):
                best = max(best, weight * self._score(state, trial, trial.turns))
                for sequel in trial.sequels[:1]:
                    if len(seen) < _MOST_SEARCHED and stance(sequel.state, seat) not in seen:
                        seen.add(stance(sequel.state, seat))
                        queue.append((sequel.state, weight * _later(trial.turns)))
            if best > _SLIGHT:
                return best
        return 0.0

    def _threats(self, before: State, found: list[Trial]) -> list[float]:
        """The enemies' best prospect after each choice, as far as the choice has a part in it.

        An action gets no credit for moving out of reach, or the weaker side would only ever run.
        """
        keys = [
            (tuple(map(condition, t.after.fighters)), _is_answer(before) and footing(t.after))
            if t.sequels
            else None
            for t in found
        ]
        if len(set(keys)) < 2:
            return [0.0] * len(found)
        threats: dict[Hashable, float] = {}
        for key, trial in zip(keys, found, strict=True):
            if key not in threats:
                threats[key] = self._threat(before, trial) if key else 0.0
        return [threats[key] for key in keys]

    def _threat(self, before: State, trial: Trial) -> float:
        state, side = trial.after.fork(), before.fighters[trial.entry.who].side
        if not _is_answer(before):
            state.pools |= {k: v for k, v in before.pools.items() if k[0].record in (FIGHT, PAIR)}
        has_acted = isinstance(before.agenda[-1], AwaitDeclarations)
        worst = 0.0
        for enemy in (fighter for fighter in state.standing() if fighter.side != side):
            theirs, _ = next_turn(state, enemy.seat, has_acted=has_acted)
            if theirs:
                hope = _hope(self._prospect(theirs, enemy.seat), enemy_health(theirs, enemy.seat))
                worst = max(worst, _later(theirs.round - before.round) * hope)
        return worst


def _later(turns: float) -> float:
    return float(_A_TURN_LATER ** max(turns, _SHORTEST_TURN))


def _is_answer(state: State) -> bool:
    return isinstance(state.agenda[-1], AwaitAnswer)


def _as_seen_by(state: State, seat: int) -> State:
    """Without anyone's declaration. Enemies are taken to keep their turns for attacking."""
    seen = state.fork()
    seen.declared = {}
    if not _is_answer(state):
        others = [fighter.ref for fighter in state.fighters if fighter.seat != seat]
        seen.pools |= {(ref, pool.id): 0 for ref in others for pool in turn_pools(state.rules)}
    return seen


def _unhurt(state: State) -> State:
    fresh, vital = state.fork(), state.rules.vital
    for fighter in state.standing() if vital else ():
        key = (fighter.ref, vital.id if vital else "")
        fresh.pools[key] = state.opening_pools.get(key, state.pools[key])
    return fresh


def _distinct(found: list[Trial], seat: int) -> list[Trial]:
    kept: dict[Hashable, Trial] = {}
    for trial in found:
        kept.setdefault((round(trial.gain, 9), trial.turns, stance(trial.after, seat)), trial)
    return list(kept.values())


def _is_free(before: State, trial: Trial, gain: float) -> bool:
    rules, entry = before.rules, trial.entry
    renewed = {pool.id for pool in rules.pools if pool.refill or pool is rules.vital}
    changed = [
        owner
        for (owner, id_), value in before.pools.items()
        if owner.seat == entry.who and id_ not in renewed and trial.after.pools[owner, id_] != value
    ]
    if any(owner.record == FIGHTER or owner.name in entry.inputs.values() for owner in changed):
        return False
    if not trial.sequels or (not changed and trial.after.serial == before.serial):
        return True
    # Anything else that it changed, or a status that it left, matters only if it spoils a repeat.
    later = _unhurt(trial.sequels[0].state)
    again = try_out(later, entry)
    return again is not None and again.gain - drift(later, entry.who) > gain * _A_TURN_LATER


def _hope(prospect: float, health: float) -> float:
    """What a prospect is worth against enemies who have only so much health left to lose."""
    if prospect < _SLIGHT:
        return 0.0
    by_then = exp(-health / prospect)
    return prospect * (1 - by_then) + STANDING * _A_TURN_LATER * by_then
