"""Records: a fight as one JSON file, from which anyone can check it.

A record holds the ruleset's text, the setup with its rulings and sheets, and each entry with what
it changed. Checking plays the entries afresh and compares.
"""

import json
from collections.abc import Callable, Mapping
from itertools import zip_longest
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from refdesk.errors import FileFault, InputError, Refused
from refdesk.fight.engine import Played, apply
from refdesk.fight.entries import Entry, Plain, Setup
from refdesk.fight.events import Declared, Revealed
from refdesk.fight.fight import Fight, results
from refdesk.fight.state import State
from refdesk.files import read_text
from refdesk.publish.fights import is_private
from refdesk.rules.library import load_ruleset, ruleset_files, ruleset_from_text
from refdesk.rules.model import Ruleset

KIND = "refdesk-record"
VERSION = 1
MOST_BYTES = 100_000_000


class _Label(Struct):
    format: str = ""
    version: int = 0


class RecordedRules(Struct, frozen=True):
    id: str
    text: str


class Recorded(Struct, frozen=True):
    number: int
    """As the referee's log has it. Withheld entries leave gaps."""
    entry: Entry
    results: list[Plain]


class Record(Struct, frozen=True):
    format: str
    version: int
    title: str
    setup: Setup
    entries: list[Recorded]
    ruleset: RecordedRules


class Check(Struct, frozen=True):
    fight: Fight | None
    """As far as it could be played: to its end, or to the entry that differs."""
    difference: str = ""

    @property
    def verdict(self) -> str:
        if self.difference or self.fight is None:
            return self.difference
        count = len(self.fight.entries)
        outcome = self.fight.outcome or "The fight is not over"
        checked = "Its one entry gives" if count == 1 else f"All {count:,} entries give"
        return f"{self.fight.title}: {checked} the recorded results. {outcome}."

    @property
    def caution(self) -> str:
        """A record can agree with itself, and yet be played by doctored rules."""
        return _unfamiliar(self.fight.rules) if self.fight else ""


def write_record(fight: Fight) -> bytes:
    """Unrevealed declarations and private notes are left out. Neither has changed anything yet."""
    withheld = _withheld(fight)
    entries = [
        Recorded(number, played.entry, list(results(played)))
        for number, played in enumerate(fight.log)
        if played.entry is not None and number not in withheld
    ]
    rules = fight.rules
    rulings = {id_: rules.rulings[id_].field.write(v) for id_, v in fight.state.rulings.items()}
    setup = replace(fight.setup, rulings=rulings)
    record = Record(KIND, VERSION, fight.title, setup, entries, RecordedRules(rules.id, rules.text))
    text = json.dumps(msgspec.to_builtins(record, str_keys=True), ensure_ascii=False, indent=1)
    return (text + "\n").encode(errors="replace")


def _withheld(fight: Fight) -> set[int]:
    private: set[int] = set()
    secret: set[int] = set()
    for number, played in enumerate(fight.log):
        if is_private(played.entry):
            private.add(number)
        for event in played.events:
            if isinstance(event, Declared):
                secret.add(number)
            elif isinstance(event, Revealed):
                secret.clear()
    return private | secret


def read_record(path: Path) -> Record:
    text = read_text(path, MOST_BYTES)
    try:
        data = json.loads(text, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        cause = f"This is not a fight record, since it is not JSON: {error.msg.lower()}."
        raise FileFault(str(path), error.lineno, cause) from None
    except (RecursionError, ValueError):
        raise FileFault(str(path), 0, "This is not a fight record.") from None
    try:
        label = msgspec.convert(data, _Label) if isinstance(data, dict) else _Label()
        if label.format != KIND:
            raise FileFault(str(path), 0, "This is not a RefDesk fight record.")
        if label.version > VERSION:
            cause = f"This record is of version {label.version}. Update RefDesk to read it."
            raise FileFault(str(path), 0, cause)
        return msgspec.convert(data, Record, str_keys=True)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise FileFault(str(path), 0, f"This record is damaged: {error}.") from None


def check(record: Record, report: Callable[[int, int], None] = lambda done, of: None) -> Check:
    """Raises `InputError` if the record's ruleset or sheets can't be read."""
    rules = ruleset_from_text(record.ruleset.id, record.ruleset.text, "the record's ruleset")
    try:
        log: list[Played] = [*Fight.begin(rules, record.setup).log]
    except Refused as refusal:
        return Check(None, f"This fight can't start. {refusal}")
    difference = ""
    for done, recorded in enumerate(record.entries):
        report(done, len(record.entries))
        try:
            log.append(apply(log[-1].state, recorded.entry))
        except Refused as refusal:
            difference = f"Entry {recorded.number} differs: the rules refuse it. {refusal}"
            break
        if difference := _difference(recorded, log[-1]):
            break
    return Check(Fight(rules, record.setup, tuple(log)), difference)


def _difference(recorded: Recorded, played: Played) -> str:
    for stored, found in zip_longest(recorded.results, results(played)):
        if json.dumps(stored) != json.dumps(found):  # as text, so that `true` is not 1
            was, now = _in_words(stored, played.state), _in_words(found, played.state)
            return f"Entry {recorded.number} differs: the record has {was}, but replay gives {now}."
    return ""


def _in_words(result: Plain, state: State) -> str:
    names = {fighter.seat: fighter.name for fighter in state.fighters}
    match result:
        case None:
            return "no further change"
        case [int(seat), str(owner), str(key), before, after]:
            whose = [names[seat]] if seat in names and not owner.isdigit() else []
            item = [owner] if whose and owner not in ("", names[seat]) else []
            return f"{'.'.join([*whose, *item, key])} {before} → {after}"
        case Mapping() if isinstance(seats := result.get("winners"), list):
            winners = (names.get(seat, "") if isinstance(seat, int) else "" for seat in seats)
            return f"the fight won by {', '.join(filter(None, winners)) or 'nobody'}"
    return json.dumps(result)


def _unfamiliar(rules: Ruleset) -> str:
    try:
        if rules.id in ruleset_files() and load_ruleset(rules.id).text == rules.text:
            return ""
    except InputError:
        pass
    return f"It was played by its own copy of {rules.name}, which matches none on this computer."
