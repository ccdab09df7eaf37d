"""Suites, for `check`."""
