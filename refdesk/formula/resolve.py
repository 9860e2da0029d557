"""Turns a formula's text into a term: looks up every name, and checks that the types fit."""

from msgspec.structs import replace

from refdesk.errors import FormulaError, did_you_mean
from refdesk.formula import syntax
from refdesk.formula.functions import FOLDINGS, FUNCTIONS, ROUNDINGS
from refdesk.formula.numbers import Number
from refdesk.formula.scope import Scope
from refdesk.formula.syntax import Syntax, parse
from refdesk.formula.terms import (
    ARITHMETIC,
    ORDERINGS,
    Arithmetic,
    Call,
    Choose,
    Comparison,
    Constant,
    Fold,
    Local,
    Logic,
    LookUp,
    Member,
    Negative,
    Not,
    Otherwise,
    Rounding,
    Term,
)
from refdesk.formula.values import (
    FLAG,
    NOTHING,
    NUMBER,
    PERCENT,
    TEXT,
    Kind,
    Type,
    Value,
    list_of,
)
from refdesk.formula.wording import words

FUNCTION_NAMES = ("if", *ROUNDINGS, *FUNCTIONS, *(name for name in FOLDINGS if name != "where"))


def read_formula(text: str, scope: Scope, kind: Kind | None = None) -> Term:
    """The formula as a term. With `kind`, its result must be of that kind."""
    return _resolve(parse(text), scope, kind)


def check_fit(term: Term, type_: Type) -> None:
    """Refuse a term whose value could not be compared with, or stored as, a `type_`."""
    if type_.kind is not Kind.NOTHING:
        _check_kind(term, type_.kind)
    if term.type.record and type_.record and term.type.record != type_.record:
        raise FormulaError(f'"{words(term)}" is one of {term.type.record}, not {type_.record}.')
    text = term.value if isinstance(term, Constant) else None
    if type_.options and isinstance(text, str) and text not in type_.options:
        raise FormulaError(
            f'"{text}" is not one of the choices.{did_you_mean(text, type_.options)}'
        )


def _check_kind(term: Term, kind: Kind) -> None:
    if term.type.kind not in (kind, Kind.NOTHING):
        raise FormulaError(
            f'"{words(term)}" is {term.type.kind.value}, but {kind.value} is needed here.'
        )


def _resolve(tree: Syntax, scope: Scope, kind: Kind | None = None) -> Term:
    term = _term(tree, scope)
    if kind is not None:
        _check_kind(term, kind)
    return term


def _term(tree: Syntax, scope: Scope) -> Term:
    match tree:
        case syntax.Literal(value, percent):
            return Constant(PERCENT if percent else type_of(value), value)
        case syntax.Name(id_):
            if found := scope.find(id_):
                return found
            raise FormulaError(f'Nothing here is called "{id_}".{did_you_mean(id_, scope.ids())}')
        case syntax.Dotted(owner, id_):
            return _dotted(_term(owner, scope), id_, scope)
        case syntax.Indexed(table, key):
            source = _resolve(table, scope, Kind.TABLE)
            return LookUp(source.type.element, source, _term(key, scope))
        case syntax.Listed(elements):
            terms = tuple(_term(element, scope) for element in elements)
            return Call(
                list_of(_common(*terms)), "list", lambda *a: tuple(e.value for e in a), terms
            )
        case syntax.Prefix("not", operand):
            return Not(FLAG, _resolve(operand, scope, Kind.FLAG))
        case syntax.Prefix(_, operand):
            term = _resolve(operand, scope, Kind.NUMBER)
            if isinstance(term, Constant) and isinstance(term.value, Number):
                return Constant(term.type, -term.value)
            return Negative(term.type, term)
        case syntax.Infix():
            return _infix(tree, scope)
        case syntax.Called(function, arguments):
            return _call(function, arguments, scope)


def type_of(value: Value) -> Type:
    if isinstance(value, bool):
        return FLAG
    return NOTHING if value is None else TEXT if isinstance(value, str) else NUMBER


def _dotted(owner: Term, id_: str, scope: Scope) -> Term:
    found: Term | None = scope.member(owner, id_)
    # Some plain values have a companion, filed under both names: `hp.max`, `roll.faces`.
    if found is None and isinstance(owner, Member):
        found = scope.member(owner.owner, f"{owner.key}.{id_}", owner.implied)
    if found is None and isinstance(owner, Local):
        found = scope.find(f"{owner.key}.{id_}")
    if found is None:
        known = scope.vocabulary.ids(owner.type.record or owner.type.element.record)
        raise FormulaError(f'"{words(owner)}" has no "{id_}".{did_you_mean(id_, known)}')
    return found


def _common(*terms: Term) -> Type:
    """The type that all of these share. A choice wins over plain text, as it knows its labels."""
    types = [term.type for term in terms if term.type.kind is not Kind.NOTHING]
    shared = max(types, key=lambda t: (bool(t.options), t.percent, bool(t.of)), default=NOTHING)
    for term in terms:
        check_fit(term, shared)
    return shared


def _labelled(term: Term, type_: Type) -> Term:
    """A choice written as text, or looked up, takes the choice's type and so its label."""
    is_text = isinstance(term, Constant | LookUp) and term.type == TEXT
    return replace(term, type=type_) if is_text else term


def _infix(tree: syntax.Infix, scope: Scope) -> Term:
    operator = tree.operator
    if operator == "where":
        return _fold("where", (tree.left, tree.right), scope)
    kind = Kind.NUMBER if operator in ARITHMETIC or operator in ORDERINGS else None
    kind = Kind.FLAG if operator in ("and", "or") else kind
    left, right = _resolve(tree.left, scope, kind), _resolve(tree.right, scope, kind)
    if operator in ARITHMETIC:
        shares = (left.type.percent, right.type.percent)
        percent = {"*": all(shares), "/": shares == (True, False)}.get(operator, any(shares))
        return Arithmetic(PERCENT if percent else NUMBER, operator, left, right)
    if kind is Kind.FLAG:
        return Logic(FLAG, operator, left, right)
    if operator == "in":
        _check_kind(right, Kind.LIST)
        for element in (
            right.arguments if isinstance(right, Call) and right.function == "list" else ()
        ):
            check_fit(element, left.type)
        return Comparison(FLAG, operator, left, right)
    shared = _common(left, right)
    left, right = _labelled(left, shared), _labelled(right, shared)
    if operator == "otherwise":
        return Otherwise(shared, operator, left, right)
    return Comparison(FLAG, operator, left, right)


def _call(name: str, arguments: tuple[Syntax, ...], scope: Scope) -> Term:
    if name == "if":
        return _choose(arguments, scope)
    if name in ROUNDINGS:
        return _rounding(name, arguments, scope)
    if name in FOLDINGS:
        return _fold(name, arguments, scope)
    if name not in FUNCTIONS:
        raise FormulaError(f'There is no function "{name}".{did_you_mean(name, FUNCTION_NAMES)}')
    function = FUNCTIONS[name]
    extra = len(arguments) - len(function.takes)
    if extra < 0 or (extra and not function.repeats):
        takes = " and ".join(kind.value for kind in function.takes)
        raise FormulaError(f"{name}() takes {takes}{', or more' if function.repeats else ''}.")
    kinds = function.takes + function.takes[-1:] * extra
    terms = tuple(_resolve(a, scope, kind) for a, kind in zip(arguments, kinds, strict=True))
    first = _common(*terms) if function.repeats else terms[0].type
    return Call(function.gives(first), name, function.calculate, terms)


def _choose(arguments: tuple[Syntax, ...], scope: Scope) -> Term:
    if len(arguments) < 3 or len(arguments) % 2 == 0:
        raise FormulaError("if() takes a test, the value if it holds, and the value if not.")
    test, then = _resolve(arguments[0], scope, Kind.FLAG), _term(arguments[1], scope)
    rest = arguments[2:]
    otherwise = _term(rest[0], scope) if len(rest) == 1 else _choose(rest, scope)
    return Choose(_common(then, otherwise), test, then, otherwise)


def _rounding(name: str, arguments: tuple[Syntax, ...], scope: Scope) -> Term:
    match arguments:
        case (operand,):
            rule = ""
        case (operand, syntax.Literal(str(rule))):
            pass
        case _:
            raise FormulaError(f"{name}() takes a number, and may take the rule's words in quotes.")
    return Rounding(NUMBER, *ROUNDINGS[name], _resolve(operand, scope, Kind.NUMBER), rule)


def _fold(name: str, arguments: tuple[Syntax, ...], scope: Scope) -> Term:
    if len(arguments) not in (1, 2):
        raise FormulaError(f"{name}() takes a list, and may take a formula for each one in it.")
    folding = FOLDINGS[name]
    source = _resolve(arguments[0], scope, Kind.LIST)
    inside, each = scope.for_each(source.type.element)
    formula = _resolve(
        arguments[1] if arguments[1:] else syntax.Name("each"), inside, folding.takes
    )
    type_ = source.type if name == "where" else formula.type
    return Fold(type_, name, folding.calculate, source, each.key, formula)
