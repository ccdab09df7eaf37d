"""The names of a run's tables, for readers that have no need of the engine."""

TABLES = ("games", "players", "achievements", "awards", "goals")
