"""The whole position as plain data in the game's terms. docs/reference.md has its keys, which are a promise."""

from collections.abc import Iterable, Sequence
from typing import Any, SupportsInt, TypeVar

from kanbansim.compiler.bits import has, members, size
from kanbansim.compiler.records import duplicate
from kanbansim.engine.hidden import mask
from kanbansim.engine.packing import plan_cards, selection_cards
from kanbansim.engine.phases import after_work, at_task, day_is_over, in_orientation, in_pause, in_turn, is_automatic
from kanbansim.engine.state import CENTRAL, LACERDA, SANDRA, Deck, Pause, Phase, Player, State
from kanbansim.notation.actions import Notation, gains
from kanbansim.notation.quick import quick
from kanbansim.rules.limits import MAX_FACTORY_DEALT
from kanbansim.rules.ruleset import in_box
from kanbansim.rules.terms import (
    COLLEAGUE_NAMES,
    DEPARTMENT_NAMES,
    FIRING_NAMES,
    MODEL_NAMES,
    NONE,
    PART_NAMES,
    SOURCE_NAMES,
    WORKSTATION_NAMES,
)

Data = dict[str, Any]
T = TypeVar("T")


def position(state: State, notation: Notation) -> Data:
    """The state as data. If it has been masked, each card that cannot be seen is null."""
    state = quick(state)
    phase = Phase(state.phase)
    return {
        "phase": phase.name.lower(),
        "seat": int(state.seat) + 1 if not is_automatic(state) else None,
        "day": int(state.day),
        "weeks": int(state.weeks),
        "meetings": int(state.meetings),
        "meeting_due": bool(state.meeting_due),
        "cut_off": bool(state.cut_off),
        "final_goal": notation.final_goals[state.final_goal],
        "sandra": _name((*WORKSTATION_NAMES, "desk"), state.workstations[SANDRA]),
        "sandra_beside": bool(state.sandra_beside),
        "order": _order(state),
        "turn": _turn(state, notation) if in_turn(state) else None,
        "owed": _owed(state, notation) if state.turn.owed.anything else None,
        "pause": _pause(state) if in_pause(state) else None,
        "players": [_player(state, notation, seat) for seat in range(state.player_count)],
        "supply": {
            "parts": _by(PART_NAMES, state.part_supply),
            "cars": _by(MODEL_NAMES, state.car_supply),
            "books": int(state.book_supply),
            "vouchers": int(state.voucher_supply),
            "generic_speech": int(state.generic_supply),
        },
        "recycling": _set(PART_NAMES, state.recycling),
        "rnd": _rnd(state, notation),
        "assembly": _assembly(state, notation),
        "logistics": {
            "warehouses": _by(PART_NAMES, state.warehouses),
            "kanban_deck": _deck(notation.kanban_cards, state.kanban_deck),
        },
        "design": _design(state, notation),
        "awards": _awards(state, notation),
        "factory_goals": _factory_goals(state, notation),
        "meeting": _meeting(state, notation),
        "solo": _solo(state, notation) if state.player_count == 1 else None,
    }


def view_of(state: State, seat: int, notation: Notation) -> Data:
    """The position as a seat sees it. Seats count from 1."""
    masked = duplicate(state)
    mask(masked, seat - 1)
    return position(masked, notation)


def _name(names: Sequence[T], number: int) -> T | None:
    return None if number == NONE else names[number]


def _set(names: Sequence[T], bits: int) -> list[T]:
    return [names[number] for number in members(bits)]


def _by(names: Sequence[str], numbers: Iterable[SupportsInt]) -> dict[str, int]:
    return dict(zip(names, map(int, numbers), strict=True))


def _deck(names: Sequence[T], deck: Deck) -> list[T | None]:
    return [_name(names, card) for card in deck.cards[: deck.height][::-1]]


def _designs(notation: Notation) -> list[dict[str, str | None]]:
    return [notation.design(design) for design in range(len(notation.designs))]


def _figure(state: State, figure: int) -> int | str:
    if figure < state.player_count:
        return int(figure) + 1
    return "sandra" if figure == SANDRA else COLLEAGUE_NAMES[figure - LACERDA]


def _order(state: State) -> list[int | str]:
    drafting = state.phase in (Phase.STARTING_PART, Phase.STARTING_DESIGN)
    if (in_orientation(state) and not drafting) or state.phase == Phase.NEXT_GOAL:
        return list(range(1, state.player_count + 1))
    with_sandra = state.day > 1 and state.phase not in (Phase.MEETING, Phase.COLLEAGUE_SPEAKS)
    figures = (
        []
        if day_is_over(state) or (in_pause(state) and after_work(state))
        else state.order[: state.worker_count + with_sandra].tolist()
    )
    return [_figure(state, figure) for figure in figures]


def _turn(state: State, notation: Notation) -> Data:
    turn, phase = state.turn, state.phase
    return {
        "departments": _set(DEPARTMENT_NAMES, turn.departments),
        "workstation_shifts_left": int(turn.workstation_shifts),
        "shifts_spent": int(turn.shifts_spent),
        "swaps": int(turn.swaps),
        "claims": int(turn.claims),
        "ordered": bool(turn.ordered),
        "took_voucher": bool(turn.took_voucher),
        "just_parked": [garage + 1 for garage in members(turn.just_parked)],
        **_gains_under_way(state),
        "model": MODEL_NAMES[turn.model] if phase in (Phase.UPGRADE_SPACE, Phase.FORK) else None,
        "car": MODEL_NAMES[turn.car] if phase in (Phase.PARKING, Phase.FORK) else None,
        "car_at": notation.conveyor_places[turn.car_place] if phase == Phase.FORK else None,
    }


def _pause(state: State) -> Data:
    return {
        "moment": Pause(state.pause).name.lower(),
        "figure": None if after_work(state) else _figure(state, state.order[state.order_index]),
        **_gains_under_way(state),
    }


def _gains_under_way(state: State) -> Data:
    turn = state.turn
    waiting = turn.waiting_shifts, turn.waiting_books, turn.waiting_vouchers
    return {
        "waiting": _by(("shifts", "books", "vouchers"), waiting),
        "award_department": DEPARTMENT_NAMES[turn.department] if state.phase == Phase.AWARD else None,
    }


def _owed(state: State, notation: Notation) -> Data:
    owed = state.turn.owed
    choices = [
        [gains(option) for option in notation.gain_options[choice.first_option :][: choice.option_count]]
        for choice in owed.choices[: owed.choice_count]
    ]
    return {
        "choices": choices[::-1],
        **_by(("training", "parts", "designs"), (owed.training, owed.parts, owed.designs)),
        "sources": [SOURCE_NAMES[choice.source] for choice in owed.choices[: owed.choice_count]][::-1],
        "before_day_1": _gains_under_way(state) if at_task(state) and in_orientation(state) else None,
    }


def _player(state: State, notation: Notation, seat: int) -> Data:
    player, designs = state.players[seat], _designs(notation)
    tiles = [gains(tile) for tile in notation.garage_tiles[seat]]
    uses, owed = state.effects.uses[seat], state.effects.owed[seat]
    return {
        "seat": seat + 1,
        "pp": int(player.pp),
        "pp_by_source": {name: int(player.pp_from[source]) for name, source in notation.pp_sources.items()},
        "rank": int(player.rank) or None,
        "workstation": _name(WORKSTATION_NAMES, state.workstations[seat]),
        "banked_shifts": int(player.banked_shifts),
        "books": int(player.books),
        "vouchers": int(player.vouchers),
        "speech": _by(
            ("slotted", "aside", "generic"), (player.slotted_speech, player.aside_speech, player.generic_speech)
        ),
        "parts": _by(PART_NAMES, player.parts),
        "desk": _set(designs, player.desk),
        "upgraded": _set(designs, player.upgraded),
        "double_upgraded": bool(player.double_upgraded),
        "garages": [
            {
                "car": _name(MODEL_NAMES, player.garages[garage]),
                "tile": _name(tiles, player.garage_tiles[garage]),
                "unflipped": has(player.unflipped, garage),
            }
            for garage in range(notation.quick_rules.open_garages + 1)
        ],
        "spare_tiles": _set(tiles, player.spare_tiles),
        **_tracks(player),
        "awards_seen": _set(DEPARTMENT_NAMES, player.awards_seen),
        "performance_goals": _set(notation.goals, player.goal_hand),
        "played_goal": bool(player.played_goal),
        "next_goal": _name(notation.goals, player.next_goal),
        "kanban_cards": _set(notation.kanban_cards, player.kanban_hand),
        "cars_rolled_out": _by(MODEL_NAMES, player.rolled_out),
        "penalties": int(player.penalties),
        "speeches": int(player.speeches),
        "awards_taken": int(player.awards_taken),
        "powers": _set(notation.effects, player.powers),
        "effects_used": _by(notation.effects, uses[: len(notation.effects)]),
        "effects_owed": {name: int(times) for name, times in zip(notation.effects, owed, strict=False) if times},
    }


def _tracks(player: Player) -> Data:
    space = None if player.certification_space == NONE else int(player.certification_space) + 1
    return {
        "training": _by(DEPARTMENT_NAMES, player.training),
        "arrivals": _by(DEPARTMENT_NAMES, player.arrival),
        "certification": {"section": size(player.certified), "space": space},
    }


def _solo(state: State, notation: Notation) -> Data:
    solo, designs, player = state.solo, _designs(notation), state.players[0]
    plans = [*({"department": name, "parts": parts} for name, parts in plan_cards(notation.rule_set)), "reshuffle"]
    selections = [{"part": part, "end": end} for part, end in selection_cards(notation.rule_set)]
    return {
        "colleagues": {
            name: {
                "workstation": _name(WORKSTATION_NAMES, state.workstations[seat]),
                "cars": _by(MODEL_NAMES, state.players[seat].cars),
                "selection_card": _name(selections, solo.selections[seat - LACERDA]),
                **_tracks(state.players[seat]),
            }
            for seat, name in enumerate(COLLEAGUE_NAMES, LACERDA)
        },
        "pile": _deck(designs, solo.pile),
        "upgraded": _set(designs, solo.upgraded),
        "retired": _set(designs, solo.retired),
        "kept_parts": _by(PART_NAMES, solo.kept_parts),
        "plan_column": [plans[card] for card in solo.column[: solo.column_length]],
        "plans_taken": _set(plans, solo.plans_taken),
        "plan_deck": _deck(plans, solo.plan_deck),
        "plan_discards": _set(plans, solo.plan_discards),
        "selection_deck": _deck(selections, solo.selection_deck),
        "selection_discards": _set(selections, solo.selection_discards),
        "evening_part": _name(PART_NAMES, solo.evening_part),
        "highest_pp": int(player.highest_pp),
        "fired_after": _name(FIRING_NAMES, player.fired - 1),
        "rank": _name(list(in_box(notation.rule_set.solo.ranks)), solo.rank),
    }


def _rnd(state: State, notation: Notation) -> Data:
    return {
        "pace_car": int(state.pace_car),
        "test_track": [_name(MODEL_NAMES, car) for car in state.queue[: state.queue_length]],
        "part_values": _by(PART_NAMES, notation.quick_rules.part_values[state.part_steps]),
        "double_upgraded_parts": _set(PART_NAMES, state.doubled_parts),
        "upgrades": {
            name: {
                "spaces": [space + 1 for space in members(state.covered_spaces[model])],
                "parts": _set(PART_NAMES, state.upgraded_parts[model]),
            }
            for model, name in enumerate(MODEL_NAMES)
        },
    }


def _assembly(state: State, notation: Notation) -> Data:
    return {
        "spaces": {name: _set(PART_NAMES, state.assembly[model]) for model, name in enumerate(MODEL_NAMES)},
        "conveyor": {name: _name(MODEL_NAMES, state.conveyor[place]) for place, name in enumerate(notation.plates)},
        "demand": [
            {"model": MODEL_NAMES[model], "tokens": int(state.demand_tokens[model])}
            for model in state.demand[: notation.quick_rules.demand_face_up]
        ],
        "demand_stack": _deck(MODEL_NAMES, state.demand_stack),
    }


def _design(state: State, notation: Notation) -> Data:
    rules, designs = notation.quick_rules, _designs(notation)
    return {
        "display": [[_name(designs, tile) for tile in row[: rules.columns]] for row in state.display[: rules.rows]],
        "first_office": [_deck(designs, state.stacks[row]) for row in range(rules.rows)],
        "central": _deck(designs, state.stacks[CENTRAL]),
    }


def _awards(state: State, notation: Notation) -> Data:
    tiles = notation.award_tiles
    return {
        name: {"tokens": int(state.award_tokens[department]), "stack": _deck(tiles, state.award_stacks[department])}
        for department, name in enumerate(DEPARTMENT_NAMES)
    }


def _factory_goals(state: State, notation: Notation) -> list[Data]:
    seats = range(state.player_count)
    return [
        {
            "group": name,
            "number": int(state.factory_numbers[group, place]),
            "tokens": int(state.factory_tokens[group, place]),
            "earned_by": [
                seat + 1 for seat in seats if has(state.players[seat].factory_goals, group * MAX_FACTORY_DEALT + place)
            ],
        }
        for group, name in enumerate(in_box(notation.rule_set.factory_goals.groups))
        for place in range(notation.quick_rules.factory_dealt)
    ]


def _meeting(state: State, notation: Notation) -> Data:
    table = state.table
    return {
        "table": [
            {
                "goal": notation.goals[table.goals[place]],
                "speakers": [_figure(state, seat) for seat in members(table.speakers[place])],
            }
            for place in range(table.count)
        ],
        "passes": int(table.passes) if state.phase == Phase.MEETING else 0,
        "deck": _deck(notation.goals, state.goal_deck),
        "discards": _set(notation.goals, state.goal_discards),
    }
