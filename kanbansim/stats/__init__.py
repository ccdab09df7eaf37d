"""Estimators that know nothing of Kanban."""
