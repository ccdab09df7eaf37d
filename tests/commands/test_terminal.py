"""What a command does with its output, as a process of its own."""

import pytest

from tests.conftest import finish, start


@pytest.mark.slow
@pytest.mark.parametrize(("bound", "status"), [("at_least", 0), ("at_most", 1)])
def test_a_reader_that_leaves_early_does_not_change_the_status(cli, tmp_path, bound, status):
    suite = tmp_path / "suite.toml"
    suite.write_text(f'games = 60\n[[cases]]\nname = "a"\nchecks = [{{ metric = "days.mean", {bound} = 2.25 }}]')
    process = start("check", suite)
    process.stdout.close()
    assert ("Traceback" in process.stderr.read(), process.wait()) == (False, status)
    process.stderr.close()
    assert ("wanted at most 2.25" in " ".join(cli("check", suite).out.split())) == bool(status)


@pytest.mark.parametrize("command", ["--help", "rules --help", "rules vocabulary", "simulate --games 40"])
def test_piped_output_is_plain_and_fits_80_columns(tmp_path, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    result = finish(*command.split(), cwd=tmp_path)
    assert result.status == 0 and "\x1b" not in result.out + result.err
    assert max(map(len, result.out.splitlines())) <= 80
    assert "--help" not in command or "...\n" not in result.out.partition("Options:")[2]
