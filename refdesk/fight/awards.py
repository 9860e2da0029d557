"""Settling: works out each fighter's award from the sheets as they were, then applies them all.

An award holds differences, not a finished sheet, so the league can apply it to a roster sheet
that has moved on since the fight began, and can take it back again.
"""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from refdesk.errors import InputError, Refused
from refdesk.fight.actions import check_rules, overrule, read_inputs
from refdesk.fight.entries import Plain, Settle
from refdesk.fight.events import Changed, Event, Opened, Purpose, Said
from refdesk.fight.flow import advance, finish
from refdesk.fight.referee import as_field
from refdesk.fight.run import Run
from refdesk.fight.state import Award, State
from refdesk.formula.numbers import Number, exact, read_number, show_signed, write_number
from refdesk.formula.template import plain, sentence
from refdesk.formula.values import Kind, Ref, Value, in_sentence, show
from refdesk.rules.model import FIGHTER, Ruleset
from refdesk.rules.scene import Ending, Fighter
from refdesk.rules.sheet import Sheet, read_item, write_values
from refdesk.rules.steps import Exit, Input, Steps


def settle(run: Run, entry: Settle) -> Settle:
    state = run.state
    prepare(run, entry)
    objections, given = _enter(run, entry)  # an input's default may follow an override
    for fighter in state.fighters:
        run.update(fighter, sheet=fighter.own_sheet)
    for fighter in state.fighters:
        check_rules(run.rules.awards.requires, run.env_of(fighter.seat), objections, entry.force)
    run.events += overrule(objections, entry.force, [])
    state.agenda, state.awards = [], ()
    if not gives_awards(state):
        run.say("Nothing is awarded.")
        state.pools |= state.opening_pools
        return replace(entry, given=given)
    before = state.fork()
    state.awards = tuple(_award(run, before, fighter) for fighter in before.fighters)
    state.fit_pools(run.fuel)
    return replace(entry, given=given)


def gives_awards(state: State) -> bool:
    is_abandoned = state.ending is not None and state.ending.abandoned
    return not is_abandoned and not state.rules.kinds[state.kind].practice


def prepare(run: Run, entry: Settle) -> None:
    """End the fight if it has not ended, and every status with it."""
    state = run.state
    run.events.append(Opened(Purpose.REFEREE))
    if entry.draw and entry.winner is not None:
        raise Refused("A fight can't have both a winner and a draw.")
    if state.ending is None:
        _end_early(run, entry)
    elif entry.winner is not None and entry.winner not in state.ending.winners:
        raise Refused(f"The fight is over, and {run.fighter(entry.winner).name} did not win it.")
    elif entry.draw and state.ending.winners:
        raise Refused("The fight is over, and it was not a draw.")
    for fighter in state.fighters:
        run.update(fighter, statuses=())


def _end_early(run: Run, entry: Settle) -> None:
    state = run.state
    if entry.winner is None:
        if not entry.draw and not run.rules.kinds[state.kind].solo:
            raise Refused("The fight is not over. Name a winner, or call a draw.")
        finish(run, Ending(called=True, undecided=not entry.draw))
        return
    side = run.fighter(entry.winner).side
    if all(fighter.side != side for fighter in state.standing()):
        raise Refused(f"{run.fighter(entry.winner).name} is out, and has no ally standing.")
    for loser in state.standing():
        if loser.side != side:
            run.leave(loser, Exit.SURRENDERED)
    finish(run, Ending(tuple(f.seat for f in state.fighters if f.side == side), called=True))


def _enter(run: Run, entry: Settle) -> tuple[list[str], dict[int, Mapping[str, Plain]]]:
    for seat in entry.given:
        run.fighter(seat)
    objections: list[str] = []
    given: dict[int, Mapping[str, Plain]] = {}
    for fighter in run.state.fighters:
        asked, typed = run.rules.awards.inputs, entry.given.get(fighter.seat, {})
        try:
            inputs = read_inputs(run, asked, typed, {"self": fighter.ref}, "Settling")
        except InputError as error:
            raise InputError(f"{fighter.name}: {error}") from None
        run.update(fighter, entered=inputs.values)
        objections += inputs.objections
        given[fighter.seat] = {id_: inputs.written[id_] for id_ in typed}
    return objections, given


def _run_steps(state: State, steps: Steps, me: Ref) -> Run:
    run = Run(state)
    run.begin(steps, {"self": me, "actor": me})
    advance(run)
    return run


def _award(run: Run, before: State, fighter: Fighter) -> Award:
    rules, state, me = run.rules, run.state, fighter.ref
    own = _run_steps(before, rules.awards.steps, me)
    carried = {}
    for pool in rules.pools_of(FIGHTER):
        value = state.pools[me, pool.id] = own.state.pools[me, pool.id]
        if pool.carries_over:
            carried[pool.id] = as_field(pool).write(value)
    award = _difference(rules, fighter, own.fighter(fighter.seat).sheet)
    sheet, afterwards = _grant(rules, state.rulings, fighter.name, fighter.sheet, award, 1)
    run.update(fighter, sheet=sheet, own_sheet=sheet)
    for event in afterwards:
        is_mine = isinstance(event, Changed) and event.owner.record == FIGHTER
        own.events.append(replace(event, owner=me) if is_mine else event)
    summary = _summary(own.events, len(own.events) - len(afterwards)) or ("nothing",)
    run.events += [Opened(Purpose.AWARD), Said(sentence(me, f": {', '.join(summary)}."))]
    run.events += [event for event in own.events if not isinstance(event, Said)]
    payments = tuple((fund, write_number(amount)) for fund, amount in own.payments)
    return replace(award, pools=carried, payments=payments, summary=summary)


def _difference(rules: Ruleset, fighter: Fighter, after: Sheet) -> Award:
    before = fighter.sheet
    gains: dict[str, Plain] = {}
    sets: dict[str, Plain] = {}
    for id_, field in rules.fields.items():
        old, new = before.values[id_], after.values[id_]
        if old == new:
            continue
        if field.type.kind is Kind.NUMBER and isinstance(old, Number) and isinstance(new, Number):
            gains[id_] = write_number(new - old)
        else:
            sets[id_] = field.write(new)
    added, removed = [], []
    for id_, items in rules.lists.items():
        old_items, new_items = before.lists[id_], after.lists[id_]
        removed += [(id_, name) for name in old_items if old_items[name] is not new_items.get(name)]
        fresh = (item for name, item in new_items.items() if item is not old_items.get(name))
        added += [(id_, write_values(items.fields, item)) for item in fresh]
    return Award(fighter.seat, gains, sets, tuple(added), tuple(removed))


def _summary(events: list[Event], afterwards_from: int) -> tuple[str, ...]:
    """`+500 EXP`, `level 10 → 11`: gains are totalled, and anything else is given as it ends."""
    gains: dict[str, Number] = {}
    remarks = []
    for place, event in enumerate(events):
        if isinstance(event, Said):
            remarks.append(in_sentence(plain(event.text)).rstrip("."))
        elif isinstance(event, Changed) and not event.quiet and event.before != event.after:
            label = in_sentence(event.label)
            if event.difference is not None and not event.is_set and place < afterwards_from:
                gains[label] = gains.get(label, 0) + event.difference
            elif isinstance(event.after, bool):
                remarks.append(label if event.after else f"not {label}")
            elif label not in gains:
                old = "" if event.before in (None, "") else f"{show(event.before, event.type)} → "
                remarks.append(f"{label} {old}{show(event.after, event.type)}")
    return (*(f"{show_signed(amount)} {label}" for label, amount in gains.items()), *remarks)


def grant(rules: Ruleset, rulings: Mapping[str, Value], sheet: Sheet, award: Award) -> Sheet:
    """`sheet` with the award applied, and the game's `afterwards` steps run on it."""
    return _grant(rules, rulings, "", sheet, award, 1)[0]


def take_back(
    rules: Ruleset, rulings: Mapping[str, Value], sheet: Sheet, award: Award, before: Sheet
) -> Sheet:
    """`sheet` without the award. `before` is the sheet that the award was first applied to."""
    kept = {
        id_ for id_ in award.sets if rules.fields[id_].write(sheet.values[id_]) == award.sets[id_]
    }
    lost = (
        (id_, write_values(rules.lists[id_].fields, before.lists[id_][name]))
        for id_, name in award.removed
        if name in before.lists[id_]
    )
    gained = []
    for id_, written in award.added:
        alike = [n for n, item in sheet.lists[id_].items() if item["name"] == written["name"]]
        if spare := [name for name in alike if (id_, name) not in gained]:
            gained.append((id_, spare[-1]))
    sets = {id_: rules.fields[id_].write(before.values[id_]) for id_ in kept}
    reverse = Award(award.seat, award.gains, sets, tuple(lost), tuple(gained))
    sheet = _grant(rules, rulings, "", sheet, reverse, -1)[0]
    for id_ in {id_ for id_, _ in award.removed}:  # a list's order can matter, so restore that too
        places = {name: place for place, name in enumerate(before.lists[id_])}
        items = sorted(sheet.lists[id_].items(), key=lambda each: places.get(each[0], len(places)))
        sheet = sheet.with_items(id_, (item for _, item in items))
    return sheet


def _grant(
    rules: Ruleset, rulings: Mapping[str, Value], name: str, sheet: Sheet, award: Award, sign: int
) -> tuple[Sheet, list[Event]]:
    for id_, gain in award.gains.items():
        held = sheet.values[id_]
        total = (held if isinstance(held, Number) else 0) + sign * read_number(str(gain))
        sheet = sheet.with_value(id_, exact(total))
    for id_, value in award.sets.items():
        sheet = sheet.with_value(id_, rules.fields[id_].read(value))
    for id_, item_name in award.removed:
        sheet = sheet.without_item(id_, item_name)
    for id_, item in award.added:
        sheet = sheet.with_item(id_, read_item(rules.lists[id_], item))
    state = State(rules, rulings, next(iter(rules.kinds)), awards=())
    me = state.seat(name, "", sheet).ref
    state.fit_pools()
    run = _run_steps(state, rules.awards.afterwards, me)
    return run.fighter(me.seat).sheet, run.events


class Asked(Struct, frozen=True):
    """One of the inputs that settling asks of a fighter, ready for a form."""

    input: Input
    default: Value
    candidates: tuple[Value, ...]


def asked_at_settling(state: State, entry: Settle) -> dict[int, list[Asked]]:
    """By seat, the inputs that apply if the fight ends as `entry` says. Raises `Refused`."""
    run = Run(state)
    prepare(run, entry)
    asked = {}
    for fighter in run.state.fighters:
        env = run.env_of(fighter.seat)
        asked[fighter.seat] = [
            Asked(
                each,
                each.default.work(env).value if each.default else None,
                each.among.work(env).elements if each.among else (),
            )
            for each in run.rules.awards.inputs
            if each.when is None or each.when.work(env).holds
        ]
    return asked
