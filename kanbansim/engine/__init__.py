"""The compiled game: one state machine that every bot, search and replay drives."""
