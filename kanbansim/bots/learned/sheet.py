"""The features of a decision's actions, written down one action after another."""

from typing import Annotated

from kanbansim.bots.learned import action_features as f
from kanbansim.bots.learned.action_features import KEEPS, WISHES
from kanbansim.bots.learned.survey import Survey
from kanbansim.compiler.bits import has
from kanbansim.compiler.jit import kernel
from kanbansim.compiler.records import Ints, Record, Shorts
from kanbansim.compiler.vectors import cell
from kanbansim.engine.actions import MAX_ACTIONS

FLAG = 4  # a feature without an amount weighs as much as so many PP
_MOST_AMOUNT = 48
_ROOM = 128 * MAX_ACTIONS  # only the few workstations can have more than 128 features, even with rich gains and effects


class Sheet(Record):
    count: int
    ends: Annotated[Ints, MAX_ACTIONS]  # of each action's features
    rows: Annotated[Shorts, _ROOM]
    amounts: Annotated[Shorts, _ROOM]


@kernel
def flag(sheet: Sheet, row: int) -> None:
    count = sheet.count
    sheet.rows[count], sheet.amounts[count] = row, FLAG
    sheet.count = count + 1


@kernel
def amount(sheet: Sheet, row: int, number: int) -> None:
    """A 0 is written and then overwritten, which is faster than a branch that cannot be foreseen."""
    count = sheet.count
    sheet.rows[count], sheet.amounts[count] = row, max(-_MOST_AMOUNT, min(number, _MOST_AMOUNT))
    sheet.count = count + (number != 0)


@kernel
def wished(sheet: Sheet, survey: Survey, first_row: int, thing: int) -> None:
    """What each reason adds to one more of a thing. `first_row` is a grid's row for the first reason."""
    if not has(survey.wishes.wanted, thing):
        return
    count = sheet.count
    for reason in range(WISHES):
        pp = survey.wishes.more[reason, thing]
        sheet.rows[count], sheet.amounts[count] = first_row + reason, max(-_MOST_AMOUNT, min(pp, _MOST_AMOUNT))
        count += pp != 0
    sheet.count = count


@kernel
def spent(sheet: Sheet, survey: Survey, thing: int) -> None:
    for reason in range(KEEPS if has(survey.wishes.kept, thing) else 0):
        amount(sheet, cell(f.STOCK_KEEP, reason), survey.wishes.keep[reason, thing])
