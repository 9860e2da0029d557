"""Reads what a referee types on the board: `counter bl`, `cast fire 16`, `3`, or `4 2 6`.

Words may be cut short and come in any order and case. Numbers go to the action's inputs in
order, unless a word names one: `boost speed 5`. Whatever is not said is left to the choices.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from refdesk.errors import InputError
from refdesk.fight.choices import Choice, consider, input_env, open_actions, variants
from refdesk.fight.entries import Act, Plain, Roll
from refdesk.fight.questions import Question, question
from refdesk.fight.state import Names, State
from refdesk.formula.template import plain
from refdesk.formula.values import Kind, Value, show
from refdesk.rules.fields import Form
from refdesk.rules.model import FIGHTER
from refdesk.rules.steps import Action, Input

_TOKEN = re.compile(r"[+−-]?\d[\d,]*(?:\.\d+)?%?(?!\w)|\w+(?:['’]\w+)*")
"""A slash only separates: `60/40` is two numbers, as players write a split."""
_NUMBER = re.compile(r"[+−-]?\d[\d,./]*%?")
_FILLERS = frozenset({"a", "and", "at", "for", "it", "on", "the", "to", "with"})
_MOST_TOKENS = 24
_MOST_READINGS = 200


class _Reading(Struct, frozen=True):
    fixed: Names
    named_at: int | None = None
    """Where the action itself was named."""


def interpret(
    text: str, state: State, seat: int, listed: Sequence[Choice], memory: Mapping[str, Plain]
) -> list[Choice]:
    """The choices that `text` could mean, likeliest first. `listed` are those that have numbers.

    It is `seat`'s entry, unless it starts with another fighter's name.
    """
    tokens = _TOKEN.findall(text)[:_MOST_TOKENS]
    if tokens and tokens[0].isdecimal():
        return _by_number(tokens, state, listed, memory)
    found = _matches(tokens, state, seat, memory)
    for fighter in state.fighters:
        for length in _phrase(tokens, 0, fighter.name):
            theirs = _matches(tokens[length:], state, fighter.seat, memory)
            # A name alone, or before words that name no action, is taken as a target first.
            found += [(rank if rank == 0 and tokens[length:] else 3, c) for rank, c in theirs]
    best = min((rank for rank, _ in found), default=0)
    meant = [choice for rank, choice in found if rank == best]
    if all(choice.refusal for choice in meant):  # then the words may be those of a listed choice
        meant += [choice for choice in listed if _starts(plain(choice.title), tokens)]
    unique = {repr(choice.entry): choice for choice in meant}
    return sorted(unique.values(), key=lambda choice: bool(choice.refusal))


def _starts(title: str, tokens: list[str]) -> bool:
    return len(tokens) in _phrase(tokens, 0, title) and title.casefold().startswith(
        tokens[0].casefold()
    )


def _by_number(
    tokens: list[str], state: State, listed: Sequence[Choice], memory: Mapping[str, Plain]
) -> list[Choice]:
    if not 1 <= int(tokens[0][:9]) <= len(listed):
        return []
    choice = listed[int(tokens[0]) - 1]
    if not tokens[1:]:
        return [choice]
    names, action, seat = (
        input_env(state, choice.action, choice.entry).names,
        choice.action,
        choice.entry.who,
    )
    picks = {each.id: names[each.id] for each in action.inputs if each.among or each.type.options}
    for reading in _readings(tokens, 1, state, action, seat, _Reading({}, 0)):
        return _choices(state, action, seat, memory, {**picks, **reading.fixed})
    return []


def _matches(
    tokens: list[str], state: State, seat: int, memory: Mapping[str, Plain]
) -> list[tuple[int, Choice]]:
    """Each with its rank: 0 if it starts with the action, 1 if it names it later, else 2."""
    found = []
    for action in open_actions(state, seat):
        readings = list(
            islice(_readings(tokens, 0, state, action, seat, _Reading({})), _MOST_READINGS)
        )
        ranks = [2 if each.named_at is None else min(each.named_at, 1) for each in readings]
        best = {
            repr(r.fixed): r for r, rank in zip(readings, ranks, strict=True) if rank == min(ranks)
        }
        for reading in best.values():
            found += [(min(ranks), c) for c in _choices(state, action, seat, memory, reading.fixed)]
    return found


def _choices(
    state: State, action: Action, seat: int, memory: Mapping[str, Plain], fixed: Names
) -> list[Choice]:
    ways = variants(state, action, seat, memory, fixed)
    return [consider(state, action, Act(seat, action.id, inputs)) for inputs in ways]


def _readings(
    tokens: list[str], at: int, state: State, action: Action, seat: int, so_far: _Reading
) -> Iterator[_Reading]:
    """Each way to account for every token from `at` on."""
    if at == len(tokens):
        yield so_far
        return
    for length, reading in _next_parts(tokens, at, state, action, seat, so_far):
        yield from _readings(tokens, at + length, state, action, seat, reading)


def _next_parts(
    tokens: list[str], at: int, state: State, action: Action, seat: int, so_far: _Reading
) -> Iterator[tuple[int, _Reading]]:
    def fixing(asked: Input, value: Value) -> _Reading:
        return replace(so_far, fixed={**so_far.fixed, asked.id: value})

    unfixed = [each for each in action.inputs if each.id not in so_far.fixed]
    numeric = [each for each in unfixed if each.type.kind is Kind.NUMBER]
    if _NUMBER.fullmatch(tokens[at]):
        for each in numeric[:1]:
            yield 1, fixing(each, _number(each, tokens[at]))
        for each in numeric:
            for length in _phrase(tokens, at + 1, each.field.label):
                yield 1 + length, fixing(each, _number(each, tokens[at]))
        return
    if so_far.named_at is None:
        for name in _names_of(action):
            is_first_word = name.casefold().startswith(tokens[at].casefold())
            for length in _phrase(tokens, at, name):
                yield length, replace(so_far, named_at=at if is_first_word else at + 1)
    for each in unfixed:
        for name, value in _named_values(each, state, seat):
            for length in _phrase(tokens, at, name):
                yield length, fixing(each, value)
    for each in numeric:
        for length in _phrase(tokens, at, each.field.label):
            if _NUMBER.fullmatch("".join(tokens[at + length : at + length + 1])):
                yield length + 1, fixing(each, _number(each, tokens[at + length]))
    if tokens[at].casefold() in _FILLERS and at:
        yield 1, so_far
    elif so_far.named_at is not None:
        for each in [each for each in unfixed if each.field.form is Form.TEXT and not each.among][
            :1
        ]:
            words = next(
                (i for i, t in enumerate(tokens[at:]) if _NUMBER.fullmatch(t)), len(tokens) - at
            )
            for length in range(1, words + 1):
                yield length, fixing(each, " ".join(tokens[at : at + length]))


def _names_of(action: Action) -> list[str]:
    """Its label, its id, and the words that its title starts with in the list."""
    opening = action.title.parts[:1] if action.title else ()
    names = [action.label, action.id, *(part for part in opening if isinstance(part, str))]
    return list(dict.fromkeys(name.casefold().replace("_", " ") for name in names))


def _number(asked: Input, token: str) -> Value:
    """An unreadable one is kept as typed, so that trying the choice says what is wrong with it."""
    try:
        return asked.field.read(token)
    except InputError:
        return token


def _named_values(asked: Input, state: State, seat: int) -> list[tuple[str, Value]]:
    if asked.type.record == FIGHTER:
        return [(fighter.name, fighter.ref) for fighter in state.fighters]
    if asked.type.record:
        return [(item.name, item) for item in state.fighters[seat].items(asked.type.record)]
    if asked.field.form is Form.FLAG:
        return [(asked.field.label, True)]
    return [(label, id_) for id_, label in asked.type.options.items()]


def _phrase(tokens: Sequence[str], at: int, name: str) -> list[int]:
    """How many tokens from `at` can stand for `name`. Each starts one of its words, in order."""
    words = iter(_TOKEN.findall(name.replace("_", " ").casefold()))
    lengths: list[int] = []
    for token in (token.casefold() for token in tokens[at:]):
        if not any(
            word == token if token.isdecimal() else word.startswith(token) for word in words
        ):
            break
        lengths.insert(0, len(lengths) + 1)
    return lengths


def completion(text: str, state: State, choice: Choice) -> str:
    """What would finish the last word of `text`, if it is to mean `choice`."""
    last = re.search(r"[^\W\d]\w*$", text)
    if last is None:
        return ""
    names = input_env(state, choice.action, choice.entry).names
    picks = [show(names[e.id], e.type) for e in choice.action.inputs if e.among or e.type.options]
    sources = [*_names_of(choice.action), *picks, state.fighters[choice.entry.who].name]
    typed = last[0].casefold()
    words = (word for source in sources for word in _TOKEN.findall(source))
    return next(
        (word[len(typed) :].lower() for word in words if word.casefold().startswith(typed)), ""
    )


def read_rolls(text: str, state: State) -> list[Roll]:
    """Faces for the dice being asked for, in the order asked or each after a name.

    `=14` gives a total without its bonus. Raises `InputError`.
    """
    asked, rolls = question(state), list[Roll]()
    waiting = dict(asked.dice)
    for name, total, faces in re.findall(r"([^\d=]*)(=?)([\d\s,+]*)", text):
        numbers = [int(face[:9]) for face in re.findall(r"\d+", faces)]
        seat = _roller(name, asked)
        while numbers:
            if not waiting:
                wanted = " and ".join(f"{d.who.name}'s {d}" for d in asked.dice.values())
                raise InputError(f"That is more than is being asked for: {wanted}.")
            dice = waiting.pop(next(iter(waiting)) if seat not in waiting or seat is None else seat)
            count = 1 if total else len(numbers) if not waiting else dice.count
            taken, numbers = numbers[:count], numbers[count:]
            rolls.append(
                Roll(dice.who.seat, total=taken[0]) if total else Roll(dice.who.seat, (*taken,))
            )
    if not rolls:
        raise InputError(
            "Type the faces of the dice, such as 4 2 6, or press Enter to roll them here."
        )
    return rolls


def _roller(name: str, asked: Question) -> int | None:
    if re.search(r"[-−./]", name.strip()[-1:]):
        raise InputError("A die shows a whole number from 1 up.")
    tokens = _TOKEN.findall(name)
    seats = [who.seat for who in asked.who if len(tokens) in _phrase(tokens, 0, who.name)]
    if tokens and not seats:
        raise InputError(f'"{name.strip()}" is not a die, or the name of anyone who is to roll.')
    return seats[0] if seats else None
