"""Tables in a terminal."""

import numpy as np
import pytest

from kanbansim.cli.printing import print_table
from kanbansim.stats.table import Table
from tests.stats.synthetic import normal_mean

NAMES = ["final_goals.12", "a bot whose name is a whole sentence that goes on and on", "x" * 200, "工場長"]


def printed(table, width, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    print_table(table)
    return capsys.readouterr().out


def table_of(estimates, names=NAMES):
    chance = np.random.default_rng(0)
    rows = [
        {"seat": seat, "bot": name}
        | {f"the_figure_{number}": normal_mean(chance, 1000, -1000 * seat, 90) for number in range(estimates)}
        | {"verdict": "inconclusive"}
        for seat, name in enumerate(names, 1)
    ]
    return Table("Title", "", rows)


@pytest.mark.parametrize("width", [60, 80, 120])
@pytest.mark.parametrize("estimates", [1, 2, 3, 9])
def test_a_table_fits_with_every_figure_interval_and_verdict_whole(estimates, width, capsys, monkeypatch):
    table = table_of(estimates)
    out = printed(table, width, capsys, monkeypatch)
    assert max(map(len, out.splitlines())) <= width
    for row in table.rows:
        for number in range(estimates):
            value, interval = (text.replace("−", "-") for text in table.shown(row, f"the_figure_{number}"))
            assert value in out.split() and f"({interval})" in out
    assert (out.count("inconclusive"), out.count("1,000")) == (4, 4)
    assert out.count("final_goals.12") == out.count("Seat") == out.count("x") // 200


def test_a_table_that_fits_has_a_line_for_each_row(capsys, monkeypatch):
    _, title, heading, _, *rows = printed(table_of(1, NAMES[:1] * 2), 80, capsys, monkeypatch).splitlines()
    assert (title, heading.split()[:2], len(rows)) == ("Title", ["Seat", "Bot"], 2)
