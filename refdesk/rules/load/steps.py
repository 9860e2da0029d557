"""Reads steps, and the actions and answers that hold them.

An action has one set of names, which grows as its steps run. Routines and answers are read afresh
wherever they are used, so they see the names known there. Neither may use itself, so every
ruleset ends.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace

from refdesk.formula.resolve import check_fit
from refdesk.formula.scope import Scope
from refdesk.formula.terms import Local, LookUp, Member, Negative, Term
from refdesk.formula.values import NUMBER, Kind, Type, in_sentence, label_for, list_of, record_of
from refdesk.formula.wording import words
from refdesk.rules import steps as s
from refdesk.rules.fields import Field
from refdesk.rules.load import scalars
from refdesk.rules.load.inputs import read_input
from refdesk.rules.load.names import A_FIGHTER, Names
from refdesk.rules.model import FIGHTER, PAIR, Derived, ItemList, Pool
from refdesk.rules.source import Node

MOST_STEPS = 20_000
MOST_NESTING = 40

_ACTION_KEYS = (
    *("label", "title", "about", "when", "any_time", "inputs"),
    *("let", "requires", "warns", "costs", "say", "steps"),
)


class StepReader:
    def __init__(self, names: Names, root: Node, text: str) -> None:
        self._names = names
        self._root = root
        self._text = text
        self._locals: dict[str, Term] = {}
        self._using: list[str] = []
        self._depth = 0
        self._count = 0
        self._in_moment = False
        self._may_ask = True
        self.used: set[str] = set()
        self._readers: dict[str, tuple[Callable[[Node], list[s.Step]], tuple[str, ...]]] = {
            "let": (self._let, ()),
            "roll": (self._roll, ("dice", "plus", "by", "label")),
            "change": (self._change, ()),
            "set": (self._set, ()),
            "apply": (self._apply, ("to", "label", "lasts", "anchor", "modifies", "with")),
            "remove": (self._remove, ("from",)),
            "if": (self._if, ("label", "then", "else")),
            "for_each": (self._for_each, ("in", "steps")),
            "repeat": (self._repeat, ("steps",)),
            "ask": (self._ask, ("answers", "prompt", "waits")),
            "do": (self._do, ("with",)),
            "say": (lambda n: [s.Say(scalars.template(n["say"], self.scope))], ()),
            "hint": (lambda n: [s.Hint(scalars.template(n["hint"], self.scope))], ()),
            "leave": (self._leave, ("who",)),
            "end_turn": (lambda _: [s.EndTurn()], ()),
            "give_lead": (lambda n: [s.GiveLead(self._fighter(n["give_lead"]))], ()),
            "add": (self._add, ("like", "with")),
            "discard": (self._discard, ()),
            "pay": (self._pay, ("to",)),
        }

    @property
    def scope(self) -> Scope:
        return self._names.scope.within(self._locals)

    def standalone(
        self, node: Node, *, keeps: tuple[str, ...] = (), awards: bool = False
    ) -> s.Steps:
        """The steps of a moment, a status or an award. Their unlabelled tests stay unshown."""
        self._locals = {}
        self._name("actor", A_FIGHTER)
        for id_ in keeps:
            self._name(id_, NUMBER)
        self._in_moment, self._may_ask = True, not awards
        steps = self._steps(node)
        self._in_moment, self._may_ask = False, True
        return steps

    def action(self, id_: str, node: Node) -> s.Action:
        self._locals = {}
        self._name("actor", A_FIGHTER)
        return self._action(id_, node)

    def modifiers(self, node: Node, scope: Scope) -> dict[str, Term]:
        meanings = self._names.meanings[FIGHTER]
        numbers = [
            id_
            for id_, meaning in meanings.items()
            if isinstance(meaning, Field | Derived) and meaning.type.kind is Kind.NUMBER
        ]
        return {
            scalars.known(n, numbers, "number on the sheet", k): scalars.formula(
                n, scope, Kind.NUMBER
            )
            for k, n in node.pairs().items()
        }

    def _action(self, id_: str, node: Node) -> s.Action:
        node.section(_ACTION_KEYS)
        if id_ in ("set", "undo", "settle"):
            raise node.fault(f'"{id_}" is one of the referee\'s own entries. Choose another name.')
        when = scalars.maybe_formula(node["when"], self.scope, Kind.FLAG)
        inputs = []
        for key, given in node["inputs"].pairs().items():
            inputs.append(read_input(key, given, self.scope))
            self._name(key, inputs[-1].type, inputs[-1].field.label)
        lets = tuple(step for step in self._let(node) if isinstance(step, s.Let))
        scope = self.scope
        costs = [self._cost(key, cost) for key, cost in node["costs"].pairs().items()]
        return s.Action(
            scalars.identifier(id_, node),
            scalars.label(node, id_),
            node["about"].text(),
            scalars.maybe_template(node["title"], scope),
            when,
            tuple(inputs),
            lets,
            scalars.rules(node["requires"], scope),
            scalars.rules(node["warns"], scope),
            tuple(costs),
            scalars.maybe_template(node["say"], scope),
            self._steps(node["steps"]),
            scalars.flag(node["any_time"]),
        )

    def _cost(self, key: str, node: Node) -> s.Change:
        amount = scalars.formula(node, self.scope, Kind.NUMBER)
        place = self._place(key, node)
        if place.type.kind is not Kind.NUMBER:
            raise node.fault(f'"{key}" is not a number, so it can\'t be spent.')
        return s.Change(place, Negative(amount.type, amount))

    def _steps(self, node: Node) -> s.Steps:
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise node.fault(f"Steps may nest {MOST_NESTING} deep at most.")
        steps = tuple(step for each in node.each() for step in self._step(each))
        self._depth -= 1
        return steps

    def _step(self, given: Node) -> list[s.Step]:
        self._count += 1
        if self._count > MOST_STEPS:
            raise given.fault(f"With its routines written out, this has over {MOST_STEPS:,} steps.")
        node = given
        if isinstance(given.content, str):
            node = Node(given.file, given.line, {given.content: Node(given.file, given.line, None)})
        first = next(iter(node.pairs()), "")
        verb = next((key for key in node.pairs() if key in self._readers), first)
        read, keys = self._readers[scalars.known(node, self._readers, "step", verb)]
        steps = read(node.section((verb, *keys, "quiet")))
        return (
            [replace(step, quiet=True) for step in steps] if scalars.flag(node["quiet"]) else steps
        )

    def _name(self, id_: str, type_: Type, label: str = "") -> None:
        local = Local(type_, id_, in_sentence(label or label_for(id_)))
        self._locals = {**self._locals, id_: local}

    def _bind(self, id_: str, node: Node, term: Term) -> None:
        if earlier := self._locals.get(scalars.identifier(id_, node)):
            with node.blamed(f'"{id_}" already has a value of another kind'):
                check_fit(term, earlier.type)
        self._name(id_, earlier.type if earlier and term.type.kind is Kind.NOTHING else term.type)

    @contextmanager
    def _inside(self, section: str, id_: str, node: Node) -> Iterator[Node]:
        """Read a routine or an answer where `node` uses it."""
        scalars.known(node, self._root[section].pairs(), section.removesuffix("s"), id_)
        key = f"{section}.{id_}"
        if key in self._using:
            raise node.fault(f'"{id_}" is used inside itself, so it might never end.')
        self.used.add(key)
        self._using.append(key)
        yield self._root[section][id_]
        self._using.pop()

    def _branch(self, node: Node) -> tuple[s.Steps, Mapping[str, Term]]:
        """Steps that may not run, and the names known after them."""
        before = self._locals
        steps, after = self._steps(node), self._locals
        self._locals = before
        return steps, after

    def _fighter(self, node: Node, default: str = "self") -> Term:
        term = scalars.formula(node, self.scope, Kind.RECORD, default)
        with node.blamed():
            check_fit(term, A_FIGHTER)
        return term

    def _place(self, text: str, node: Node) -> s.Place:
        """An input may share a pool's name, so a bare name here never means the input."""
        scope = self._names.scope if text.isidentifier() else self.scope
        term = scalars.formula(Node(node.file, node.line, text), scope)
        member, other = (term.table, term.key) if isinstance(term, LookUp) else (term, None)
        if isinstance(member, Member) and member.owner.type.kind is Kind.RECORD:
            record = member.owner.type.record
            meaning = self._names.meanings[record][member.key]
            if isinstance(meaning, Pool) and (meaning.owner == PAIR or other is None):
                return s.Place(member.owner, member.key, meaning.type, other)
            if isinstance(meaning, Field) and record == FIGHTER and other is None:
                return s.Place(member.owner, member.key, meaning.type)
        raise node.fault(f'"{text}" can\'t be changed. Only a pool or a field on the sheet can.')

    def _let(self, node: Node, key: str = "let") -> list[s.Step]:
        steps: list[s.Step] = []
        for id_, given in node[key].pairs().items():
            body = scalars.spelled_out(given, "is").section(("is", "label"))
            term = scalars.formula(body["is"], self.scope)
            title = scalars.template(body["label"], self.scope, scalars.label(body, id_))
            self._bind(id_, given, term)
            if key != "let" and isinstance(term, Local | Member):
                self._name(id_, term.type, words(term))  # the working names what was passed
            steps.append(s.Let(id_, title, term, quiet=key != "let"))
        return steps

    def _roll(self, node: Node) -> list[s.Step]:
        self._asks(node)
        id_ = node["roll"].text()
        title = scalars.template(node["label"], self.scope, scalars.label(node, id_))
        dice = scalars.dice(node, self.scope)
        step = s.Roll(id_, title, self._fighter(node["by"]), dice, f"{id_}.faces" in self._text)
        self._bind(id_, node, Local(NUMBER, id_, id_))
        self._name(f"{id_}.faces", list_of(NUMBER), f"{label_for(id_)}'s faces")
        return [step]

    def _asks(self, node: Node) -> None:
        if not self._may_ask:
            raise node.fault(
                "Awards can't roll or ask. Give them an input for the referee instead."
            )

    def _change(self, node: Node) -> list[s.Step]:
        steps: list[s.Step] = []
        for key, amount in node["change"].pairs().items():
            place = self._place(key, amount)
            if place.type.kind is not Kind.NUMBER and not place.type.options:
                raise amount.fault(f'"{key}" is not a number or a scale. Use "set" for it.')
            steps.append(s.Change(place, scalars.formula(amount, self.scope, Kind.NUMBER)))
        return steps

    def _set(self, node: Node) -> list[s.Step]:
        pairs = ((self._place(key, value), value) for key, value in node["set"].pairs().items())
        return [s.Set(place, self._fitting(value, place.type)) for place, value in pairs]

    def _fitting(self, node: Node, type_: Type) -> Term:
        is_choice = isinstance(node.content, str) and node.content in type_.options
        source = Node(node.file, node.line, f'"{node.content}"') if is_choice else node
        term = scalars.formula(source, self.scope)
        with node.blamed():
            check_fit(term, type_)
        return term

    def _apply(self, node: Node) -> list[s.Step]:
        statuses = self._root["statuses"]
        status = scalars.known(node["apply"], statuses.pairs(), "status")
        keeps = scalars.texts(statuses[status]["keeps"])
        given = node["with"].section(keeps)
        step = s.Apply(
            status,
            self._fighter(node["to"]),
            scalars.maybe_template(node["label"], self.scope),
            scalars.maybe_formula(node["lasts"], self.scope, Kind.NUMBER),
            self._fighter(node["anchor"]) if node["anchor"] else None,
            self.modifiers(node["modifies"], self.scope),
            {id_: scalars.formula(given.needs(id_), self.scope, Kind.NUMBER) for id_ in keeps},
        )
        return [step]

    def _remove(self, node: Node) -> list[s.Step]:
        status = scalars.known(node["remove"], self._root["statuses"].pairs(), "status")
        return [s.Remove(status, self._fighter(node["from"]))]

    def _if(self, node: Node) -> list[s.Step]:
        test = scalars.formula(node["if"], self.scope, Kind.FLAG)
        title = scalars.maybe_template(node["label"], self.scope)
        (then, if_so), (otherwise, if_not) = self._branch(node["then"]), self._branch(node["else"])
        for id_, term in if_so.items():
            if id_ in if_not and id_ not in self._locals:
                self._name(id_, term.type)
                if id_.isidentifier():
                    self._bind(id_, node, if_not[id_])
        return [s.If(test, title, then, otherwise, quiet=self._in_moment and title is None)]

    def _for_each(self, node: Node) -> list[s.Step]:
        over = scalars.formula(node["in"], self.scope, Kind.LIST)
        id_, before = node["for_each"].text(), self._locals
        self._bind(id_, node, Local(over.type.element, id_, id_))
        steps, _ = self._branch(node.needs("steps"))
        self._locals = before
        return [s.ForEach(id_, over, steps)]

    def _repeat(self, node: Node) -> list[s.Step]:
        times = scalars.formula(node["repeat"], self.scope, Kind.NUMBER)
        return [s.ForEach("", times, self._branch(node.needs("steps"))[0])]

    def _ask(self, node: Node) -> list[s.Step]:
        self._asks(node)
        answers, before, in_moment = {}, self._locals, self._in_moment
        self._in_moment = False
        for id_ in scalars.texts(node.needs("answers")):
            with self._inside("answers", id_, node["answers"]) as answer:
                answers[id_] = self._action(id_, answer)
            self._locals = before
        self._in_moment = in_moment
        if not answers:
            raise node["answers"].fault("A question needs at least one answer.")
        prompt = scalars.maybe_template(node["prompt"], self.scope)
        return [s.Ask(self._fighter(node["ask"]), prompt, answers, scalars.flag(node["waits"]))]

    def _do(self, node: Node) -> list[s.Step]:
        given = self._let(node, "with")
        with self._inside("routines", node["do"].text(), node["do"]) as routine:
            return [*given, *self._steps(routine)]

    def _leave(self, node: Node) -> list[s.Step]:
        how = scalars.keyword(node["leave"], s.Exit, "way to leave")
        return [s.Leave(how, self._fighter(node["who"]))]

    def _item_list(self, node: Node, id_: str) -> ItemList:
        meanings = self._names.meanings[FIGHTER]
        lists = {key: each for key, each in meanings.items() if isinstance(each, ItemList)}
        return lists[scalars.known(node, lists, "list", id_)]

    def _add(self, node: Node) -> list[s.Step]:
        items = self._item_list(node["add"], node["add"].text())
        like = self._fitting(node["like"], record_of(items.id)) if node["like"] else None
        if like is None:
            node["with"].needs("name")
        given = node["with"].section(items.fields).pairs()
        values = {id_: self._fitting(each, items.fields[id_].type) for id_, each in given.items()}
        return [s.Add(items.id, like, values)]

    def _discard(self, node: Node) -> list[s.Step]:
        item = scalars.formula(node["discard"], self.scope, Kind.RECORD)
        self._item_list(node["discard"], item.type.record)
        return [s.Discard(item)]

    def _pay(self, node: Node) -> list[s.Step]:
        amount = scalars.formula(node["pay"], self.scope, Kind.NUMBER)
        return [s.Pay(amount, scalars.formula(node["to"], self.scope, Kind.TEXT))]
