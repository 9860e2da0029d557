"""Reads a ruleset's sections, in the order in which their names come to be needed."""

from collections.abc import Mapping

from msgspec.structs import replace

from refdesk.formula.scope import Scope, Word
from refdesk.formula.values import FLAG, Kind
from refdesk.formula.working import RULINGS
from refdesk.rules import model as m
from refdesk.rules.fields import Field, Form
from refdesk.rules.load import fields, scalars
from refdesk.rules.load.between import read_between
from refdesk.rules.load.inputs import read_input
from refdesk.rules.load.names import Names
from refdesk.rules.load.steps import StepReader
from refdesk.rules.source import Node, read_source
from refdesk.rules.steps import Action, Moment, Steps

FORMAT = 1

_SECTIONS = (
    *("format", "name", "about", "kinds", "rulings", "tables", "sheet", "derived", "checks"),
    *("notices", "pools", "statuses", "flow", "moments", "actions", "answers", "routines"),
    *("awards", "between", "display", "assumptions", "examples"),
)
_FLOW_KEYS = (
    *("turns", "order", "initiative", "reorders", "turn_ends", "out"),
    *("stands_after", "requires", "warns"),
)
_STATUS_KEYS = (
    *("label", "about", "counts", "lasts", "stacks", "blocks"),
    *("modifies", "keeps", "moments", "on_end"),
)
_STANDARD_ACTIONS = """
pass:
  say: "{actor} passes."
  steps: [end_turn]
surrender:
  any_time: true
  say: "{actor} surrenders."
  steps: [leave: surrendered]
"""


def read_ruleset(id_: str, text: str, file: str) -> m.Ruleset:
    root = read_source(text, file)
    if root["format"].text() not in ("", str(FORMAT)):
        raise root["format"].fault(
            f"This RefDesk reads format {FORMAT}. A newer one may read this."
        )
    root.section(_SECTIONS)
    kinds = _kinds(root["kinds"])
    tables = {key: fields.read_table(key, node) for key, node in root["tables"].pairs().items()}
    names = Names({key: kind.label for key, kind in kinds.items()}, tables)
    rulings = {key: fields.read_ruling(key, node) for key, node in root["rulings"].pairs().items()}
    for key, ruling in rulings.items():
        names.define_field(RULINGS.record, ruling.field, root["rulings"][key])
    groups = _sheet(root.needs("sheet"), names)
    pools = _calculated(root, names)

    reader = StepReader(names, root, text)
    flow = _flow(root, names.scope, pools)
    members = [member for group in groups for member in group.members]
    sheet_fields = {each.id: each for each in members if isinstance(each, Field)}
    calculated = {key: names.meanings[m.FIGHTER][key] for key in root["derived"].pairs()}
    derived = {key: each for key, each in calculated.items() if isinstance(each, m.Derived)}
    rules = m.Ruleset(
        id=id_,
        name=root.needs("name").text(),
        about=root["about"].text(),
        text=text,
        kinds=kinds,
        rulings=rulings,
        groups=groups,
        fields=sheet_fields,
        lists={each.id: each for each in members if isinstance(each, m.ItemList)},
        derived=derived,
        checks=scalars.rules(root["checks"], names.scope),
        notices=scalars.rules(root["notices"], names.scope),
        pools=pools,
        statuses={k: _status(k, root, names.scope, reader) for k in root["statuses"].pairs()},
        flow=flow,
        moments=_moments(root["moments"], reader),
        actions=_actions(root["actions"], flow, reader),
        awards=_awards(root["awards"], names, reader),
        between=read_between(root["between"], names, reader),
        display=_display(root["display"], names, sheet_fields, derived),
        assumptions=scalars.texts(root["assumptions"]),
        examples=tuple(root["examples"].each()),
        meanings=names.meanings,
        scope=names.scope,
    )
    for section, verb in (("answers", "ask"), ("routines", "do")):
        for key, node in root[section].pairs().items():
            if f"{section}.{key}" not in reader.used:
                raise node.fault(f'No "{verb}" step uses "{key}". Use it, or take it out.')
    return rules


def _kinds(section: Node) -> dict[str, m.FightKind]:
    kinds = {}
    for id_, given in section.pairs().items():
        node = scalars.spelled_out(given, "about").section(("label", "about", "practice", "solo"))
        flags = scalars.flag(node["practice"]), scalars.flag(node["solo"])
        kinds[id_] = m.FightKind(id_, scalars.label(node, id_), node["about"].text(), *flags)
    return kinds or {"battle": m.FightKind("battle", "Battle")}


def _sheet(section: Node, names: Names) -> tuple[m.Group, ...]:
    groups = []
    for title, nodes in fields.sheet_members(section).items():
        groups.append(fields.read_group(title, nodes))
        for member in groups[-1].members:
            if member.id in ("name", "side"):
                raise nodes[member.id].fault(f'Every fighter has a "{member.id}" already.')
            if isinstance(member, m.ItemList):
                names.define_list(member, nodes[member.id])
            else:
                names.define_field(m.FIGHTER, member, nodes[member.id])
    return tuple(groups)


def _calculated(root: Node, names: Names) -> tuple[m.Pool, ...]:
    """Name the derived values, pools and statuses, then read their formulas."""
    names.define_derived(m.FIGHTER, root["derived"])
    for id_, node in root["pools"].pairs().items():
        names.define_pool(id_, node)
    for id_, node in root["statuses"].pairs().items():
        word = Word(scalars.label(node.section(_STATUS_KEYS), id_), FLAG)
        names.define(m.FIGHTER, id_, node, m.Bearing(id_), word)
    pools = []
    for pool in names.read_all():
        # A pool's "when" may name the pool itself, so it is read last.
        when = scalars.spelled_out(root["pools"][pool.id], "max")["when"]
        test = scalars.maybe_formula(when, names.scope_of(pool.owner), Kind.FLAG)
        pools.append(replace(pool, shown_when=test))
    return tuple(pools)


def _flow(root: Node, scope: Scope, pools: tuple[m.Pool, ...]) -> m.Flow:
    node = root["flow"].section(_FLOW_KEYS)
    turns = m.Turns.ALTERNATING if root["actions"] else m.Turns.NONE
    if node["turns"]:
        turns = scalars.keyword(node["turns"], m.Turns, "way to take turns")
    vital = next((pool for pool in pools if pool.owner == m.FIGHTER), None)
    usual_out = f"{vital.id} = 0" if vital and vital.type.kind is Kind.NUMBER else ""
    initiative = scalars.spelled_out(node["initiative"], "dice").section(("dice", "plus"))
    return m.Flow(
        turns,
        scalars.maybe_formula(node["order"], scope, Kind.NUMBER),
        scalars.dice(initiative, scope) if node["initiative"] else None,
        scalars.flag(node["reorders"]),
        scalars.maybe_formula(node["turn_ends"], scope, Kind.FLAG),
        scalars.formula(node["out"], scope, Kind.FLAG, usual_out)
        if node["out"] or usual_out
        else None,
        _count(node["stands_after"]) if node["stands_after"] else None,
        scalars.rules(node["requires"], scope),
        scalars.rules(node["warns"], scope),
    )


def _moments(section: Node, reader: StepReader, keeps: tuple[str, ...] = ()) -> dict[Moment, Steps]:
    return {
        scalars.keyword(node, Moment, "moment", key): reader.standalone(node, keeps=keeps)
        for key, node in section.pairs().items()
    }


def _status(id_: str, root: Node, scope: Scope, reader: StepReader) -> m.StatusRule:
    node = root["statuses"][id_]
    keeps = tuple(scalars.identifier(key, node["keeps"]) for key in scalars.texts(node["keeps"]))
    blockable = ["all", "pass", "surrender", *root["actions"].pairs(), *root["answers"].pairs()]
    blocks = (
        scalars.known(node["blocks"], blockable, "action", a) for a in scalars.texts(node["blocks"])
    )
    return m.StatusRule(
        id_,
        scalars.label(node, id_),
        node["about"].text(),
        scalars.keyword(node["counts"], Moment, "moment") if node["counts"] else Moment.ROUND_END,
        scalars.maybe_formula(node["lasts"], scope, Kind.NUMBER),
        scalars.flag(node["stacks"]),
        frozenset(blocks),
        reader.modifiers(node["modifies"], scope),
        keeps,
        _moments(node["moments"], reader, keeps),
        reader.standalone(node["on_end"], keeps=keeps),
    )


def _actions(section: Node, flow: m.Flow, reader: StepReader) -> dict[str, Action]:
    """The game's own, then `pass` and `surrender` unless it has redefined them."""
    nodes = dict(section.pairs())
    if flow.turns is not m.Turns.NONE:
        standard = read_source(_STANDARD_ACTIONS, "the standard actions")
        for id_ in ["pass", "surrender"] if flow.turns is m.Turns.ALTERNATING else ["surrender"]:
            nodes.setdefault(id_, standard[id_])
    return {id_: reader.action(id_, node) for id_, node in nodes.items()}


def _awards(node: Node, names: Names, reader: StepReader) -> m.Awards:
    if isinstance(node.content, list):
        node = scalars.spelled_out(node, "steps")
    node.section(("inputs", "requires", "steps", "afterwards"))
    inputs = []
    for id_, given in node["inputs"].pairs().items():
        asked = read_input(id_, given, names.scope)
        names.define(m.ENTERED, id_, given, asked.field, Word(asked.field.label, asked.type))
        inputs.append(asked)
    return m.Awards(
        tuple(inputs),
        scalars.rules(node["requires"], names.scope),
        reader.standalone(node["steps"], awards=True),
        reader.standalone(node["afterwards"], awards=True),
    )


def _display(
    node: Node, names: Names, sheet: Mapping[str, Field], derived: Mapping[str, m.Derived]
) -> m.Display:
    scope, meanings = names.scope, names.meanings[m.FIGHTER]
    node.section(("summary", "card", "columns", "tiles", "badges", "layout", "round", "turn"))
    numbers = tuple(id_ for id_, field in sheet.items() if field.type.kind is Kind.NUMBER)

    on_sheet = ["name", *sheet, *(e.id for e in meanings.values() if isinstance(e, m.ItemList))]

    def values(key: str) -> tuple[str, ...]:
        given = scalars.texts(node[key])
        return tuple(scalars.known(node[key], [*sheet, *derived], "value", id_) for id_ in given)

    return m.Display(
        scalars.maybe_template(node["summary"], scope),
        scalars.maybe_template(node["card"], scope),
        values("columns") or numbers[:4],
        values("tiles") or numbers[:6],
        scalars.rules(node["badges"], scope),
        tuple(_layout_line(*line, on_sheet) for line in node["layout"].pairs().items()),
        node["round"].text() or "round",
        node["turn"].text() or "turn",
    )


def _layout_line(label: str, given: Node, on_sheet: list[str]) -> m.LayoutLine:
    node = scalars.spelled_out(given, "show").section(("show", "slots"))
    ids = (
        scalars.known(given, on_sheet, "field", id_) for id_ in scalars.texts(node.needs("show"))
    )
    return m.LayoutLine(label, tuple(ids), _count(node["slots"]))


def _count(node: Node) -> int:
    with node.blamed():
        count = Field("count", "This", Form.WHOLE, least=0, most=50).read(node.text() or 0)
    assert isinstance(count, int)
    return count
