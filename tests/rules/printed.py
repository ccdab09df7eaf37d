"""The printed components, written out apart from the rule data so that each checks the other."""

# Final PP, Demand tokens, assembly spaces, and the six upgrade spaces.
MODEL_TABLE = {
    "city": (2, 3, 3, ["shift", "shift", "shift", "4 pp", "3 pp", "book"]),
    "suv": (3, 3, 3, ["shift", "shift", "nothing", "3 pp", "2 pp", "book"]),
    "truck": (4, 2, 3, ["shift", "shift", "nothing", "2 pp", "nothing", "book"]),
    "sports": (5, 1, 4, ["shift", "nothing", "nothing", "1 pp", "nothing", "book"]),
    "concept": (6, 1, 4, ["shift", "nothing", "nothing", "nothing", "nothing", "book"]),
}
DEMAND_TOKENS = {model: row[1] for model, row in MODEL_TABLE.items()}

# From each plate: straight on, then turning if it can. A number is an exit's PP.
ARROWS = {
    "concept_1": ["suv_1"],
    "suv_1": ["suv_2", "city_1"],
    "suv_2": [1, "city_2"],
    "city_1": ["city_2"],
    "city_2": [2],
    "truck_1": ["truck_2", "city_1"],
    "truck_2": [1, "city_2"],
    "sports_1": ["truck_1"],
}

ABOVE_THE_LINE = {"motor", "autopilot", "battery"}

# The pair, and the two symbols at the other end. The middle row is always Drivetrain and Motor.
KANBAN_CARDS = {
    1: ("autopilot", "battery", "body"),
    2: ("autopilot", "battery", "electronics"),
    3: ("autopilot", "electronics", "body"),
    4: ("battery", "body", "autopilot"),
    5: ("battery", "body", "electronics"),
    6: ("battery", "electronics", "autopilot"),
    7: ("body", "battery", "autopilot"),
    8: ("body", "electronics", "autopilot"),
    9: ("body", "electronics", "battery"),
    10: ("electronics", "autopilot", "battery"),
    11: ("electronics", "autopilot", "body"),
    12: ("electronics", "battery", "body"),
}

CERTIFICATION_TRACK = [
    ["shift", "book", "voucher", "nothing"],
    ["3 pp", "shift", "book", "voucher"],
    ["2 pp + speech", "shift + speech", "1 pp + speech", "speech"],
    ["4 pp", "2 shifts", "2 books", "2 vouchers"],
    ["2 pp + speech", "shift + speech", "1 pp + speech", "speech"],
    ["5 pp", "3 pp", "1 pp", "nothing"],
]

# The padlock tile comes last.
BASIC_TILES = ["speech", "2 shifts", "2 books", "2 vouchers", "shift + book + voucher + speech"]
EXPERT_TILES = ["nothing", "shift", "book", "voucher", "speech"]
