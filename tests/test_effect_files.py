"""Effects as designers write them: what is refused, what is shown, and what can be varied."""

import json
import tomllib

import jsonschema
import pytest

import kanbansim
from kanbansim.errors import BadInput
from kanbansim.rules.limits import MAX_EFFECTS
from kanbansim.rules.loading import load_rules
from kanbansim.rules.phrases import effect_phrase
from kanbansim.rules.terms import EVENT_NAMES, EVENTS
from tests.conftest import ROOT

EXAMPLES = [ROOT / f"data/examples/{name}.toml" for name in ("effects", "powers")]
PLAIN = {"when": "claim", "gain": {"pp": 1}}


def with_effect(effect, **others):
    return load_rules({"effects": {"mine": PLAIN | effect}, **others})


@pytest.mark.parametrize(
    ("effect", "others", "words"),
    [
        ({"when": "claims"}, {}, "effects.mine.when: unknown name 'claims'"),
        ({"part": "motor"}, {}, "effects.mine: the event 'claim' cannot be limited by part; it takes model"),
        ({"garage": 1}, {}, "effects.mine: unknown key 'garage'"),
        ({"power": True}, {}, "effects.mine.power: nobody is dealt this power"),
        ({}, {"deal": {"powers": ["mine"]}}, "deal.powers: the effect 'mine' is no power"),
        ({"power": True}, {"deal": {"powers": ["mine", "nine"]}}, "deal.powers: unknown power 'nine'"),
        ({"power": True}, {"deal": {"powers": ["mine", "random"]}}, "deal.powers: is either"),
        ({}, {"deal": {"powers": "random"}}, "deal.powers: has nothing to deal"),
        ({"gain": {"power": "luck"}}, {}, "effects.mine.gain.power: names the power 'luck'"),
        ({"part_of": "luck"}, {}, "effects.mine.part_of: names the power 'luck'"),
        ({"when": "day_end", "who": "rivals"}, {}, "nobody acts at day_end"),
        ({"who": "last"}, {}, "effects.mine.who: unknown name 'last'"),
        ({"who": {"most": "pp", "fewest": "cars"}}, {}, "effects.mine.who: needs either most or fewest"),
        ({"who": {"most": "points"}}, {}, "effects.mine.who.most: unknown name 'points'"),
        ({"if": {"count": "cars"}}, {}, "effects.mine.if: a condition needs at_least or at_most"),
        ({"if": {"count": "cars", "at_least": 1, "pp": 3}}, {}, "effects.mine.if: unknown key 'pp'"),
        ({"for_each": {"count": "books", "model": "suv"}}, {}, "effects.mine.for_each: the count 'books' cannot"),
        ({"for_each": {"count": "cars", "garage": 7}}, {}, "effects.mine.for_each.garage: names a garage past"),
        ({"from_day": 5, "to_day": 4}, {}, "effects.mine: from_day comes after to_day"),
        ({"most_times": 0}, {}, "effects.mine.most_times: should be greater than or equal to 1"),
        ({"when": "penalty"}, {"sandra": {"nice": True}}, "effects.mine.when: is penalty, and Nice Sandra gives none"),
    ],
)
def test_a_bad_effect_gets_one_line_that_names_the_key(effect, others, words):
    with pytest.raises(BadInput) as error:
        with_effect(effect, **others)
    assert words in str(error.value) and "\n" not in str(error.value)


def test_the_number_of_effects_has_a_limit():
    effects = {f"rule_{number}": PLAIN for number in range(MAX_EFFECTS + 1)}
    with pytest.raises(BadInput, match=f"has {MAX_EFFECTS + 1} effects, and the engine holds at most {MAX_EFFECTS}"):
        load_rules({"effects": effects})
    assert load_rules({"effects": effects}, "effects.rule_0.removed=true").at(2)


def test_names_are_read_as_people_type_them():
    typed = {"When": "Week End", "Who": {"Fewest": "PP"}, "power": True, "gain": {"Books": 1}}
    clean = {"when": "week_end", "who": {"fewest": "pp"}, "power": True, "gain": {"books": 1}}
    assert load_rules({"Effects": {"Catch-up": typed}, "deal": {"powers": "Catch up"}}) == load_rules(
        {"effects": {"catch_up": clean}, "deal": {"powers": ["catch_up"]}}
    )


def test_a_setting_reaches_inside_an_effect_and_can_change_its_form():
    changes = ["who.fewest.count=cars", "who.fewest.model=suv", "gain.shifts.2=3", "for_each.count=books"]
    effect = load_rules(EXAMPLES[0], [f"effects.catch_up.{change}" for change in changes]).at(2).effects["catch_up"]
    assert effect_phrase(effect) == (
        "At the end of a week, whoever has the fewest SUV cars gains 3 Banked Shifts for each Book."
    )
    moved = load_rules(EXAMPLES[0], ["effects.first_truck.when=order", "effects.first_truck.who.most=pp"])
    assert effect_phrase(moved.effects["first_truck"]) == (
        "When a player issues a Kanban order, whoever has the most PP gains 4 PP. This happens at most once in a game."
    )


@pytest.mark.parametrize("diff", [False, True])
def test_what_is_shown_loads_back_in_the_order_written_and_fits_the_schema(diff):
    shown, rule_set = tomllib.loads(kanbansim.rules.show(EXAMPLES, diff=diff)), load_rules(EXAMPLES)
    assert load_rules(shown) == rule_set and list(shown["effects"]) == list(rule_set.effects)
    validator = jsonschema.Draft202012Validator(json.loads(json.dumps(kanbansim.rules.schema())))
    for data in (shown, *(tomllib.loads(path.read_text(encoding="utf-8")) for path in EXAMPLES)):
        validator.validate(data)
    assert not validator.is_valid({"effects": {"mine": {"when": "claims"}}})


def test_the_vocabulary_has_every_event_and_every_key_of_an_effect():
    words = kanbansim.rules.vocabulary()
    assert tuple(each["event"] for each in words["events"]) == tuple(EVENTS) == EVENT_NAMES
    keys = {key for each in words["effects"] for key in each["keys"].split(", ")}
    assert keys | {"removed", "model", "part", "department"} == set(with_effect({}).effects["mine"].model_dump())


def test_a_run_is_not_resumed_with_its_effects_in_another_order(tmp_path):
    effects = {"one": PLAIN, "other": PLAIN | {"gain": {"pp": 2}}}
    kanbansim.simulate(2, bots="random", rules={"effects": effects}, out=tmp_path / "run")
    with pytest.raises(BadInput, match="the order of effects"):
        turned = {"effects": dict(reversed(effects.items()))}
        kanbansim.simulate(4, bots="random", rules=turned, out=tmp_path / "run", resume=True)
