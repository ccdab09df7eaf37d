"""Reading, showing and storing values by player count, and the newer forms of achievements and gains."""

import json
import tomllib

import jsonschema
import numpy as np
import pytest

import kanbansim
from kanbansim.errors import unknown
from kanbansim.rules.forms import Achievement, Gain
from kanbansim.rules.loading import load_rules, plain
from kanbansim.rules.phrases import achievement_phrase, gain_phrase
from tests.conftest import ROOT

NEW_FORMS = ROOT / "data/examples/new-forms.toml"


def by_count(settings, read):
    rule_set = load_rules(None, settings)
    return [read(rule_set.at(players)) for players in (1, 2, 3, 4)]


def test_a_count_that_is_left_out_keeps_the_value_that_the_key_had():
    assert by_count("models.truck.value={2=5}", lambda rules: rules.models["truck"].value) == [4, 5, 4, 4]
    assert by_count(["test_track.lap.4=6", "test_track.lap.1=2"], lambda rules: rules.test_track.lap) == [2, 3, 4, 6]
    assert by_count("awards.pp.gain.books.3=1", lambda rules: rules.awards["pp"].gain.books) == [0, 0, 1, 0]
    assert by_count("sandra.skips_full.2=false", lambda rules: rules.sandra.skips_full) == [True, False, True, True]


def test_a_plain_value_replaces_a_table_for_every_count():
    assert by_count("test_track.lap=7", lambda rules: rules.test_track.lap) == [7] * 4


@pytest.mark.parametrize(
    ("settings", "with_3", "with_4"),
    [
        (["setup.seat_bonus.3=2"], [0, 0, 2, 0], [0, 0, 2, 0]),
        (["setup.seat_bonus.3=[0,1,2]"], [0, 1, 2], [0, 0, 0, 0]),
        (["setup.seat_bonus.3=[0,1,2]", "setup.seat_bonus.4.2=5"], [0, 1, 2], [0, 5, 0, 0]),
        (["setup.seat_bonus=[0, {3=1, 4=2}]"], [0, 1], [0, 2]),
        (["setup.seat_bonus=[2]", "setup.seat_bonus.1.books=1"], [Gain(pp=2, books=1)], [Gain(pp=2, books=1)]),
    ],
)
def test_a_number_after_a_list_is_an_item_unless_it_must_be_a_player_count(settings, with_3, with_4):
    rule_set = load_rules(None, settings)
    assert [rule_set.at(players).setup.seat_bonus for players in (3, 4)] == [with_3, with_4]


def test_a_new_tile_cannot_be_played_at_a_count_that_it_has_no_value_for(cli):
    assert "valid for a player count of 2 or 3 or 4." in cli("rules", "check", NEW_FORMS).out
    refused = cli("simulate", "--players", 1, "--rules", NEW_FORMS)
    assert refused.status == 2
    assert "final_goals.promo.achievements.1.at_least: has no value for 1 player" in refused.err


def test_levelling_the_seats_keeps_their_other_gains():
    setup = load_rules(None, "setup.seat_bonus=[1, {pp=2, books=1}, {shifts=1}]").setup
    assert setup.seat_pp == [1, 2, 0, 0]
    assert setup.seat_bonus_with([0, 0, 3, 4]) == [0, {"books": 1}, {"pp": 3, "shifts": 1}, 4]


def goal(achievement):
    return f"final_goals.12.achievements=[{{{achievement}}}]"


BOTH = "all_of=[{count='cars', at_least=1}, {count='books', at_most=1}]"


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("setup.pp={5=1}", "setup.pp: has no '5' inside it, and can only go by player count"),
        (["setup.seat_bonus.4=[0, 2]", "setup.seat_bonus.1=8"], "item 1 with 4 players is setup.seat_bonus.4.1"),
        ("setup.pp={2=101}", "setup.pp.2: should be less than or equal to 100"),
        ("setup.pp={2={3=1}}", "setup.pp.2: is for one player count"),
        ("player.desk.certified={2=3}", "more than player.desk.certified (3), with 2 players"),
        ("setup.seat_bonus=[0, {book=1}]", "setup.seat_bonus.2: unknown key 'book'; did you mean 'books'"),
        ("setup.seat_bonus=[{parts=-1}]", "setup.seat_bonus.1.parts: should be greater than or equal to 0"),
        ("awards.pp.gain={pp={2=1}, books={3=1}}", "no other player count has all its values"),
        ("awards.pp.gain={one_of=[{pp=1}]}", "one_of: list should have at least 2 items"),
        ("awards.pp.gain={one_of=[{pp=1}, {pp=1}]}", "the same gain twice"),
        ("awards.pp.gain={one_of=[{pp=1}, {one_of=[]}]}", "one_of.2: unknown key 'one_of'"),
        ("sandra.skips=Admin", "where she ends the week"),
        (goal("count='cars', pp=1"), "needs at_least or at_most"),
        (goal("count='cars', pp=1, pp_each=1"), "either pp or pp_each"),
        (goal("count='cars', at_least=1, pp=1, up_to=2"), "up_to needs pp_each"),
        (goal("count='cars', most=true, at_most=0, pp=1"), "at_most is 0"),
        (goal("at_least=1, pp=1"), "needs count, all_of or any_of"),
        (goal(f"{BOTH}, pp_each=1"), "pp_each cannot stand beside all_of"),
        (goal("all_of=[{count='cars'}, {count='books'}], pp=1"), "all_of.1: a condition needs at_least or at_most"),
    ],
)
def test_a_bad_form_is_refused_with_its_key_and_the_cause(setting, words):
    with pytest.raises(kanbansim.BadInput) as error:
        load_rules(None, setting)
    assert words in str(error.value)


def test_a_setting_turns_an_achievement_into_another_form():
    key = "final_goals.2.achievements"
    rule_set = load_rules(None, [f"{key}.1.pp_each=2", f"{key}.2={{{BOTH}}}"])
    assert plain(rule_set)["final_goals"]["2"]["achievements"][:2] == [
        {"count": "cars", "at_least": 5, "pp_each": 2},
        {"all_of": [{"count": "cars", "at_least": 1}, {"count": "books", "at_most": 1}], "pp": 6},
    ]


def test_an_option_at_its_default_is_shown_but_not_stored():
    assert plain(load_rules(None, ["sandra.direction=down", "test_track.claim_gain={pp=0}"])) | {"name": ""} == plain(
        load_rules()
    ) | {"name": ""}
    assert "direction" not in plain(load_rules())["sandra"]
    assert tomllib.loads(kanbansim.rules.show())["sandra"]["direction"] == "down"


def test_the_difference_holds_only_the_player_counts_that_changed():
    assert kanbansim.rules.check(None, "setup.pp.2=9")["changes"] == {"setup": {"pp": {"2": 9}}}


def test_the_schema_takes_values_by_player_count_and_no_other_table():
    validator = jsonschema.Draft202012Validator(json.loads(json.dumps(kanbansim.rules.schema())))
    assert validator.is_valid({"setup": {"pp": {"2": 5}, "seat_bonus": [{"3": 1}, {"parts": {"2": 1}}]}})
    assert not any(validator.is_valid({"setup": {"pp": table}}) for table in ({"5": 5}, {"2": 101}))


def test_the_vocabulary_lists_real_keys_and_what_is_out_of_reach(cli):
    words = kanbansim.rules.vocabulary()
    assert {each["gain"] for each in words["gains"]} == set(Gain.model_fields)
    shown = tomllib.loads(kanbansim.rules.show())
    assert {each["key"].replace("MODEL", "city") for each in words["options"]} <= set(all_keys(shown))
    text = " ".join(cli("rules", "vocabulary").out.split())
    assert all(word in text for word in ("pp_each", "fifth player", "drafting", "bidding", "two Final Goals"))


@pytest.mark.parametrize(
    ("form", "phrase"),
    [
        ({"count": "upgraded_designs", "pp_each": 1, "up_to": 6}, "each Upgraded Design, up to 6"),
        ({"count": "speeches", "pp_each": 1, "at_least": 3}, "each speech, with at least 3"),
        ({"count": "books", "most": True, "pp": 1}, "the most Books"),
        ({"count": "penalties", "at_most": 1, "pp": 1}, "at most 1 penalty from Sandra"),
        ({"count": "cars_rolled_out", "model": "suv", "at_least": 1, "pp": 1}, "1 SUV car rolled out"),
        (tomllib.loads(f"{BOTH}\npp=1"), "1 car and at most 1 Book"),
    ],
)
def test_an_achievement_reads_as_english(form, phrase):
    assert achievement_phrase(Achievement(**form)) == phrase


@pytest.mark.parametrize(
    ("gain", "phrase"),
    [
        ({"pp": -2, "parts": 2}, "-2 PP and 2 parts"),
        ({"vouchers": -1}, "a cost of 1 Voucher"),
        ({"one_of": [{"pp": 9}, {"books": 1}]}, "either 9 PP or 1 Book"),
        ({"one_of": [{}, {"designs": 1, "shifts": -1}]}, "either nothing, or 1 design for 1 Banked Shift"),
    ],
)
def test_a_gain_reads_as_english(gain, phrase):
    assert gain_phrase(Gain(**gain)) == phrase


def test_a_suggestion_is_made_only_when_it_is_close():
    for key in ("setup.draft", "setup.bidding", "sandra.mood", "player.hand"):
        with pytest.raises(kanbansim.BadInput, match="one of") as error:
            load_rules(None, f"{key}=1")
        assert "did you mean" not in str(error.value)
    assert "did you mean 'seat_bonus'" in unknown("key", "bonus", ["books", "seat_bonus"])


def test_numpy_numbers_and_arrays_do_for_numbers_and_lists():
    values = {
        "setup.pp": np.int8(5),
        "setup.books": np.float32(2),
        "sandra.nice": np.True_,
        "setup.seat_bonus.3": np.arange(3),
        "kanban_cards.1.rows": np.array([["motor", "body"]] * 3),
        "deal.final_goal": np.int64(7),
    }
    plainly = {key: value.tolist() for key, value in values.items()}
    assert load_rules(None, values) == load_rules(None, plainly)
    variant = {"test_track": {"lap": {np.int64(4): np.int64(6)}, "claim_shifts": [np.int32(1)]}}
    assert load_rules(variant) == load_rules({"test_track": {"lap": {"4": 6}, "claim_shifts": [1]}})
    assert load_rules(np.array(["planner"]), np.array(["setup.pp=1", "setup.books=1"])).setup.books == 1


@pytest.mark.parametrize("arguments", [{"rules": 5}, {"set": 5}, {"set": [5]}, {"set": {5: 5}}, {"rules": "x" * 5000}])
def test_an_argument_of_the_wrong_kind_is_bad_input(arguments):
    with pytest.raises(kanbansim.BadInput):
        kanbansim.rules.check(**arguments)


def all_keys(table):
    for key, value in table.items():
        yield key
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in all_keys(value))
