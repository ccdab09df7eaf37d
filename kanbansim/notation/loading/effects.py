"""The powers that the players hold, how often they have used each effect, and the choices that effects owe them."""

from kanbansim.compiler.bits import has, members
from kanbansim.engine.state import Player
from kanbansim.notation.loading.entries import Entry
from kanbansim.notation.loading.table import Table
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.terms import title


def read_effects(table: Table) -> None:
    state, names, effects = table.state, table.notation.effects, table.notation.rule_set.effects
    limited = [name for name in names if effects[name].most_times or effects[name].most_times_in_all]
    for seat, entry, player in table.each_player():
        _read_powers(table, seat, entry["powers"], player)
        used, owed = entry["effects_used"].table(names), entry["effects_owed"].table(names)
        for number, name in enumerate(names):
            effect = table.rules.effects[number]
            can_use = not effect.powers & ~player.powers
            if name in limited and can_use and state.day >= effect.from_day:
                used.needed(f"how often {table.name(seat)} has used {listing(map(title, limited))}, or {{}} for never")
            uses = state.effects.uses[seat, number] = used[name].number()
            used[name].require(uses <= effect.most_times, f"it works at most {amount(effect.most_times, 'time')}")
            used[name].require(can_use or not uses, f"{table.name(seat)} does not hold the power")
            state.effects.owed[seat, number] = owed[name].number()
            owed[name].require(effect.gain.needs_choices or not owed[name].number(), "its gain needs no choice")


def _read_powers(table: Table, seat: int, entry: Entry, player: Player) -> None:
    rule_set, names, own = table.notation.rule_set, table.notation.effects, int(table.rules.seat_powers[seat])
    if rule_set.random_powers() or rule_set.granted_powers():
        entry.needed(f"the powers that {table.name(seat)} holds, or [] for none")
    player.powers = entry.names("power", names) if entry.given else own
    for number, name in enumerate(names):
        entry.require(name in rule_set.powers() or not has(player.powers, number), f"{title(name)} is no power")
    for number in members(own & ~player.powers):
        entry.refuse(f"by these rules {table.name(seat)} holds {title(names[number])}")
