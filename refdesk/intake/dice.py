"""Reads the lines that dice bots and forum rollers print, against the dice being asked for."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from refdesk.errors import Refused
from refdesk.fight.entries import Roll
from refdesk.fight.events import Dice
from refdesk.fight.fight import Fight
from refdesk.fight.questions import listed
from refdesk.formula.numbers import show_signed
from refdesk.intake.markup import plain_text
from refdesk.intake.numerals import tidy

_LONGEST_PASTE = 20_000
_LONGEST_LINE = 1000
_N = r"\d{1,9}"
_NOT_DICE = re.compile(
    r"(?i)\d{4}-\d\d-\d\d(?:T(?=\d))?|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}"
    r"|(?<![\dd])\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?"
    r"|<[^<>]*>|[@#]\S+|\(\d+ ?(?:-|to) ?\d+\)|\b(?:round|turn|roll|post|die|dice) #\d+"
    r"|\b(?:round|turn|post|vs\.?|against|dc) \d+"
)
_NOTATION = re.compile(
    rf"(?i)(?<!\w)(?P<count>{_N})?(?:d(?P<sides>{_N}|%)(?!\w)"
    rf"|(?: |\b)(?P<sided>{_N})[- ]sided (?:dice|die))"
)
_SPECIAL = re.compile(r"(?i)(?<!\w)\d*d\d+(?:k[hl]?|d[hl]?|r[or]?|e|!|x)\d*(?!\w)")
_BONUS = re.compile(rf" ?([+-]) ?({_N})\b")
_LAST_BONUS = re.compile(rf"(?<=\d) ?(?:\([+-]{_N}\)|[+-] ?{_N})(?=[ ;,.]*$)")
_LIST = rf"{_N}(?:(?: ?[,+;|] ?| and |, and | ){_N})*"
_BRACKETED = re.compile(
    rf"(?:[(\[{{] ?{_LIST} ?[)\]}}][ ,+]*?(?=[(\[{{]))*[(\[{{] ?{_LIST} ?[)\]}}]"
)
_TOTAL = re.compile(rf"(?i)(?:\btotal(?: of|ling)?|\bsum|\bfor a total of) ?[:=]? ?(-?{_N})\b")
_EQUALS = re.compile(rf"(?<=[\d)\]]) ?(?:=>?|->|→|⟶) ?(-?{_N})\W*$")
_NUMBER = re.compile(rf"(?<![\w.]){_N}(?!\w|\.\d)")
_ROLLING = re.compile(r"(?i)\b(?:roll(?:s|ed)?|results?|total|dice)\b|🎲")


class PastedRoll(Struct, frozen=True):
    roll: Roll
    note: str = ""


class _Printed(Struct, frozen=True):
    """What one line says."""

    count: int | None
    sides: int | None
    bonus: int | None
    faces: tuple[int, ...]
    total: int | None
    """With the line's own bonus."""


def read_rolls(fight: Fight, text: str) -> list[PastedRoll]:
    """Nothing if the text holds no roll. Raises `Refused` if it holds one that doesn't fit."""
    asked = dict(fight.question.dice)
    if len(text) > _LONGEST_PASTE:
        return []
    names = {fighter.seat: fighter.name for fighter in fight.state.fighters}
    rolls, lines = [], _roll_lines(text, list(names.values()))
    if lines and not asked:
        raise Refused(f"No dice are being asked for: {fight.question.summary}.")
    for line in lines:
        dice = _whose(line, asked, names)
        rolls.append(_checked(_printed(_without(line, list(names.values())), dice), dice))
        fight = fight.enter(rolls[-1].roll)
        asked = dict(fight.question.dice)
    return rolls


def _without(line: str, names: Sequence[str]) -> str:
    """The line without the digits that are not dice: those in names, times and ranges."""
    for name in sorted(names, key=len, reverse=True):
        if not tidy(name).isdigit():
            line = re.sub(_whole(name), " ", line)
    return " ".join(_NOT_DICE.sub(" ", line).split())


def _whole(name: str) -> str:
    return rf"(?i)(?<!\w){re.escape(tidy(name))}(?!\w)"


def _roll_lines(text: str, names: Sequence[str]) -> list[str]:
    """One line for each roll. Bots put the roller above it, and its total below."""
    lines: list[str] = []
    above = ""
    shown = re.sub("[*`_](?=[\\d*`])|(?<=[\\d*`])[*`_]", "", plain_text(text))
    for line in filter(None, map(tidy, shown.splitlines())):
        bare = _without(line[:_LONGEST_LINE], names)
        has_notation = _NOTATION.search(bare) or _SPECIAL.search(bare)
        is_command = re.search(r"(?:^|\s)[!/.$](?:r|roll) [^:=(\[]*$", bare)
        is_figures = re.fullmatch(r"[\d\W]*\d[\d\W]*", bare)
        is_short = len(bare.split()) <= 8 and _ROLLING.search(bare) and _NUMBER.search(bare)
        if is_command or len(line) > _LONGEST_LINE or not (has_notation or is_figures or is_short):
            above = line[:_LONGEST_LINE] if not re.search(r"\d", bare) else ""
        elif lines and not has_notation and (_TOTAL.match(bare) or _lacks_result(lines[-1], names)):
            lines[-1] += f" {line}"
        else:
            is_named = any(re.search(_whole(name), line) for name in names)
            lines.append(line if is_named else f"{above} {line}")
            above = ""
    return [line for line in lines if not _lacks_result(line, names)]


def _lacks_result(line: str, names: Sequence[str]) -> bool:
    bare = re.sub(rf"{_NOTATION.pattern}(?:{_BONUS.pattern})*", " ", _without(line, names))
    return not _NUMBER.search(bare)


def _whose(line: str, asked: Mapping[int, Dice], names: Mapping[int, str]) -> Dice:
    if not asked:
        raise Refused("There are more rolls here than are being asked for.")
    found = [
        (match.start(), -len(name), seat)
        for seat, name in names.items()
        if not name.isdigit() and (match := re.search(_whole(name), line))
    ]
    waiting = listed([dice.who.name for dice in asked.values()])
    if found and (seat := min(found)[2]) not in asked:
        raise Refused(f"This is {names[seat]}'s roll, and it is for {waiting} to roll.")
    if not found and len(asked) > 1:
        raise Refused(f"{waiting} are to roll. Put the roller's name before the line.")
    return asked[min(found)[2]] if found else next(iter(asked.values()))


def _printed(line: str, dice: Dice) -> _Printed:
    if special := _SPECIAL.search(line):
        raise Refused(f"That is {special[0]}, but {dice} was asked for.")
    count = sides = bonus = total = None
    line = re.sub(rf"(?i)(?<=\d) (?:out )?of {dice.count * dice.sides}\b", " ", line)
    notations = list(_NOTATION.finditer(line))
    if len({match[0].casefold() for match in notations}) > 1:
        raise Refused(f"This line has more than one kind of roll. Paste only the {dice}.")
    for notation in reversed(notations):
        count, kind = int(notation["count"] or 1), notation["sides"] or notation["sided"]
        sides = 100 if kind == "%" else int(kind)
        bonus, line = _take_bonus(line, *notation.span(), bonus)
    if match := _TOTAL.search(line) or _EQUALS.search(line):
        total, line = int(match[1]), f"{line[: match.start()]} ; {line[match.end() :]}"
    faces: tuple[int, ...] = ()
    if match := _BRACKETED.search(line):
        faces = _numbers(match[0])
        bonus, line = _take_bonus(line, *match.span(), bonus)
    elif len(_numbers(line)) > dice.count and (match := _LAST_BONUS.search(line)):
        bonus, line = int(re.sub(r"[^\d-]", "", match[0])), line[: match.start()]
    loose = _numbers(line)
    if total is None and len(faces) == 1 < dice.count:
        faces, total = loose, faces[0]
    elif total is None and len(loose) == 1 and (faces or dice.count > 1 or bonus):
        total = loose[0]
    elif total is None and not faces and (apart := _total_and_faces(line, dice.count)):
        total, faces = apart
    elif not faces:
        faces = loose
    return _Printed(count, sides, bonus, faces, total)


def _total_and_faces(line: str, count: int) -> tuple[int, tuple[int, ...]] | None:
    """A total that words or brackets set apart from the faces: `14 with rolls of 4, 2, 6`."""
    runs = sorted((_numbers(run) for run in re.findall(rf"(?<!\w){_LIST}(?!\w)", line)), key=len)
    return (runs[0][0], runs[1]) if [len(run) for run in runs] == [1, count] else None


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _NUMBER.findall(text)))


def _take_bonus(line: str, start: int, end: int, bonus: int | None) -> tuple[int | None, str]:
    """The bonus written after this span, and the line without either."""
    added = []
    while match := _BONUS.match(line, end):
        added.append(int(match[1] + match[2]))
        end = match.end()
    return sum(added) if added else bonus, f"{line[:start]} : {line[end:]}"


def _checked(printed: _Printed, dice: Dice) -> PastedRoll:
    wanted = f"{dice.count}d{dice.sides}"
    if printed.sides is not None and (printed.count, printed.sides) != (dice.count, dice.sides):
        raise Refused(f"That is {printed.count}d{printed.sides}, but {wanted} was asked for.")
    note = ""
    if printed.bonus is not None and printed.bonus != dice.bonus:
        theirs, ours = show_signed(printed.bonus), show_signed(dice.bonus)
        note = f"The line's bonus is {theirs}. The sheet's {ours} is used in its place."
        if not dice.bonus:
            note = (
                f"The line's {theirs} is left out, as only the dice are asked for. "
                "The rules add any bonus that is due."
            )
    if printed.faces or printed.total is None:
        bonuses = (0, dice.bonus) if printed.bonus is None else (0, printed.bonus)
        if printed.total is not None and printed.total - sum(printed.faces) not in bonuses:
            faces = " + ".join(map(str, printed.faces))
            raise Refused(f"This line doesn't add up: {faces} is not {printed.total}.")
        return PastedRoll(Roll(dice.who.seat, printed.faces), note)
    if printed.sides is None and printed.bonus is None and dice.bonus:
        raise Refused(
            f"{printed.total} could be with the bonus of {show_signed(dice.bonus)} or without it. "
            f'Give each face, or write "{dice}: {printed.total}" or "{wanted}: {printed.total}".'
        )
    total = printed.total - (printed.bonus or 0)
    if dice.count == 1:
        return PastedRoll(Roll(dice.who.seat, (total,)), note)
    return PastedRoll(Roll(dice.who.seat, total=total), note)
