"""Refitting: what a change to a game's sheet does to the sheets already on a roster.

No value is lost. One whose field is gone stays stored, and comes back with the field. One that
its field no longer allows is written into the fighter's notes.

A field is known by its path: its id, or `moves.power` for a field of a list's items.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import TypeAlias

from msgspec import Struct

from refdesk.errors import InputError
from refdesk.league.roster import Member
from refdesk.rules.fields import Field
from refdesk.rules.model import ItemList, Ruleset
from refdesk.rules.sheet import Sheet, read_sheet
from refdesk.rules.source import Plain

Part: TypeAlias = Field | ItemList
Renames: TypeAlias = Mapping[str, str]
"""By each new field's path, the id of the old one whose values it takes."""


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
    """For a new field: the label of each one that has gone, which it may take over from."""


class Refitted(Struct, frozen=True):
    member: Member
    sheet: Sheet
    set_aside: Mapping[str, tuple[str, ...]]
    """By path: the values that no longer fit, each with what it was."""


class Refit(Struct, frozen=True):
    renames: Renames
    effects: tuple[Effect, ...]
    sheets: tuple[Refitted, ...]

    @property
    def is_harmless(self) -> bool:
        """Every sheet shows all that it did before, with no need to be rewritten."""
        return all(effect.fate is Fate.ADDED for effect in self.effects)


def plan_refit(
    old: Ruleset, new: Ruleset, members: Sequence[Member], renames: Renames | None = None
) -> Refit:
    """`renames` overrules the guesses at which new fields are old ones renamed. "" is none."""
    chosen: dict[str, str] = {}
    pairs = list(_pairs(_parts(old), _parts(new), "", renames or {}, chosen))
    sheets = tuple(_refitted(new, member, chosen) for member in members)
    effects = (_effect(pair, sheets) for pair in pairs)
    return Refit(chosen, tuple(effect for effect in effects if effect), sheets)


class _Pair(Struct, frozen=True):
    """One field, before and after."""

    path: str
    old: Part | None
    new: Part | None
    owner: str
    """The label of its list, if it is in one."""
    stored_under: str
    """The id that its list had before."""
    sources: Mapping[str, str] = {}


def _parts(rules: Ruleset) -> dict[str, Part]:
    return {member.id: member for group in rules.groups for member in group.members}


def _pairs(
    old: Mapping[str, Part],
    new: Mapping[str, Part],
    prefix: str,
    given: Renames,
    chosen: dict[str, str],
    owner: tuple[str, str] = ("", ""),
) -> Iterator[_Pair]:
    gone = {id_: part for id_, part in old.items() if id_ not in new}
    taken = set()
    for id_, part in new.items():
        path, before = prefix + id_, old.get(id_)
        sources = {} if before else {k: p.label for k, p in gone.items() if type(p) is type(part)}
        if sources:
            free = [gone[k] for k in sources if k not in taken and k not in given.values()]
            source = given[path] if path in given else _guess(part, free, old, new)
            if source in sources:
                chosen[path], before = source, gone[source]
                taken.add(source)
        yield _Pair(path, before, part, *owner, sources)
        if isinstance(part, ItemList) and isinstance(before, ItemList):
            inner = (part.label, before.id)
            yield from _pairs(before.fields, part.fields, f"{id_}.", given, chosen, inner)
    yield from (_Pair(prefix + k, part, None, *owner) for k, part in gone.items() if k not in taken)


def _guess(part: Part, gone: list[Part], old: Mapping[str, Part], new: Mapping[str, Part]) -> str:
    """The field that has this one's label or alias, or else stood in its place with its type."""
    names = {name.casefold() for name in (part.label, *part.aliases)}
    alike = [each for each in gone if names & {each.id.casefold(), each.label.casefold()}]

    def follows(id_: str, ids: Mapping[str, Part]) -> list[str]:
        return [each for each in list(ids)[: list(ids).index(id_)] if each in old and each in new]

    in_place = (
        each
        for each in gone
        if follows(each.id, old) == follows(part.id, new)
        and getattr(each, "form", None) is getattr(part, "form", None)
    )
    return next((each.id for each in (*alike, *in_place)), "")


def _refitted(rules: Ruleset, member: Member, renames: Renames) -> Refitted:
    aside: dict[str, tuple[str, ...]] = {}

    def carried(
        parts: Mapping[str, Part], stored: Mapping[str, Plain], prefix: str
    ) -> dict[str, Plain]:
        values: dict[str, Plain] = {}
        for id_, part in parts.items():
            path = prefix + id_
            value = stored.get(renames.get(path, id_))
            if isinstance(part, ItemList) and isinstance(value, list):
                values[id_] = [carried(part.fields, item, f"{id_}.") for item in value]
            elif (
                isinstance(part, Field) and renames.get(path, id_) in stored and _fits(part, value)
            ):
                values[id_] = value
            elif value not in (None, "", []):
                whose = f"{stored['name']}, " if prefix else ""
                aside[path] = (*aside.get(path, ()), f"{whose}{part.label}: {_shown(value)}")
        return values

    return Refitted(member, read_sheet(rules, carried(_parts(rules), member.stored, "")), aside)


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
    part = pair.new or pair.old
    assert part is not None
    label = f"{pair.owner}: {part.label}" if pair.owner else part.label
    misfits = [each for each in sheets if pair.path in each.set_aside]
    holders = sum(_holds(each.member, pair, (pair.old or part).id) for each in sheets)
    default = part.show(part.default) if isinstance(part, Field) else "empty"
    if pair.new is None:
        fate = Fate.REMOVED
        outcome = f"Hidden on {_sheets(holders)}. The values are kept, and return with the field."
    elif pair.old is None:
        fate, outcome = Fate.ADDED, f"Starts as {default} on {_sheets(len(sheets) - holders)}."
        outcome += f" Its old values return on {_sheets(holders)}." if holders else ""
    elif pair.old.id != part.id:
        fate, outcome = Fate.RENAMED, f"Takes over {pair.old.label} on {_sheets(holders)}."
    else:
        fate, outcome = Fate.NARROWED, ""
    if misfits:
        told = "; ".join(f"{m.member.name}, {m.set_aside[pair.path][0]}" for m in misfits[:3])
        fate = Fate.NARROWED if fate is Fate.ADDED else fate
        outcome += (
            f" On {_sheets(len(misfits))} the value no longer fits ({told}"
            f"{'; …' if misfits[3:] else ''}). It moves to the fighter's notes, and the field "
            f"becomes {default}."
        )
    if not sheets or not outcome or (fate is Fate.REMOVED and not holders):
        return None
    return Effect(pair.path, label, fate, outcome.strip(), pair.sources)


def _holds(member: Member, pair: _Pair, id_: str) -> bool:
    if not pair.stored_under:
        return id_ in member.stored
    items = member.stored.get(pair.stored_under)
    return isinstance(items, list) and any(id_ in item for item in items)


def _sheets(count: int) -> str:
    return "1 sheet" if count == 1 else f"{count:,} sheets"
