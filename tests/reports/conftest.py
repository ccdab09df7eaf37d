import pytest


@pytest.fixture
def blank_figures(monkeypatch):
    """Drawing takes most of a small command's time."""
    monkeypatch.setattr("kanbansim.reports.figures.Chart.as_uri", lambda _: "")
