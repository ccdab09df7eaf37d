"""Estimates from runs, as polars frames."""
