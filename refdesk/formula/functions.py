"""The functions that a formula can call."""

import math
from collections.abc import Callable
from fractions import Fraction

from msgspec import Struct

from refdesk.errors import FormulaError
from refdesk.formula.numbers import Number, exact, magnitude
from refdesk.formula.terms import Unset, Worked
from refdesk.formula.values import NUMBER, Kind, Type, Value


def _round_nearest(number: Number) -> int:
    """Halves go away from zero, as in a spreadsheet."""
    size = math.floor(magnitude(number) + Fraction(1, 2))
    return size if number >= 0 else -size


ROUNDINGS: dict[str, tuple[str, Callable[[Number], int]]] = {
    "round_up": ("up", math.ceil),
    "round_down": ("down", math.floor),
    "round_nearest": ("to the nearest", _round_nearest),
}


class Function(Struct, frozen=True):
    calculate: Callable[..., Value]
    takes: tuple[Kind, ...]
    gives: Callable[[Type], Type]
    """The result's type, from the first argument's."""
    words: str
    """How it reads: `{0}` and `{1}` are arguments, and `{all}` is all of them."""
    repeats: bool = False
    """The last argument may be given any number of times."""


def _remainder(number: Worked, divisor: Worked) -> Value:
    if divisor.number == 0:
        raise FormulaError("A formula divides by zero.")
    return exact(number.number % divisor.number)


def _place(choice: Worked) -> Value:
    options = list(choice.term.type.options)
    if not isinstance(choice.value, str) or choice.value not in options:
        raise Unset(choice)
    return options.index(choice.value) + 1


def _keep(source: Worked, count: Worked, *, highest: bool) -> Value:
    numbers = sorted((n for n in source.elements if isinstance(n, Number)), reverse=highest)
    return tuple(numbers[: max(0, int(count.number))])


def _same(type_: Type) -> Type:
    return type_


def _number(_: Type) -> Type:
    return NUMBER


_N, _L = Kind.NUMBER, Kind.LIST

FUNCTIONS = {
    "min": Function(lambda *a: min(n.number for n in a), (_N, _N), _same, "min({all})", True),
    "max": Function(lambda *a: max(n.number for n in a), (_N, _N), _same, "max({all})", True),
    "abs": Function(lambda n: abs(n.number), (_N,), _same, "abs({0})"),
    "remainder": Function(_remainder, (_N, _N), _number, "remainder({all})"),
    "digits": Function(lambda n: len(str(abs(int(n.number)))), (_N,), _number, "digits({0})"),
    "place": Function(_place, (Kind.TEXT,), _number, "place of {0}"),
    "count": Function(lambda s: len(s.elements), (_L,), _number, "number of {0}"),
    "first": Function(
        lambda s: next(iter(s.elements), None), (_L,), lambda t: t.element, "first of {0}"
    ),
    "keep_first": Function(
        lambda s, n: s.elements[: max(0, int(n.number))], (_L, _N), _same, "first {1} of {0}"
    ),
    "keep_highest": Function(
        lambda s, n: _keep(s, n, highest=True), (_L, _N), _same, "highest {1} of {0}"
    ),
    "keep_lowest": Function(
        lambda s, n: _keep(s, n, highest=False), (_L, _N), _same, "lowest {1} of {0}"
    ),
}


class Folding(Struct, frozen=True):
    """A function of a list and a formula to work for each of its elements."""

    calculate: Callable[[tuple[Value, ...], tuple[Worked, ...]], Value]
    takes: Kind
    words: str
    """How it reads: `{0}` is the list and `{1}` the formula."""


FOLDINGS = {
    "sum": Folding(lambda _, rs: exact(sum(r.number for r in rs)), _N, "total {1} of {0}"),
    "highest": Folding(
        lambda _, rs: max((r.number for r in rs), default=None), _N, "highest {1} of {0}"
    ),
    "lowest": Folding(
        lambda _, rs: min((r.number for r in rs), default=None), _N, "lowest {1} of {0}"
    ),
    "any": Folding(lambda _, rs: any(r.holds for r in rs), Kind.FLAG, "for any of {0}, {1}"),
    "all": Folding(lambda _, rs: all(r.holds for r in rs), Kind.FLAG, "for all {0}, {1}"),
    "where": Folding(
        lambda es, rs: tuple(e for e, r in zip(es, rs, strict=True) if r.holds),
        Kind.FLAG,
        "{0} where {1}",
    ),
}
