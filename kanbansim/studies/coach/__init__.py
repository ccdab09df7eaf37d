"""Coaching a player by whole turns, for `review`, `advise` and the hints of `play`. docs/methods.md gives the method.

`Analyser.of` holds the settings. With it, `advice.advice_on` ranks the plans of a position, `review.reviewed` judges
the turns of a game, and `turning_points.passages_of` follows the win chance through it. Each takes a `Watcher`.
"""
