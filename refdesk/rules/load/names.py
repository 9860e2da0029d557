"""The names that a ruleset's formulas can use.

Derived values and pools may refer to each other in any order, so each is read when it is first
named. A ruleset's own name hides a built-in one, which lets later versions add built-ins safely.
"""

from collections.abc import Callable, Mapping

from refdesk.formula.resolve import check_fit
from refdesk.formula.scope import Scope, Word
from refdesk.formula.terms import Constant, Local, Term
from refdesk.formula.values import (
    FLAG,
    NUMBER,
    TEXT,
    Kind,
    Type,
    label_for,
    list_of,
    record_of,
    table_of,
)
from refdesk.formula.working import RULINGS
from refdesk.rules.fields import Field
from refdesk.rules.load import scalars
from refdesk.rules.load.fields import read_options
from refdesk.rules.model import (
    ENTERED,
    FIGHT,
    FIGHTER,
    PAIR,
    BuiltIn,
    Ceiling,
    Derived,
    ItemList,
    Meaning,
    Pool,
    Refill,
    Showing,
)
from refdesk.rules.scene import THE_FIGHT
from refdesk.rules.source import Node

MOST_CHAINED = 20
A_FIGHTER = record_of(FIGHTER)

_FIGHTERS = list_of(A_FIGHTER)
_STATES = ("standing", "out", "fell", "surrendered", "fled", "won", "lost", "drew")
_POOL_KEYS = ("max", "start", "scale", "of", "label", "show", "when", "refills", "carries_over")

Defined = tuple[Meaning, Word]


class Names:
    def __init__(self, kinds: Mapping[str, str], tables: Mapping[str, Term]) -> None:
        self.meanings: dict[str, dict[str, Meaning]] = {}
        self._words: dict[str, dict[str, Word]] = {}
        self._unread: dict[tuple[str, str], tuple[Node, Callable[[], Defined]]] = {}
        self._reading: list[tuple[str, str]] = []
        self._pools: list[tuple[str, str]] = []
        for record in (FIGHTER, FIGHT, ENTERED, RULINGS.record):
            self._add_record(record)
        self._add_built_ins(kinds)
        me = Local(A_FIGHTER, "self", "this fighter")
        outermost = {**tables, "ruling": Constant(record_of(RULINGS.record), RULINGS), "self": me}
        self.scope = Scope(self, (outermost, me, Constant(record_of(FIGHT), THE_FIGHT)))
        self._tables = tables

    def word(self, record: str, id_: str) -> Word | None:
        if (record, id_.partition(".")[0]) in self._unread:
            self._read(record, id_.partition(".")[0])
        return self._words.get(record, {}).get(id_)

    def ids(self, record: str) -> list[str]:
        unread = [id_ for owner, id_ in self._unread if owner == record]
        return [*self._words.get(record, {}), *unread]

    def define(self, record: str, id_: str, node: Node, meaning: Meaning, word: Word) -> None:
        self._claim(record, id_, node)
        self._store(record, id_, (meaning, word))

    def define_field(self, record: str, field: Field, node: Node) -> None:
        self.define(record, field.id, node, field, Word(field.label, field.type))

    def define_list(self, items: ItemList, node: Node) -> None:
        if items.id in (*self.meanings, PAIR):
            raise node.fault(f'A list can\'t be called "{items.id}". Choose another name.')
        self.define(FIGHTER, items.id, node, items, Word(items.label, list_of(record_of(items.id))))
        self._add_record(items.id)
        for field in items.fields.values():
            self.define_field(items.id, field, node)
        self.define_derived(items.id, node["derived"])

    def define_derived(self, record: str, section: Node) -> None:
        def defer(id_: str, node: Node) -> None:
            self._claim(record, id_, node)
            self._unread[record, id_] = (node, lambda: self._derived(record, id_, node))

        for id_, node in section.pairs().items():
            defer(id_, scalars.spelled_out(node, "is").section(("is", "label", "show", "about")))

    def define_pool(self, id_: str, given: Node) -> None:
        node = scalars.spelled_out(given, "max").section(_POOL_KEYS)
        owners = [FIGHTER, FIGHT, PAIR, *list(self.meanings)[4:]]
        owner = scalars.known(node["of"], owners, "owner") if node["of"] else FIGHTER
        record = FIGHTER if owner == PAIR else owner
        self._claim(record, id_, node)
        self._unread[record, id_] = (node, lambda: self._pool(owner, id_, node))
        self._pools.append((record, id_))

    def read_all(self) -> tuple[Pool, ...]:
        """Read whatever no formula has named yet. Gives the pools, in the file's order."""
        while self._unread:
            self._read(*next(iter(self._unread)))
        pools = (self.meanings[record][id_] for record, id_ in self._pools)
        return tuple(pool for pool in pools if isinstance(pool, Pool))

    def scope_of(self, record: str) -> Scope:
        """The scope of a formula that belongs to a fighter, or to one of their items."""
        if record in (FIGHTER, FIGHT, PAIR):
            return self.scope
        item = Local(record_of(record), "item", "this item")
        return self.scope.within(item).within({"item": item})

    def _add_record(self, record: str) -> None:
        self.meanings[record], self._words[record] = {}, {}

    def _add_built_ins(self, kinds: Mapping[str, str]) -> None:
        of_a_fighter = {
            "name": TEXT,
            **dict.fromkeys(_STATES, FLAG),
            **dict.fromkeys(("side", "allies", "opponents", "enemies"), _FIGHTERS),
            "last_hurt_by": A_FIGHTER,
        }
        of_the_fight = {
            "round": NUMBER,
            "round_over": FLAG,
            "fight_kind": Type(Kind.TEXT, options=kinds),
            "fighters": _FIGHTERS,
            "leader": A_FIGHTER,
        }
        for record, types in ((FIGHTER, of_a_fighter), (FIGHT, of_the_fight)):
            for id_, type_ in types.items():
                self._store(record, id_, (BuiltIn(id_), Word(label_for(id_), type_)))
        self._store(FIGHTER, ENTERED, (BuiltIn(ENTERED), Word("", record_of(ENTERED))))

    def _claim(self, record: str, id_: str, node: Node) -> None:
        scalars.identifier(id_, node)
        held = self.meanings[record].get(id_)
        is_table = record == FIGHTER and id_ in self._tables
        if is_table or (record, id_) in self._unread or not isinstance(held, BuiltIn | None):
            raise node.fault(f'"{id_}" is already the name of something else. Choose another.')

    def _store(self, record: str, id_: str, defined: Defined) -> None:
        self.meanings[record][id_], self._words[record][id_] = defined

    def _read(self, record: str, id_: str) -> None:
        node, read = self._unread[record, id_]
        if (record, id_) in self._reading:
            chain = [name for _, name in self._reading[self._reading.index((record, id_)) :]]
            raise node.fault(f"This depends on itself: {' → '.join([*chain, id_])}.")
        if len(self._reading) >= MOST_CHAINED:
            raise node.fault(f"Derived values may build on each other {MOST_CHAINED} deep at most.")
        self._reading.append((record, id_))
        self._store(record, id_, read())
        self._reading.pop()
        del self._unread[record, id_]

    def _derived(self, record: str, id_: str, node: Node) -> Defined:
        formula = scalars.formula(node["is"], self.scope_of(record))
        shown = scalars.flag(node["show"], True)
        derived = Derived(id_, scalars.label(node, id_), formula, shown, node["about"].text())
        return derived, Word(derived.label, formula.type)

    def _pool(self, owner: str, id_: str, node: Node) -> Defined:
        scope = self.scope_of(owner)
        most = scalars.maybe_formula(node["max"], scope, Kind.NUMBER)
        if options := read_options(node["scale"]):
            first = node["start"].text() or next(iter(options))
            start: Term = Constant(Type(Kind.TEXT, options=options), first)
            with node["start"].blamed():
                check_fit(start, start.type)
        else:
            kind = Kind.NUMBER if most else None
            start = (
                most
                if most and not node["start"]
                else scalars.formula(node["start"], scope, kind, "0")
            )
        has_bar = most is not None and owner == FIGHTER and not node["refills"]
        showing = Showing.BAR if has_bar else Showing.CHIP
        pool = Pool(
            id_,
            scalars.label(node, id_),
            owner,
            start.type,
            start,
            most,
            scalars.keyword(node["show"], Showing, "way to show") if node["show"] else showing,
            None,
            scalars.keyword(node["refills"], Refill, "time to refill") if node["refills"] else None,
            scalars.flag(node["carries_over"]),
        )
        if pool.showing is Showing.BAR and (most is None or owner != FIGHTER):
            raise node["show"].fault('Only a fighter\'s pool with a "max" can be shown as a bar.')
        if most is not None and owner != PAIR:
            self._store(owner, f"{id_}.max", (Ceiling(pool), Word(f"Full {pool.label}", pool.type)))
        return pool, Word(pool.label, table_of(pool.type) if owner == PAIR else pool.type)
