"""Refitting: what a change to a game's sheet does to the sheets already on a roster.

No value is lost. One whose field is gone stays stored, and comes back with the field. One that
its field no longer allows is written into the fighter's notes.

A field is known by its path: its id, or `moves.power` for a field of a list's items. One of
its choices is known as `hue=red`.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import chain
from typing import TypeAlias

from msgspec import Struct

from refdesk.errors import InputError
from refdesk.league.old_names import Renaming
from refdesk.league.roster import Member
from refdesk.rules.fields import Field
from refdesk.rules.model import ItemList, Ruleset
from refdesk.rules.sheet import Sheet, read_sheet
from refdesk.rules.source import Plain

Renames: TypeAlias = Mapping[str, str]
"""By the path of each new field or choice, the id of the old one whose values it takes."""

_MOST_TOLD = 3


class Fate(Enum):
    ADDED = "added"
    RENAMED = "renamed"
    REMOVED = "removed"
    NARROWED = "narrowed"


class Effect(Struct, frozen=True):
    path: str
    label: str
    fate: Fate
    outcome: str
    """What becomes of the sheets, in a sentence."""
    sources: Mapping[str, str] = {}
    """For a new field or choice: the label of each that has gone, and that it may take over."""
    is_choice: bool = False


class Refitted(Struct, frozen=True):
    member: Member
    sheet: Sheet
    set_aside: Mapping[str, tuple[str, ...]]
    """By path: the values that no longer fit, each with what it was."""


class Refit(Struct, frozen=True):
    renames: Renames
    effects: tuple[Effect, ...]
    sheets: tuple[Refitted, ...]
    renaming: Renaming = Renaming()
    """The same as `renames`, in the form that can be applied to a stored sheet."""

    @property
    def is_harmless(self) -> bool:
        """Every sheet shows all that it did before, with no need to be rewritten."""
        return all(effect.fate is Fate.ADDED for effect in self.effects)


def have_same_sheet(old: Ruleset, new: Ruleset) -> bool:
    return old.fields == new.fields and old.lists == new.lists


def plan_refit(
    old: Ruleset, new: Ruleset, members: Sequence[Member], renames: Renames | None = None
) -> Refit:
    """`renames` overrules the guesses at which new parts are old ones renamed. "" is none."""
    pairs = list(_pairs(_parts(old), _parts(new), renames or {}))
    chosen = {pair.path: pair.old.id for pair in pairs if pair.old and pair.old.id != pair.part.id}
    renaming = _renaming(pairs)
    sheets = tuple(refitted(new, member, renaming) for member in members)
    effects = (_effect(pair, sheets) for pair in pairs if sheets)
    return Refit(chosen, tuple(effect for effect in effects if effect), sheets, renaming)


class _Choice(Struct, frozen=True):
    id: str
    label: str
    aliases: tuple[str, ...] = ()


_Part: TypeAlias = Field | ItemList | _Choice


class _Pair(Struct, frozen=True):
    """One field, list or choice, before and after."""

    old: _Part | None
    new: _Part | None
    within: "_Pair | None"
    """The list that a field is in, or the field that a choice is of."""
    sources: Mapping[str, str] = {}

    @property
    def part(self) -> _Part:
        part = self.new or self.old
        assert part is not None
        return part

    @property
    def path(self) -> str:
        return _prefix(self.within) + self.part.id

    @property
    def label(self) -> str:
        return f"{self.within.label}: {self.part.label}" if self.within else self.part.label

    @property
    def stored_as(self) -> str:
        return (self.old or self.part).id


def _prefix(within: _Pair | None) -> str:
    if within is None:
        return ""
    return within.path + ("." if isinstance(within.part, ItemList) else "=")


def _parts(rules: Ruleset) -> dict[str, _Part]:
    return {member.id: member for group in rules.groups for member in group.members}


def _inside(part: _Part) -> Mapping[str, _Part]:
    if isinstance(part, Field):
        return {id_: _Choice(id_, label) for id_, label in part.options.items()}
    return part.fields if isinstance(part, ItemList) else {}


def _pairs(
    old: Mapping[str, _Part], new: Mapping[str, _Part], given: Renames, within: _Pair | None = None
) -> Iterator[_Pair]:
    prefix = _prefix(within)
    gone = {id_: part for id_, part in old.items() if id_ not in new}
    taken = {given.get(prefix + id_) for id_ in new if id_ not in old}
    for id_, part in new.items():
        pair = _Pair(old.get(id_), part, within)
        if id_ not in old:
            sources = {each.id: each.label for each in gone.values() if type(each) is type(part)}
            source = given.get(pair.path)
            if source is None:
                source = _guess(part, [gone[key] for key in sources if key not in taken], old, new)
            taken.add(source)
            pair = _Pair(gone[source] if source in sources else None, part, within, sources)
        yield pair
        if pair.old and type(pair.old) is type(part):
            yield from _pairs(_inside(pair.old), _inside(part), given, pair)
    yield from (_Pair(part, None, within) for id_, part in gone.items() if id_ not in taken)


def _guess(
    part: _Part, gone: list[_Part], old: Mapping[str, _Part], new: Mapping[str, _Part]
) -> str:
    """The part that has this one's label or alias, or else stood in its place with its type."""
    names = {name.casefold() for name in (part.label, *part.aliases)}
    alike = [each for each in gone if names & {each.id.casefold(), each.label.casefold()}]

    def follows(id_: str, ids: Mapping[str, _Part]) -> list[str]:
        return [each for each in list(ids)[: list(ids).index(id_)] if each in old and each in new]

    in_place = (
        each
        for each in gone
        if follows(each.id, old) == follows(part.id, new)
        and getattr(each, "form", None) is getattr(part, "form", None)
    )
    return next((each.id for each in chain(alike, in_place)), "")


def _renaming(pairs: Sequence[_Pair], within: _Pair | None = None) -> Renaming:
    kept = {pair.old.id: pair for pair in pairs if pair.within is within and pair.old and pair.new}
    return Renaming(
        {old: pair.part.id for old, pair in kept.items() if pair.part.id != old},
        {old: inner for old, pair in kept.items() if (inner := _renaming(pairs, pair))},
    )


def refitted(rules: Ruleset, member: Member, renaming: Renaming | None = None) -> Refitted:
    """The member's sheet, with those of its values that these rules take."""
    aside: dict[str, tuple[str, ...]] = {}

    def carried(
        parts: Mapping[str, _Part], stored: Mapping[str, Plain], prefix: str
    ) -> dict[str, Plain]:
        values: dict[str, Plain] = {}
        for id_, part in parts.items():
            if id_ not in stored:
                continue
            path, value = prefix + id_, stored[id_]
            if isinstance(part, ItemList) and isinstance(value, list):
                values[id_] = [carried(part.fields, item, f"{id_}.") for item in value]
            elif isinstance(part, Field) and _fits(part, value):
                values[id_] = value
            elif value not in (None, "", []):
                whose = f"{stored['name']}, " if prefix else ""
                aside[path] = (*aside.get(path, ()), f"{whose}{part.label}: {_shown(value)}")
        return values

    stored = renaming.applied(member.stored) if renaming else member.stored
    return Refitted(member, read_sheet(rules, carried(_parts(rules), stored, "")), aside)


def _fits(field: Field, value: Plain) -> bool:
    try:
        field.read(value)
    except InputError:
        return False
    return True


def _shown(value: Plain) -> str:
    if isinstance(value, Mapping):
        return " ".join(f"{key} {_shown(each)}" for key, each in value.items())
    if isinstance(value, list):
        return "; ".join(map(_shown, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _effect(pair: _Pair, sheets: Sequence[Refitted]) -> Effect | None:
    if isinstance(pair.part, _Choice):
        return _effect_of_a_choice(pair, sheets)
    holders = sum(1 for each in sheets if _stored(each.member, pair))
    default = pair.part.show(pair.part.default) if isinstance(pair.part, Field) else "empty"
    if pair.new is None:
        outcome = f"Hidden on {_sheets(holders)}. The values are kept, and return with the field."
        return Effect(pair.path, pair.label, Fate.REMOVED, outcome) if holders else None
    if pair.old is None:
        fate, outcome = Fate.ADDED, f"Starts as {default} on {_sheets(len(sheets) - holders)}."
        outcome += f" Its old values return on {_sheets(holders)}." if holders else ""
    elif pair.old.id != pair.new.id:
        fate, outcome = Fate.RENAMED, f"Takes over {pair.old.label} on {_sheets(holders)}."
    else:
        fate, outcome = Fate.NARROWED, ""
    if misfits := _misfits(pair.path, sheets):
        told = "; ".join([*misfits[:_MOST_TOLD], "…"] if len(misfits) > _MOST_TOLD else misfits)
        fate = Fate.NARROWED if fate is Fate.ADDED else fate
        outcome += (
            f" On {_sheets(len(misfits))} the value no longer fits ({told}). "
            f"It moves to the fighter's notes, and the field becomes {default}."
        )
    return Effect(pair.path, pair.label, fate, outcome.strip(), pair.sources) if outcome else None


def _effect_of_a_choice(pair: _Pair, sheets: Sequence[Refitted]) -> Effect | None:
    """A new choice matters only while some sheet has one that has gone."""
    if pair.within is None or not pair.sources:
        return None
    held = [_stored(each.member, pair.within) for each in sheets]
    if not any(id_ in values for values in held for id_ in pair.sources):
        return None
    fate, outcome = Fate.ADDED, "No sheet has it yet."
    if pair.old is not None:
        holders = sum(1 for values in held if pair.old.id in values)
        fate, outcome = Fate.RENAMED, f"Takes over {pair.old.label} on {_sheets(holders)}."
    return Effect(pair.path, pair.label, fate, outcome, pair.sources, is_choice=True)


def _misfits(path: str, sheets: Sequence[Refitted]) -> list[str]:
    """For each sheet on which this field's value no longer fits: whose it is, and what it was."""
    return [f"{s.member.name}, {s.set_aside[path][0]}" for s in sheets if path in s.set_aside]


def _stored(member: Member, pair: _Pair) -> list[Plain]:
    """What the member has stored for a field: at most one value, or one for each item."""
    records = member.stored.get(pair.within.stored_as) if pair.within else [member.stored]
    if not isinstance(records, list):
        return []
    return [record[pair.stored_as] for record in records if pair.stored_as in record]


def _sheets(count: int) -> str:
    return "1 sheet" if count == 1 else f"{count:,} sheets"
