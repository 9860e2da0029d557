"""The steps that a ruleset is written in. This is their shape; `refdesk.fight` runs them."""

from collections.abc import Mapping
from enum import Enum

from msgspec import Struct

from refdesk.formula.template import Template
from refdesk.formula.terms import Term
from refdesk.formula.values import Type
from refdesk.rules.fields import Field


class Moment(Enum):
    FIGHT_START = "fight_start"
    ROUND_START = "round_start"
    ORDER_SET = "order_set"
    TURN_START = "turn_start"
    ACTION_END = "action_end"
    TURN_END = "turn_end"
    ROUND_END = "round_end"


class Exit(Enum):
    """How a fighter came to be out."""

    FELL = "fell"
    SURRENDERED = "surrendered"
    FLED = "fled"


class Rule(Struct, frozen=True):
    """Something that should hold, and what to say when it does not."""

    title: Template
    test: Term
    otherwise: Template | None = None


class Place(Struct, frozen=True):
    """A pool or a field to write to. A pair's pool without `other` means every pair."""

    owner: Term
    key: str
    type: Type
    other: Term | None = None


class Dice(Struct, frozen=True):
    count: Term
    sides: Term
    plus: Term | None = None


class Input(Struct, frozen=True):
    """What an action or an award asks for: a typed value, or a pick `among` fighters or items."""

    field: Field
    type: Type
    among: Term | None = None
    many: bool = False
    default: Term | None = None
    suggest: Term | None = None
    remember_for: tuple[Term, ...] = ()
    when: Term | None = None

    @property
    def id(self) -> str:
        return self.field.id


class Step(Struct, frozen=True, kw_only=True):
    line: int = 0
    quiet: bool = False
    """Left out of the working."""
    routines: tuple[str, ...] = ()
    """Those that it was written in, outermost first. They are written out where they are used."""
    implied: bool = False
    """The formulas that follow say it already: it rolls their dice, or hands them a value."""


Steps = tuple[Step, ...]


class Action(Struct, frozen=True):
    """An action, or an answer to one."""

    id: str
    label: str
    about: str
    title: Template | None
    when: Term | None
    inputs: tuple[Input, ...]
    lets: "tuple[Let, ...]"
    """Worked before its rules are tested and its costs paid."""
    requires: tuple[Rule, ...]
    warns: tuple[Rule, ...]
    costs: "tuple[Change, ...]"
    say: Template | None
    steps: Steps
    any_time: bool = False
    priority: Term | None = None
    """With simultaneous turns, higher ones resolve first, whatever the turn order."""


class Let(Step, frozen=True):
    id: str
    title: Template
    formula: Term


class Roll(Step, frozen=True):
    id: str
    title: Template
    by: Term
    dice: Dice
    needs_faces: bool


class Change(Step, frozen=True):
    place: Place
    amount: Term


class Set(Step, frozen=True):
    place: Place
    value: Term


class Apply(Step, frozen=True):
    status: str
    to: Term
    title: Template | None
    lasts: Term | None
    anchor: Term | None
    modifies: Mapping[str, Term]
    keeps: Mapping[str, Term]
    counts: Moment | None = None
    """In place of the moment that the status itself counts."""


class Remove(Step, frozen=True):
    status: str
    bearer: Term


class If(Step, frozen=True):
    test: Term
    title: Template | None
    then: Steps
    otherwise: Steps


class ForEach(Step, frozen=True):
    """Steps for each element of a list, or a number of times."""

    id: str
    over: Term
    steps: Steps


class Ask(Step, frozen=True):
    who: Term
    prompt: Template | None
    answers: Mapping[str, Action]
    waits: bool
    """The question is put at the start of that fighter's next turn."""


class Say(Step, frozen=True):
    text: Template


class Hint(Step, frozen=True):
    text: Template


class Leave(Step, frozen=True):
    how: Exit
    who: Term


class EndTurn(Step, frozen=True):
    pass


class GiveLead(Step, frozen=True):
    to: Term


class Add(Step, frozen=True):
    """Put an item on one's own sheet."""

    list_id: str
    like: Term | None
    values: Mapping[str, Term]


class Discard(Step, frozen=True):
    item: Term


class Pay(Step, frozen=True):
    """Pay into a fund that the league keeps, such as a team's."""

    amount: Term
    fund: Term
