"""What an entry does to the league beyond its own fight, and how that is taken back."""

from refdesk.fight.awards import grant, take_back
from refdesk.fight.engine import Played
from refdesk.fight.entries import AddItem, Settle
from refdesk.fight.fight import Fight
from refdesk.league.roster import Cause, Member, Roster
from refdesk.rules.sheet import read_item


class Consequences:
    def __init__(self, roster: Roster, number: int) -> None:
        self._roster = roster
        self._number = number

    def make(self, fight: Fight, played: Played) -> None:
        rules, entry = fight.rules, played.entry
        if isinstance(entry, AddItem) and (member := self._member(fight, entry.who)):
            item, sheet = read_item(rules.lists[entry.list_id], entry.item), member.sheet(rules)
            held = played.state.fighters[entry.who].own_sheet.lists[entry.list_id].values()
            if [*sheet.lists[entry.list_id].values()].count(item) < [*held].count(item):
                sheet = sheet.with_item(entry.list_id, item)
                self._roster.save_sheet(member.id, rules, sheet, Cause.FIGHT, self._number)
        for award in played.state.awards or () if isinstance(entry, Settle) else ():
            if member := self._member(fight, award.seat):
                sheet = grant(rules, played.state.rulings, member.sheet(rules), award)
                self._roster.save_sheet(member.id, rules, sheet, Cause.AWARD, self._number)

    def take_back(self, fight: Fight, played: Played) -> None:
        rules, entry = fight.rules, played.entry
        if isinstance(entry, AddItem) and (member := self._member(fight, entry.who)):
            item, sheet = read_item(rules.lists[entry.list_id], entry.item), member.sheet(rules)
            if alike := [name for name, each in sheet.lists[entry.list_id].items() if each == item]:
                sheet = sheet.without_item(entry.list_id, alike[-1])
                self._roster.save_sheet(member.id, rules, sheet, Cause.TAKEN_BACK, self._number)
        for award in played.state.awards or () if isinstance(entry, Settle) else ():
            if member := self._member(fight, award.seat):
                before = self._roster.before_award(member.id, self._number).sheet(rules)
                sheet = take_back(rules, played.state.rulings, member.sheet(rules), award, before)
                self._roster.save_sheet(member.id, rules, sheet, Cause.TAKEN_BACK, self._number)

    def _member(self, fight: Fight, seat: int) -> Member | None:
        return self._roster.find(fight.entrants[seat].roster_id)
