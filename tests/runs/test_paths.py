"""A path means one thing."""

import os
import shutil
from pathlib import Path

import pytest

import kanbansim
from kanbansim.bots.loading import load_bot
from kanbansim.compiler.cache import cache_folder
from kanbansim.studies.check.suite import load_suite
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("blank_figures")

FEW = {"games": 4, "players": 2, "bots": "random"}


@pytest.fixture
def home(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("KANBANSIM_CACHE", str(cache_folder()))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    Path("home").mkdir()
    Path("home/rules.toml").write_text("[models.truck]\nvalue = 9")
    Path("home/base.toml").write_text("noise = 3\n[players.3]\ncar = 7")
    Path("home/bot.toml").write_text('extends = "~/base.toml"')
    yield tmp_path / "home"
    assert not list(tmp_path.rglob("~"))


def test_a_tilde_is_the_home_folder_for_runs_and_all_that_they_are_made_from(cli, home):
    shutil.copy(ROOT / "data/examples/my_bot.py", home)
    bots = "--bots=~/bot.toml:effort=[2],~/my_bot.py:builder"
    assert cli("simulate", "--games=2", "--players=2", bots, "--rules=~/rules.toml", "--out=~/run").status == 0
    run = kanbansim.load("~/run")
    assert (run.path, len(run.games.collect()), run.rule_set.models["truck"].value) == (home / "run", 2, 9)
    assert run.manifest.bots[0]["noise"] == 3
    assert cli("replay", "~/run", 0, "--out=~/game.txt").status == 0
    assert "Result" in (home / "game.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("written", "found"),
    [
        ("learned:network=net.npz:noise=0.5", "learned:network={0}/net.npz:noise=0.5"),
        ("mine.toml:network=net.npz", "{0}/mine.toml:network={0}/net.npz"),
        ("mine", "{0}/mine"),
        ("mine.py:play", "{0}/mine.py:play"),
        ("panel:noise=0.5", "panel:noise=0.5"),
        ("panel:learned-1+mine.toml", "panel:learned-1+{0}/mine.toml"),
    ],
)
def test_every_file_in_a_suites_bots_is_found_beside_the_suite(tmp_path, written, found):
    (tmp_path / "mine").touch()
    (tmp_path / "suite.toml").write_text(
        f'bots = "{written}"\n[[cases]]\nname = "A"\nchecks = [{{ metric = "pp.mean", at_least = 1 }}]'
    )
    assert load_suite(tmp_path / "suite.toml").cases[0].bots == [found.format(tmp_path)]


def test_a_tilde_is_the_home_folder_for_every_other_command(cli, home):
    (home / "suite.toml").write_text(
        'games = 4\nbaselines = "~/kept.json"\n[[cases]]\nname = "A"\nrules = "~/rules.toml"\nbots = "~/bot.toml"\n'
        'checks = [{ metric = "pp.mean", drift = 1 }]'
    )
    kanbansim.check("~/suite.toml", update=True, junit="~/junit.xml")
    kanbansim.tune("~/tuned.toml", "~/bot.toml", generations=1, population=4, games=4, test_games=4)
    kanbansim.tournament("random,greedy", 2, 2, out="~/tournament")
    kanbansim.sweep("models.truck.value", [1, 2], out="~/sweep.html", metrics="pp.mean", **FEW)
    kanbansim.compare("~/tournament", "~/tournament", out="~/compared")
    written = ("kept.json", "junit.xml", "tuned.toml", "tournament/run.json", "sweep.html", "compared/compare.json")
    assert [name for name in written if not (home / name).exists()] == []
    for call in (lambda: kanbansim.report("~/tournament", "~/rules.toml"), lambda: kanbansim.balance(4, out="~")):
        with pytest.raises(kanbansim.BadInput, match=r"not a kanbansim page|is not empty"):
            call()


def test_a_change_of_working_folder_changes_nothing_that_was_opened(home, monkeypatch):
    first, bot = kanbansim.simulate(**FEW, out="run"), load_bot("home/base.toml:noise=1", 2)
    rows, heir = first.games.collect(), load_bot({"extends": "home/base.toml"}, 2)
    monkeypatch.chdir(home)
    kanbansim.simulate(**FEW, seed=1, out="run")
    assert first.games.collect().equals(rows)
    assert bot.at(3).parameters.weights["car"] == heir.at(3).parameters.weights["car"] == [7, 7]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege there")
def test_a_run_opened_through_a_link_stays_the_same_run(cli):
    runs = [kanbansim.simulate(**FEW, seed=seed, out=f"run-{seed}") for seed in (0, 1)]
    Path("latest").symlink_to("run-0")
    opened = kanbansim.load("latest")
    Path("latest").unlink()
    Path("latest").symlink_to("run-1")
    assert opened.games.collect().equals(runs[0].games.collect())


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege there")
def test_a_folder_of_runs_that_links_to_nowhere_is_refused(cli):
    Path("runs").symlink_to("unplugged-disk")
    with pytest.raises(kanbansim.BadInput, match="runs: is a link that leads nowhere"):
        kanbansim.simulate(**FEW)


def test_a_run_never_shows_the_rows_of_another_that_took_its_folder(cli):
    first = kanbansim.simulate(**FEW, out="run")
    shutil.rmtree("run")
    kanbansim.simulate(**FEW, seed=1, out="run")
    for use in (lambda: first.games, lambda: first.table("seats"), lambda: first.game(0)):
        with pytest.raises(kanbansim.BadInput, match="since the run was opened"):
            use()


@pytest.mark.parametrize("name", ["~draft", "a[1] b", "seed=1", "50%25", "é#"])
def test_an_odd_name_is_only_a_name(cli, name):
    assert len(kanbansim.simulate(**FEW, out=name).games.collect()) == 4
    assert Path(name, "run.json").exists()


@pytest.mark.parametrize("out", ["", " ", "a\0b", "x" * 300, "s3://bucket/run", 5, b"run"])
def test_what_cannot_be_a_path_is_refused(cli, out):
    with pytest.raises(kanbansim.BadInput):
        kanbansim.simulate(**FEW, out=out)
    assert not list(Path().iterdir())
