"""Reads the parts of a ruleset that hold no formulas: fields, lists, rulings and tables."""

from collections.abc import Mapping

from msgspec.structs import replace

from refdesk.errors import InputError
from refdesk.formula.numbers import Number, read_number
from refdesk.formula.resolve import type_of
from refdesk.formula.terms import Constant
from refdesk.formula.values import (
    NOTHING,
    PERCENT,
    Table,
    Type,
    Value,
    capitalised,
    in_sentence,
    label_for,
    table_of,
)
from refdesk.rules.fields import Field, Form
from refdesk.rules.load import scalars
from refdesk.rules.model import Group, ItemList, Ruling
from refdesk.rules.sheet import read_item
from refdesk.rules.source import Node

FIELD_KEYS = ("type", "default", "choices", "label", "aliases", "about", "optional", "min", "max")
_LIST_KEYS = ("fields", "derived", "item", "label", "aliases", "about", "samples")
_FORMS = {form.value: form for form in Form}
_BLANKS: dict[Form, Value] = {
    Form.WHOLE: 0,
    Form.DECIMAL: 0,
    Form.PERCENT: 0,
    Form.FLAG: False,
    Form.TEXT: "",
    Form.LONG_TEXT: "",
    Form.BANDS: Table({}, banded=True),
}
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def field_section(node: Node) -> Node:
    """A field may be written as just its type, its default or its list of choices."""
    if isinstance(node.content, list):
        return scalars.spelled_out(node, "choices")
    is_type = isinstance(node.content, str) and node.content in _FORMS
    return scalars.spelled_out(node, "type" if is_type else "default")


def read_shape(id_: str, section: Node) -> Field:
    """A field without its default."""
    form = _form(section)
    options = read_options(section["choices"])
    if form is Form.CHOICE and not options:
        raise section.fault('A choice needs its "choices".')
    return Field(
        scalars.identifier(id_, section),
        scalars.label(section, id_),
        form,
        options=options,
        optional=scalars.flag(section["optional"], form is Form.DATE),
        least=_bound(section["min"]),
        most=_bound(section["max"]),
        aliases=scalars.texts(section["aliases"]),
        about=section["about"].text(),
    )


def read_field(id_: str, node: Node) -> Field:
    section = field_section(node).section(FIELD_KEYS)
    field = read_shape(id_, section)
    if section["default"]:
        with section["default"].blamed():
            return replace(field, default=field.read(section["default"].plain()))
    if field.optional:
        return field
    blank = next(iter(field.options), _BLANKS.get(field.form))
    return replace(field, default=field.least if field.least and field.least > 0 else blank)


def read_options(node: Node) -> dict[str, str]:
    if isinstance(node.content, dict):
        return {id_: each.text() or label_for(id_) for id_, each in node.pairs().items()}
    return {each.text(): label_for(each.text()) for each in node.each()}


def _bound(node: Node) -> Number | None:
    with node.blamed():
        return read_number(node.text()) if node else None


def _form(section: Node) -> Form:
    if section["type"]:
        return scalars.keyword(section["type"], Form, "type")
    if section["choices"]:
        return Form.CHOICE
    value, type_ = _constant(section["default"].text())
    if type_.percent or isinstance(value, bool):
        return Form.PERCENT if type_.percent else Form.FLAG
    if isinstance(value, Number):
        return Form.WHOLE if isinstance(value, int) else Form.DECIMAL
    return Form.TEXT


def _constant(text: str) -> tuple[Value, Type]:
    try:
        number = read_number(text)
    except InputError:
        value = _FLAGS.get(text.lower(), text or None)
        return value, type_of(value)
    return number, PERCENT if text.endswith("%") else type_of(number)


def is_list(node: Node) -> bool:
    return isinstance(node.content, dict) and "fields" in node


def sheet_members(sheet: Node) -> dict[str, dict[str, Node]]:
    """The sheet's fields under their groups' titles. A title starts with a capital."""
    groups: dict[str, dict[str, Node]] = {}
    for key, node in sheet.pairs().items():
        is_group = key[:1].isupper() and isinstance(node.content, dict)
        groups.setdefault(key if is_group else "Stats", {}).update(
            node.pairs() if is_group else {key: node}
        )
    return groups


def read_group(title: str, members: Mapping[str, Node]) -> Group:
    readers = ((_read_list if is_list(n) else read_field, id_, n) for id_, n in members.items())
    return Group(title, tuple(read(id_, node) for read, id_, node in readers))


def _read_list(id_: str, node: Node) -> ItemList:
    node.section(_LIST_KEYS)
    fields = {key: read_field(key, each) for key, each in node["fields"].pairs().items()}
    item_list = ItemList(
        scalars.identifier(id_, node),
        scalars.label(node, id_),
        capitalised(node["item"].text() or label_for(id_).removesuffix("s")),
        {"name": Field("name", "Name", Form.TEXT, ""), **fields},
        (),
        scalars.texts(node["aliases"]),
        node["about"].text(),
    )
    samples = []
    for sample in node["samples"].each():
        with sample.blamed():
            samples.append(read_item(item_list, sample.plain()))
    return replace(item_list, samples=tuple(samples))


def read_ruling(id_: str, node: Node) -> Ruling:
    """Under `choices`, each reading has its explanation; the first is the default."""
    field = read_field(id_, node)
    if not isinstance(field_section(node)["choices"].content, dict):
        return Ruling(field, {})
    return Ruling(replace(field, options={c: label_for(c) for c in field.options}), field.options)


def read_table(id_: str, node: Node) -> Constant:
    """Rows by key, or under `from` by the lowest number of each band. A row may be a table."""
    table, type_ = _cell(node)
    if not isinstance(table, Table):
        raise node.fault('A table is made of "key: value" lines.')
    return Constant(type_, table, in_sentence(label_for(scalars.identifier(id_, node))))


def _cell(node: Node) -> tuple[Value, Type]:
    if not isinstance(node.content, dict):
        return _constant(node.text())
    banded = list(node.pairs()) == ["from"]
    rows: dict[Value, Value] = {}
    shared = NOTHING
    for key, row in (node["from"] if banded else node).pairs().items():
        with row.blamed():
            index = read_number(key) if banded else _constant(key)[0]
        rows[index], type_ = _cell(row)
        if NOTHING not in (shared, type_) and shared.kind is not type_.kind:
            raise row.fault(
                f"This is {type_.kind.value}, but the rows above hold {shared.kind.value}."
            )
        shared = type_ if shared == NOTHING else shared
    if banded:
        rows = {key: rows[key] for key in sorted(k for k in rows if isinstance(k, Number))}
    return Table(rows, banded), table_of(shared)
