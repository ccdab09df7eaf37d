import json
import tomllib

import jsonschema
import pytest

import kanbansim
from kanbansim.rules.confidence import confidence_of, confidences
from kanbansim.rules.forms import Achievement
from kanbansim.rules.hints import leaves
from kanbansim.rules.loading import built_in_variants, load_rules, plain
from kanbansim.rules.phrases import achievement_phrase
from kanbansim.rules.prices import printed_range
from kanbansim.rules.sizes import MAX_FILE_BYTES
from tests.conftest import ROOT

EXAMPLES = [
    path
    for path in sorted([*(ROOT / "data").rglob("*.toml"), *built_in_variants().values()])
    if path.parent.name != "suites" and path.name != "cautious.toml"
]
CLEAN = """name = "Règles"
[models.sports]
value = 7
[final_goals.12]
achievements = [{ count = "certifications", department = ["rnd", "administration"], at_least = 2, pp = 6 }]
"""
UNTIDY = """Name = "Règles"
[Models."Sports Car"]
VALUE = 7.0
["Final Goals".12]
achievements = [{ count = "Certifications", department = ["R&D", "Admin"], at-least = 2, PP = 6 }]
"""


def saved(folder, content, name="variant.toml"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("è", "e\u0300").encode(),
        UNTIDY.encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert load_rules(saved(tmp_path, content, "règles maison.toml")) == load_rules(saved(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[models.trukc]\nvalue = 5", ["models", "'trukc'", "did you mean 'truck'"]),
        ("[setup]\nseat_bonsu = [1]", ["did you mean 'seat_bonus'"]),
        ("[models.truck]\nvalue = 500", ["models.truck.value", "100", "500"]),
        ("[models.truck]\nvalue = 2.5", ["models.truck.value", "integer"]),
        ("[models.truck]\nvalue = true", ["models.truck.value", "integer"]),
        ("[models.truck\nvalue = 5", ["not valid TOML", "line 1"]),
        ("name = “x”", ["curly quotes"]),
        (
            '[models.sports]\nvalue = 1\n[models."Sports Car"]\nvalue = 2',
            ["'sports' and 'Sports Car' are the same key"],
        ),
        ("[awards.new]\ntiles = 3", ["awards.new.gain", "missing"]),
        ("[awards.pp]\ntiles = 60", ["awards", "75 tiles", "at most 60"]),
        (
            '[performance_goals.1]\ncount = "books"\nmodel = "city"',
            ["performance_goals.1", "cannot be limited by model"],
        ),
        ('[conveyor.plates.city_2]\nstraight = "suv_1"', ["conveyor.plates", "loop"]),
        ("[deal]\nfinal_goal = 99", ["deal.final_goal", "'99'"]),
        ("name = 'é'".encode("cp1252"), ["line 1", "UTF-8"]),
        ("#" * (MAX_FILE_BYTES + 1), ["limit of 256 KB"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_bad_file_is_named_with_its_key_and_the_cause(tmp_path, content, words):
    with pytest.raises(kanbansim.BadInput) as error:
        load_rules(saved(tmp_path, content))
    assert all(word in str(error.value) for word in ["variant.toml", *words]), error.value


def test_variants_stack_in_order_and_settings_come_last():
    rules = load_rules([{"setup": {"pp": 1, "books": 2}}, "nice-sandra"], ["setup.books=3"])
    assert (rules.setup.pp, rules.setup.books, rules.sandra.nice) == (0, 3, True)


def test_a_list_or_a_gain_is_replaced_whole_but_a_setting_reaches_inside():
    assert load_rules({"awards": {"book": {"gain": {"pp": 1}}}}).awards["book"].gain.books == 0
    assert load_rules(None, "awards.book.gain.pp=1").awards["book"].gain.books == 1
    achievements = load_rules(None, "final_goals.7.achievements.1.pp=6").final_goals["7"].achievements
    assert [each.pp for each in achievements] == [6, 7, 6]


def test_a_new_count_drops_the_old_filters():
    assert load_rules(None, "performance_goals.3.count=different_models").performance_goals["3"].model is None


@pytest.mark.parametrize("diff", [False, True])
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_what_show_prints_loads_back(tmp_path, path, diff):
    settings = ["performance_goals.4.count=cars", "conveyor.plates.suv_1.turning=none", "awards.book.gain={pp=1}"]
    text = kanbansim.rules.show(path, settings, diff=diff)
    assert load_rules(saved(tmp_path, text)) == load_rules(path, settings)


def test_the_difference_holds_only_what_changed():
    assert tomllib.loads(kanbansim.rules.show("nice-sandra", diff=True)) == {
        "name": "Nice Sandra",
        "setup": {"pp": 0},
        "sandra": {"nice": True},
    }


def test_every_printed_value_has_a_confidence_that_show_prints():
    assert [key for key, _ in leaves(plain(load_rules())) if not confidence_of(key)] == ["name"]
    assert "tiles = 5  # disputed" in kanbansim.rules.show()


def test_data_has_the_other_reading_of_each_multiplayer_doubt():
    shipped = load_rules(sorted((ROOT / "data/readings").glob("*.toml")))
    others = [setting for entry in confidences() if not entry.is_solo for setting in entry.other]
    assert shipped.model_dump(exclude={"name"}) == load_rules(None, others).model_dump(exclude={"name"})


def test_the_json_schema_accepts_the_examples_and_refuses_a_misspelling():
    validator = jsonschema.Draft202012Validator(json.loads(json.dumps(kanbansim.rules.schema())))
    for text in [kanbansim.rules.show(), *(path.read_text(encoding="utf-8") for path in EXAMPLES)]:
        validator.validate(tomllib.loads(text))
    assert not validator.is_valid({"models": {"truck": {"valeu": 5}}})
    assert not validator.is_valid({"models": {"trukc": {"value": 5}}})


def test_printed_ranges_of_prices():
    assert printed_range("final_goals.12.achievements.1.pp") == (6, 8)
    assert printed_range("models.truck.value") == (2, 6)
    assert printed_range("setup.seat_bonus.1") is None


def test_the_command_line_applies_variants_and_settings_in_the_order_typed(cli):
    variant, setting = ("--rules", "nice-sandra"), ("--set", "setup.pp=5")
    shown = [json.loads(cli("rules", "show", "--json", *each).out) for each in (variant + setting, setting + variant)]
    assert [rules["setup"]["pp"] for rules in shown] == [5, 0]


@pytest.mark.parametrize(
    ("asks", "phrase"),
    [
        ({"count": "cars", "model": "sports", "at_least": 1}, "1 Sports car"),
        ({"count": "cars", "model": "sports", "at_least": 2}, "2 Sports cars"),
        ({"count": "stored_parts", "part": "body", "at_most": 1}, "at most 1 stored Body part"),
        ({"count": "books", "at_least": 1, "at_most": 3}, "1 to 3 Books"),
        ({"count": "expert_departments", "department": ["rnd", "design"], "at_least": 2}, "Expert in R&D and Design"),
        (
            {"count": "certifications", "department": ["rnd", "design"], "at_least": 1},
            "1 certification in R&D or Design",
        ),
    ],
)
def test_an_achievement_reads_as_english(asks, phrase):
    assert achievement_phrase(Achievement(pp=6, **asks)) == phrase


@pytest.mark.parametrize("setting", ["intern.needs=[]", "factory_manager.tested_pp=0"])
def test_a_condition_taken_off_a_rank_stays_off_when_stored(setting):
    rule_set = load_rules(None, f"solo.ranks.{setting}")
    assert load_rules(rule_set) == rule_set
