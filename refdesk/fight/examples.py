"""Runs the examples inside a ruleset's file."""

from msgspec import Struct

from refdesk.errors import FileFault, Refused
from refdesk.fight.fight import Fight
from refdesk.fight.performance import Beat, perform
from refdesk.fight.script import Script, read_script
from refdesk.rules.model import Ruleset


class Example(Struct, frozen=True):
    script: Script
    beats: tuple[Beat, ...]
    faults: tuple[FileFault, ...]


def run_examples(rules: Ruleset) -> list[Example]:
    return [_run(read_script(node, rules)) for node in rules.examples]


def _run(script: Script) -> Example:
    subject = f"{script.title}: " if script.title else ""
    try:
        with script.node.blamed():
            beats = tuple(perform(script, Fight.begin(script.rules, script.setup)))
    except Refused as refusal:
        return Example(script, (), (script.node.fault(f"{subject}It can't start. {refusal}"),))
    faults = (beat.cue.node.fault(subject + fault) for beat in beats for fault in beat.faults)
    return Example(script, beats, tuple(faults))
