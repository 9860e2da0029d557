"""The grammar of formulas: text in, a tree of plain syntax out. No name is looked up here."""

import re
from typing import TypeAlias

from msgspec import Struct

from refdesk.errors import FormulaError, InputError
from refdesk.formula.numbers import read_number
from refdesk.formula.values import Value

MOST_TOKENS = 400
MOST_NESTING = 30

STRENGTH = {
    "where": 1,
    "or": 2,
    "and": 3,
    "not": 4,
    **dict.fromkeys(("=", "!=", "<", "<=", ">", ">=", "in"), 5),
    "otherwise": 6,
    "+": 7,
    "-": 7,
    "*": 8,
    "/": 8,
    "negative": 9,
    "^": 10,
}
"""How tightly each operator binds."""

_CONSTANTS: dict[str, Value] = {
    "true": True,
    "false": False,
    "yes": True,
    "no": False,
    "none": None,
}
KEYWORDS = frozenset({"where", "or", "and", "not", "in", "otherwise", *_CONSTANTS})

_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "÷": "/", "−": "-"}
_TOKEN = re.compile(
    r"""\s*(?:(
        \d+(?:\.\d+)?%? | [^\W\d]\w* | "[^"]*" | '[^']*' | “[^”]*”
        | [<>!=]= | <> | [-+*/^=<>()\[\],.≠≤≥×÷−]
    )|(\S))""",
    re.VERBOSE,
)


class Literal(Struct, frozen=True):
    value: Value
    percent: bool = False


class Name(Struct, frozen=True):
    id: str


class Dotted(Struct, frozen=True):
    owner: "Syntax"
    id: str


class Indexed(Struct, frozen=True):
    table: "Syntax"
    key: "Syntax"


class Called(Struct, frozen=True):
    function: str
    arguments: "tuple[Syntax, ...]"


class Listed(Struct, frozen=True):
    elements: "tuple[Syntax, ...]"


class Prefix(Struct, frozen=True):
    operator: str
    operand: "Syntax"


class Infix(Struct, frozen=True):
    operator: str
    left: "Syntax"
    right: "Syntax"


Syntax: TypeAlias = Literal | Name | Dotted | Indexed | Called | Listed | Prefix | Infix


def parse(text: str) -> Syntax:
    parser = _Parser(_tokens(text))
    tree = parser.expression()
    if parser.upcoming:
        raise FormulaError(f'"{parser.upcoming}" was not expected here. Is an operator missing?')
    return tree


def _tokens(text: str) -> list[str]:
    tokens = []
    for match in _TOKEN.finditer(text.rstrip()):
        token, stray = match.groups()
        if stray:
            cause = "opens a quotation that is not closed" if stray in "\"'“" else "can't be used"
            raise FormulaError(f"The character {stray} {cause} in a formula.")
        tokens.append(_SPELLINGS.get(token, token))
        if len(tokens) > MOST_TOKENS:
            raise FormulaError(f"A formula may have {MOST_TOKENS} parts at most. Split it up.")
    return tokens


class _Parser:
    """Precedence climbing over a list of tokens."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]
        self._depth = 0

    @property
    def upcoming(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def expression(self, weakest: int = 0) -> Syntax:
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise FormulaError(f"A formula may nest {MOST_NESTING} deep at most. Split it up.")
        left = self._prefixed()
        while self.upcoming not in ("not", "negative") and STRENGTH.get(self.upcoming, 0) > weakest:
            operator = self._tokens.pop()
            left = Infix(operator, left, self.expression(STRENGTH[operator]))
        self._depth -= 1
        return left

    def _prefixed(self) -> Syntax:
        if self._took("not"):
            return Prefix("not", self.expression(STRENGTH["not"]))
        if self._took("-"):
            return Prefix("-", self.expression(STRENGTH["negative"]))
        if self._took("+"):
            return self.expression(STRENGTH["negative"])
        tree = self._atom()
        while self.upcoming in (".", "["):
            if self._took("."):
                if not self.upcoming.isidentifier():
                    raise FormulaError("A name must follow the dot.")
                tree = Dotted(tree, self._tokens.pop())
            elif self._took("["):
                for key in self._several("]") or [Literal(None)]:
                    tree = Indexed(tree, key)
        return tree

    def _atom(self) -> Syntax:
        if not self._tokens:
            raise FormulaError("The formula ends where a number or a name should come.")
        token = self._tokens.pop()
        if token == "(":
            inner = self.expression()
            self._close(")")
            return inner
        if token == "[":
            return Listed(self._several("]"))
        if token[0].isdecimal():
            try:
                return Literal(read_number(token), percent=token.endswith("%"))
            except InputError as error:
                raise FormulaError(f"This can't be read: {error}.") from None
        if token[0] in "\"'“":
            return Literal(token[1:-1])
        if token.lower() in _CONSTANTS:
            return Literal(_CONSTANTS[token.lower()])
        if not token.isidentifier() or token in KEYWORDS:
            raise FormulaError(f'A number or a name should come before "{token}".')
        return Called(token.lower(), self._several(")")) if self._took("(") else Name(token)

    def _several(self, bracket: str) -> tuple[Syntax, ...]:
        found = [] if self.upcoming == bracket else [self.expression()]
        while self._took(","):
            found.append(self.expression())
        self._close(bracket)
        return tuple(found)

    def _took(self, token: str) -> bool:
        return self.upcoming == token and bool(self._tokens.pop())

    def _close(self, bracket: str) -> None:
        if not self._took(bracket):
            where = f'before "{self.upcoming}"' if self.upcoming else "at the end"
            raise FormulaError(f'A closing "{bracket}" is missing {where}.')
