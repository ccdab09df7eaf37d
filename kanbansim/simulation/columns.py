"""The names of a run's tables and its limits, for readers that have no need of the engine."""

TABLES = ("games", "players", "achievements", "awards", "goals")
MOVES = "moves"  # a table too, but no figure is totalled from it, and format 1 lacks it
STORED_MOVES = "stored_moves"  # its name for `scan`, where `moves` has a row for each decision
DAYS = "days"
TRACED = (DAYS, MOVES)  # what `scan` makes from the stored moves

MOST_GAMES = 10**12
MOST_SEED = 2**63 - 1
