"""What the guide's experiments try, by the names that their rows use."""

from typing import NamedTuple

from kanbansim.rules.forms import Gain
from kanbansim.rules.terms import DEPARTMENT_NAMES, title

EXPERIMENTS = {
    "prices": "gifts",
    "bans": "bans",
    "spaces": "starting spaces by lot",
    "openings": "openings by lot",
    "efforts": "efforts by lot",
    "rematches": "rematches",
}
NOTHING = "nothing"
OPENING_DAYS = 3


class Gift(NamedTuple):
    noun: str
    gain: Gain


CHECK = "five_pp"  # its price is known, so it tests the method
GIFTS = {
    "shift": Gift("Banked Shift", Gain(shifts=1)),
    "book": Gift("Book", Gain(books=1)),
    "voucher": Gift("Voucher", Gain(vouchers=1)),
    "speech": Gift("Speech token", Gain(speech=1)),
    "part": Gift("part", Gain(parts=1)),
    "design": Gift("design", Gain(designs=1)),
    "training": Gift("training step", Gain(training=1)),
    CHECK: Gift("5 PP", Gain(pp=5)),
}

BANS = {
    "claim": "never claiming a car",
    "upgrade": "never upgrading",
    **{f"work_{name}": f"never working in {title(name)}" for name in DEPARTMENT_NAMES},
    **{f"certify_{name}": f"never certifying in {title(name)}" for name in DEPARTMENT_NAMES},
    "sandra": "ignoring Sandra",
    "final_goal": "ignoring the Final Goal",
    "speak": "never speaking in a meeting",
    "expert": "never becoming an Expert",
    "double_upgrade": "never using the Double Upgrade",
    "kanban_order": "never making a Kanban order",
    "recycle": "never using Recycling",
    "empty_speech": "never speaking for 0 PP",
}
BELIEFS = ("sandra", "final_goal")  # the bot is not stopped, but told that they pay and cost nothing

# What a bot is told that an achievement pays, as a multiple of the truth; in rising order.
EFFORTS = {"ignore": 0, "usual": 1, "chase": 2}
