"""Fitting bots."""
