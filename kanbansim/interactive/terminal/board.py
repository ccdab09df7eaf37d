"""The board in text. It is drawn from a seat's view, so it cannot show what that seat may not see."""

from collections.abc import Iterator, Sequence

from kanbansim.interactive.terminal.layout import grid, heading, labelled, stacked
from kanbansim.notation.actions import design_name, place_phrase
from kanbansim.notation.position import Data
from kanbansim.rules.forms import Gain
from kanbansim.rules.phrases import (
    achievement_phrase,
    amount,
    count_phrase,
    effect_phrase,
    gain_phrase,
    listing,
    pay_phrase,
)
from kanbansim.rules.ruleset import RuleSet, in_box
from kanbansim.rules.terms import DEPARTMENT_NAMES, MODEL_NAMES, title

_SHORT = dict(zip(DEPARTMENT_NAMES, ("R&D", "Assem", "Logis", "Design", "Admin"), strict=True))


class TextBoard:
    def __init__(self, view: Data, rules: RuleSet, seat: int, names: Sequence[str]) -> None:
        self.view, self.rules, self.seat, self.names = view, rules, seat, names

    def shared(self) -> list[str]:
        """All but the seat's own holdings."""
        departments = [line for name in DEPARTMENT_NAMES for line in self.department(name)]
        return [*self._calendar(), *departments, *self.meeting_room(), *self.standings(), *self._rivals()]

    def _calendar(self) -> Iterator[str]:
        view, rules = self.view, self.rules
        done = f"{amount(view['weeks'], 'week')} and {amount(view['meetings'], 'meeting')} done"
        yield heading(
            f"Day {view['day']}: {done}{'; a meeting is due' * view['meeting_due']}" if view["day"] else "Setup", "="
        )
        more, fewer = rules.end.leading_marker, rules.end.trailing_marker
        ends = f"after {amount(more, 'week')} and {amount(fewer, 'meeting')}, or the other way round"
        yield from labelled("The game ends", [ends])
        achievements = rules.final_goals[view["final_goal"]].achievements
        tile = (f"{achievement_phrase(each)} ({pay_phrase(each)})" for each in achievements)
        yield from labelled(f"Final Goal {view['final_goal']}:", tile, "; ")
        groups, open_goals = rules.factory_goals.groups, (tile for tile in view["factory_goals"] if tile["tokens"])
        yield from labelled(
            "Factory Goals",
            (
                f"{tile['number']} {count_phrase(groups[tile['group']], tile['number'] == 1)} ({tile['tokens']} left)"
                for tile in open_goals
            ),
        )
        if effects := in_box(rules.effects):
            yield from stacked(
                "House rules", (f"{title(name)}: {effect_phrase(each)}" for name, each in effects.items())
            )

    def department(self, name: str) -> list[str]:
        view, shifts = self.view, self.rules.workstations[name]
        colleagues = view["solo"]["colleagues"] if view["solo"] else {}
        places = {self._who(each["seat"]): each["workstation"] for each in view["players"]}
        places |= {title(who): each["workstation"] for who, each in colleagues.items()}
        places |= {} if view["sandra_beside"] else {"Sandra": view["sandra"]}
        stations = [
            f"{end} ({number}): " + next((who for who, at in places.items() if at == f"{name}_{end}"), "free")
            for end, number in zip(("top", "bottom"), shifts, strict=True)
        ]
        if view["sandra"] == "desk" and name == "administration":
            stations.append("Sandra at her desk")
        elif view["sandra_beside"] and view["sandra"].startswith(name):
            stations.append("Sandra beside")
        contents = {
            "rnd": self._rnd,
            "assembly": self._assembly,
            "logistics": self._logistics,
            "design": self._design,
            "administration": self._sandra,
        }
        awards = view["awards"][name]["stack"]
        seen = [f"{kind} ({gain_phrase(self.rules.awards[kind].gain)})" for kind in awards if kind]
        return [
            heading(f"{title(name)} -- {', '.join(stations)}"),
            *contents[name](),
            *(labelled("Awards", seen) if seen else ()),
        ]

    def _rnd(self) -> Iterator[str]:
        rnd, track = self.view["rnd"], self.rules.test_track
        queue = enumerate(zip(rnd["test_track"], track.claim_shifts, strict=False), 1)
        cars = [f"{place}: {title(car)} ({amount(shifts, 'shift')})" for place, (car, shifts) in queue if car]
        pace = f"Pace Car {amount(track.lap - rnd['pace_car'], 'space')} from a meeting"
        yield from labelled("Test track", [*(cars or ["no cars"]), pace])
        yield from labelled("Car values", (f"{title(name)} {self.rules.models[name].value}" for name in MODEL_NAMES))
        yield from labelled("Part values", _counted(rnd["part_values"], zeros=True))
        upgrades = ((model, each["parts"]) for model, each in rnd["upgrades"].items() if each["parts"])
        yield from labelled("Upgrades", (f"{title(model)}: {_titles(parts)}" for model, parts in upgrades), "; ")

    def _assembly(self) -> Iterator[str]:
        assembly = self.view["assembly"]
        spaces = (
            f"{title(model)} {len(parts)} of {self.rules.models[model].assembly_spaces}: {_titles(parts)}"
            for model, parts in assembly["spaces"].items()
            if parts
        )
        yield from labelled("Parts given", spaces, "; ")
        demand = (f"{title(tile['model'])} ({amount(tile['tokens'], 'token')})" for tile in assembly["demand"])
        yield from labelled("Demand", demand)
        yield from self._conveyor()

    def _conveyor(self) -> Iterator[str]:
        """Each line is followed straight on, as far as its exit or a plate that is already drawn."""
        cars, exits = self.view["assembly"]["conveyor"], self.rules.conveyor.exits
        plates, drawn = in_box(self.rules.conveyor.plates), set()
        starts = [(f"{title(model)} line", self.rules.models[model].first_plate) for model in MODEL_NAMES]
        for label, place in [*starts, *(("Side line", place) for place in plates)]:
            line = []
            while place in plates and place not in drawn:
                line.append(f"{place_phrase(place)} [{title(cars.get(place) or 'empty')}]")
                drawn.add(place)
                place = plates[place].straight
            end = f"exit ({gain_phrase(exits[place].gain)})" if place in exits else place_phrase(place)
            if line or label != "Side line":
                yield from labelled(label, [*line, end], " > ")
        turns = [
            f"{place_phrase(place)} > {place_phrase(plate.turning)}"
            for place, plate in plates.items()
            if plate.turning != "none"
        ]
        yield from labelled("Turns", turns) if turns else ()

    def _logistics(self) -> Iterator[str]:
        yield from labelled("Warehouses", _counted(self.view["logistics"]["warehouses"]))
        yield from labelled("Recycling", map(title, self.view["recycling"]))

    def _design(self) -> Iterator[str]:
        design = self.view["design"]
        columns = zip(zip(*design["display"], strict=True), self.rules.design.columns, strict=True)
        for number, (column, gain) in enumerate(columns, 1):
            bonus = [] if gain == Gain() else [f"gives {gain_phrase(gain)}"]
            yield from labelled(f"Column {number}", [*(f"{design_name(each):19}" for each in column), *bonus], " | ")
        stacks = {f"First Office {row}": stack for row, stack in enumerate(design["first_office"], 1)}
        tops = (stacks | {"Central": design["central"]}).items()
        yield from labelled("Stacks", (f"{name}: {design_name(stack[0])}" for name, stack in tops if stack))

    def _sandra(self) -> Iterator[str]:
        sandra = self.rules.sandra
        whom = (
            f"rewards the best trained, if they have {sandra.nice_at_least} or more of:"
            if sandra.nice
            else f"penalises the least trained, if they have {sandra.at_most} or fewer of:"
        )
        counts = (f"{count_phrase(sandra.counts[name])} ({_SHORT[name]})" for name in DEPARTMENT_NAMES)
        yield from labelled("Sandra", [whom])
        yield from labelled("", counts)
        places = ((each["seat"], each["certification"]) for each in self.view["players"])
        track = [
            f"{self._who(seat)} in section {at['section']}, space {at['space']}" for seat, at in places if at["space"]
        ]
        yield from labelled("Certification", track, "; ") if track else ()

    def meeting_room(self) -> list[str]:
        table = self.view["meeting"]["table"]
        return [
            heading("Meeting room"),
            *stacked("Goals", (self._goal(each["goal"], each["speakers"]) for each in table)),
        ]

    def _goal(self, name: str, speakers: Sequence[int | str] = ()) -> str:
        goal = self.rules.performance_goals[name]
        free = sorted(goal.multipliers, reverse=True)[len(speakers) :]
        offer = f"{goal.pp} PP each, up to {'/'.join(map(str, free))}" if free else "full"
        return f"{name}: {count_phrase(goal)}, {offer}" + (
            f" ({listing(map(self._who, speakers))} spoke)" if speakers else ""
        )

    def standings(self) -> list[str]:
        view, certified = self.view, self.rules.training.certified_step

        def steps(worker: Data) -> list[str]:
            return [f"{step}{'*' if step >= certified else ' '}" for step in worker["training"].values()]

        rows = [["", "PP", "Banked", "Books", "Vouchers", "Speech", *(f"{name} " for name in _SHORT.values())]]
        for each, name in zip(view["players"], self.names, strict=True):
            held = (str(each[key]) for key in ("pp", "banked_shifts", "books", "vouchers"))
            speech = f"{each['speech']['slotted']}+{each['speech']['generic']}"
            rows.append([f"{each['seat']} {'you' if each['seat'] == self.seat else name}", *held, speech, *steps(each)])
        for name, each in (view["solo"]["colleagues"] if view["solo"] else {}).items():
            rows.append([title(name), *[""] * 5, *steps(each)])
        return [heading("Players -- Speech is slotted+Generic, and * is certified"), *grid(rows)]

    def _rivals(self) -> Iterator[str]:
        for each in self.view["players"]:
            if each["seat"] != self.seat:
                held = {
                    "parts": _counted(each["parts"]),
                    "desk": list(map(design_name, each["desk"])),
                    "upgraded": list(map(design_name, each["upgraded"])),
                    "cars": [title(garage["car"]) for garage in each["garages"] if garage["car"]],
                    "powers": list(map(title, each["powers"])),
                }
                yield from _holdings(f"Seat {each['seat']}", held)
        if solo := self.view["solo"]:
            for name, each in solo["colleagues"].items():
                yield from _holdings(title(name), {"cars": _counted(each["cars"])})
            shared = {
                "pile": [amount(len(solo["pile"]), "design")],
                "upgraded this week": list(map(design_name, solo["upgraded"])),
                "parts": _counted(solo["kept_parts"]),
            }
            yield from _holdings("Between them", shared)
            yield from labelled("Plan column", (title(card["department"]) for card in solo["plan_column"]))

    def own(self) -> list[str]:
        view, player = self.view, self.view["players"][self.seat - 1]
        waiting = view["turn"]["waiting"] if view["turn"] and view["seat"] == self.seat else {}
        stocks = (
            ("banked_shifts", "shifts", "Banked Shift"),
            ("books", "books", "Book"),
            ("vouchers", "vouchers", "Voucher"),
        )
        held = [
            amount(player[key], noun) + (f" (+{waiting[kind]} after this turn)" if waiting.get(kind) else "")
            for key, kind, noun in stocks
        ]
        opened = self._room(self.rules.garages.open, self.rules.garages.open + 1, "assembly")
        garages = (
            f"{number}: {_garage(each, 'empty' if number <= opened else 'locked')}"
            for number, each in enumerate(player["garages"], 1)
        )
        storage, desk = self.rules.player.storage, self.rules.player.desk
        parts = f"{sum(player['parts'].values())}/{self._room(storage.uncertified, storage.certified, 'logistics')}"
        designs = f"{len(player['desk'])}/{self._room(desk.uncertified, desk.certified, 'design')}"
        cards = (
            f"{name}: {' / '.join(' '.join(map(title, row)) for row in self.rules.kanban_cards[name].rows)}"
            for name in player["kanban_cards"]
        )
        picked = [f"{self._goal(player['next_goal'])} (picked)"] if player["next_goal"] else []
        return [
            heading(f"You, in seat {self.seat}: {player['pp']} PP"),
            *labelled("You hold", [*held, amount(player["speech"]["slotted"], "Speech token")]),
            *labelled(f"Parts {parts}", _counted(player["parts"])),
            *labelled(f"Desk {designs}", map(design_name, player["desk"])),
            *(labelled("Upgraded", map(design_name, player["upgraded"])) if player["upgraded"] else ()),
            *(labelled("Powers", map(title, player["powers"])) if player["powers"] else ()),
            *labelled("Garages", garages, "; "),
            *stacked("Goal cards", [*map(self._goal, player["performance_goals"]), *picked]),
            *stacked("Kanban cards", cards),
        ]

    def _room(self, uncertified: int, certified: int, department: str) -> int:
        step = self.view["players"][self.seat - 1]["training"][department]
        return certified if step >= self.rules.training.certified_step else uncertified

    def _who(self, figure: int | str) -> str:
        return "you" if figure == self.seat else f"seat {figure}" if isinstance(figure, int) else title(figure)


def _titles(names: Sequence[str]) -> str:
    return ", ".join(map(title, names))


def _counted(numbers: dict[str, int], zeros: bool = False) -> list[str]:
    return [f"{title(name)} {number}" for name, number in numbers.items() if number or zeros]


def _holdings(who: str, held: dict[str, list[str]]) -> list[str]:
    """Such as `parts: Motor 2, Body 1; cars: SUV`."""
    items = [
        f"{f'{kind}: ' * (place == 1)}{thing}{',' if place < len(things) else ';'}"
        for kind, things in held.items()
        for place, thing in enumerate(things, 1)
    ]
    return labelled(who, [*items[:-1], items[-1].removesuffix(";")] if items else ["holds nothing"], " ")


def _garage(garage: Data, without_car: str) -> str:
    if garage["car"] and not garage["unflipped"]:
        return f"{title(garage['car'])} car"
    tile = "no tile" if garage["tile"] is None else gain_phrase(Gain.model_validate(garage["tile"]))
    return f"{title(garage['car'])} car, with {tile} to come" if garage["car"] else f"{without_car} ({tile})"
