"""Finds in a player's post the actions that it names, as entries for the referee to confirm.

The post is taken a clause at a time, against whatever the fighter could do at that point. So a
block, two strikes and a spell come out in order, each tried on the fight as the last one left it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from refdesk.errors import Refused
from refdesk.fight.choices import Choice, consider, open_actions, variants
from refdesk.fight.entries import Act, Plain
from refdesk.fight.fight import Fight
from refdesk.intake.inputs import figures_for, position_of
from refdesk.intake.markup import plain_text
from refdesk.rules.model import FIGHTER
from refdesk.rules.steps import Action

LONGEST_POST = 60_000
_MOST_OFFERS = 30
_QUOTE = re.compile(
    r"(?is)\[quote\b[^\]]{0,300}\](?:(?!\[quote\b).){0,20000}?\[/quote\]|(?m:^> [^\n]*)"
)
_CLAUSE_END = re.compile(
    r"(?i)(?<=[.!?…])\s+|[;\n]|\s(?=(?:and then|then|before|followed by|after that|finally)\b)"
)
_JOINT = re.compile(r"(?i),\s|\sand\s")
_DENIAL = re.compile(r"(?i)(?:\b(?:not|never|no|cannot|without|instead of)|n['’]t)(?: \w+)? $")
_TIMES = re.compile(r"(?i)\b(twice|thrice|two times|three times|[x×] ?[23]|[23] ?[x×])(?!\w)")


class Offer(Struct, frozen=True):
    words: str
    """The part of the post that it comes from."""
    choice: Choice
    rest: tuple[str, ...]
    """The clauses after it."""


class _Match(Struct, frozen=True):
    score: tuple[int, int, int]
    at: int
    action: Action
    inputs: Mapping[str, Plain]


def narration(post: str) -> str:
    """The player's own words, without markup or the posts that they quote."""
    text, count = post[:LONGEST_POST], 1
    while count:
        text, count = _QUOTE.subn("", text)
    return re.sub(r"\n{3,}", "\n\n", plain_text(text) or plain_text(post[:LONGEST_POST]))


def clauses_of(post: str) -> tuple[str, ...]:
    return tuple(filter(None, (part.strip() for part in _CLAUSE_END.split(narration(post)))))


def likely_author(fight: Fight, post: str, in_view: int) -> int | None:
    """Of the fighters being asked, the one whose own items the post names most."""

    def fit(seat: int) -> tuple[int, bool]:
        lists = fight.state.fighters[seat].sheet.lists.values()
        named = sum(position_of(name, post) is not None for items in lists for name in items)
        return named, seat == in_view

    return max((who.seat for who in fight.question.who), key=fit, default=None)


def offers(
    fight: Fight, seat: int, clauses: Sequence[str], memory: Mapping[str, Plain] | None = None
) -> list[Offer]:
    """As far as they can be foreseen: up to one that is unready, or someone else's entry."""
    found: list[Offer] = []
    while len(found) < _MOST_OFFERS and (offer := next_offer(fight, seat, clauses, memory)):
        found.append(offer)
        try:
            fight, clauses = fight.enter(offer.choice.entry), offer.rest
        except Refused:
            break
    return found


def next_offer(
    fight: Fight, seat: int, clauses: Sequence[str], memory: Mapping[str, Plain] | None = None
) -> Offer | None:
    """Clauses that name nothing for now are kept: an answer may be written after an attack."""
    state = fight.state
    if state.fighters[seat].ref not in fight.question.who or fight.question.dice:
        return None
    ways = [(action, variants(state, action, seat, memory)) for action in open_actions(state, seat)]
    for at, clause in enumerate(clauses):
        if not (best := _best(fight, seat, ways, clause)):
            continue
        words, later = clause, list(clauses[at + 1 :])
        for joint in _JOINT.finditer(clause):
            head, tail = clause[: joint.start()], clause[joint.end() :]
            first = _best(fight, seat, ways, head)
            if first and _is_another(first, _best(fight, seat, ways, tail), best):
                words, best, later = head, first, [tail, *later]
                break
        if times := _TIMES.search(words):
            is_three = re.search("(?i)3|thr", times[0])
            later = [words.replace(times[0], "twice" if is_three else "again"), *later]
        names = [str(value) for value in best.inputs.values() if isinstance(value, str)]
        inputs = {**best.inputs, **figures_for(best.action, words, names)}
        choice = consider(state, best.action, Act(seat, best.action.id, inputs))
        skipped = clauses[:at] if best.action.id not in state.rules.actions else ()
        return Offer(words, choice, (*skipped, *later))
    return None


def _is_another(first: _Match, second: _Match | None, whole: _Match) -> bool:
    """Whether what follows a comma is a second deed, or only more about the first."""
    if second is None:
        return first.action is whole.action and first.action.inputs == ()
    return not (second.action is first.action and not (first.score[0] and second.score[0])) or (
        bool(first.score[1] and second.score[1])
    )


def _best(
    fight: Fight, seat: int, ways: Sequence[tuple[Action, list[dict[str, Plain]]]], words: str
) -> _Match | None:
    matches = [
        match
        for action, inputs in ways
        for match in _matches(fight, seat, action, inputs, words)
        if not _DENIAL.search(words[: match.at])
    ]
    return max(matches, key=lambda match: match.score, default=None)


def _matches(
    fight: Fight, seat: int, action: Action, ways: list[dict[str, Plain]], words: str
) -> Iterator[_Match]:
    """Scored by the length of the item named, then of the action's label, then by the target."""
    label_at = position_of(action.label, words, inflected=True)
    if label_at is None:
        label_at = position_of(action.id, words, inflected=True)
    label = 0 if label_at is None else len(action.label)
    has_shares = "%" in "".join(map(str, figures_for(action, words, ()).values()))
    if action.any_time and not label:
        return
    for inputs in ways:
        item, target, places = 0, 0, [] if label_at is None else [label_at]
        for each in action.inputs:
            value = inputs.get(each.id)
            if each.type.record == FIGHTER and isinstance(value, int):
                is_named = position_of(fight.state.fighters[value].name, words) is not None
                target += is_named and value != seat
            elif isinstance(value, str) and (each.among is not None or each.field.options):
                name = each.field.options.get(value, value)
                if (at := position_of(name, words, inflected=each.among is None)) is not None:
                    item += len(name)
                    places.append(at)
            elif value is None:
                target += each.among is not None and each.id in inputs
        if places or has_shares:
            score = (item + label if item else 0, label, target)
            yield _Match(score, min(places, default=0), action, inputs)
