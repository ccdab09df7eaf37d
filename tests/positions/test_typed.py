"""A real table, as a person types it in."""

import json
import re

import pytest

from kanbansim import BadInput, Game
from tests.conftest import ROOT
from tests.positions.conftest import TABLE, table

MORNING = {"phase": "selection", "seat": None, "day": 8}


def test_the_example_needs_no_guess():
    game = Game.from_state(TABLE)
    state, (first, second) = game.state, game.state["players"]
    assert game.assumed == ()
    assert state["supply"] == {
        "parts": {"motor": 8, "autopilot": 3, "battery": 9, "drivetrain": 7, "body": 8, "electronics": 5},
        "cars": {"city": 6, "suv": 3, "truck": 6, "sports": 6, "concept": 6},
        "books": 14,
        "vouchers": 9,
        "generic_speech": 13,
    }
    assert state["order"] == [1, "sandra", 2]
    assert [tile["tokens"] for tile in state["factory_goals"]] == [1, 1, 0, 1, 0, 1]
    assert [len(each["stack"]) for each in state["awards"].values()] == [1, 1, 1, 2, 2]
    assert [len(stack) for stack in (*state["design"]["first_office"], state["design"]["central"])] == [2, 2, 10]
    assert state["rnd"]["part_values"]["drivetrain"] == 2
    assert first["arrivals"]["design"] > second["arrivals"]["design"]
    assert len(second["performance_goals"]) == 3 and second["garages"][4]["car"] == "city"
    assert "claim car 1 on the test track with the SUV Drivetrain design" in map(str, game.legal_actions())


def test_other_spellings_give_the_same_position():
    spelled = {
        "phase": "Turn",
        "final_goal": 6.0,
        "sandra": "assembly_top",
        "players.1.pp": "22",
        "players.1.books": 2.0,
        "players.1.workstation": " r&d, TOP ",
        "players.1.desk.1": {"Model": "SUV", "part": "drive train"},
        "players.1.desk.4": "Sports car Drivetrain design",
        "players.1.garages.3": {"tile": {"shifts": 2}, "car": None},
        "players.2.workstation": "Admin bottom",
        "players.2.desk.3": "SUV (no part)",
        "players.2.garages.3": {"tile": "2 Banked Shifts"},
        "meeting.table.1": {"goal": "1", "speakers": []},
    }
    assert Game.from_state(table(spelled)).state == Game.from_state(table()).state


@pytest.mark.parametrize(
    ("left_out", "guess"),
    [
        ("day", "day: taken to be 8"),
        ("players.1.arrivals", "share step 3 of Design, and seat 2 is taken to be on top"),
        ("players.2.certification", "seat 2 is taken to be on space 1"),
        ("players.1.performance_goals", "the hand of the seat to act is dealt at random"),
        ("players.1.garages", "the tiles that are left out are dealt at random"),
        ("rnd.upgrades.City", "city.spaces: taken to be 4"),
        ("assembly.conveyor.City plate 1", "taken to hold one City car"),
        ("design.central", "top design is left out"),
        ("design.first_office", "each is taken to hold 2 designs"),
        ("meeting.discards", "can be drawn again"),
    ],
)
def test_a_guess_is_never_silent(left_out, guess):
    assert guess in Game.from_state(table({left_out: None})).assumed[0]


def test_in_the_morning_the_figure_at_the_top_moves_first():
    assert Game.from_state(table(MORNING)).seat == 1
    after_sandra = Game.from_state(table(MORNING | {"players.1.workstation": "Design top"}))
    assert (after_sandra.seat, after_sandra.state["sandra"]) == (1, "logistics_top")
    assert "has gone on to its next decision" in after_sandra.assumed[0]
    moved = MORNING | {"seat": 2, "players.1.workstation": "Administration top", "sandra": "Logistics top"}
    last = Game.from_state(table(moved))
    assert last.apply(last.legal_actions()[0]).state["phase"] == "turn"


def test_a_meeting_is_typed_with_its_speakers():
    meeting = {
        "phase": "meeting",
        "seat": 2,
        "players.1.played_goal": True,
        "players.1.performance_goals": [18, 25],
        "players.1.speech.slotted": 3,
        "meeting.table": [1, 8, 29, 20, {"goal": 16, "speakers": [1]}],
    }
    game = Game.from_state(table(meeting))
    assert game.state["players"][0]["speech"]["aside"] == 1
    assert "speak on goal 16 (stored Battery or Electronics parts)" in map(str, game.legal_actions())
    with pytest.raises(BadInput, match="should have 5 Performance Goals"):
        Game.from_state(table(meeting | {"meeting.table": [1, 8, 29, 20]}))


@pytest.mark.parametrize("day", [3, 9])
def test_the_solo_example_in_the_docs_needs_only_the_cards_in_view(day):
    (sample,) = re.findall(
        r'```json\n("solo".*?)```', (ROOT / "docs/playing.md").read_text(encoding="utf-8"), re.DOTALL
    )
    data = table({"day": day, "players.1.performance_goals": [16, 18, 25, 2]}) | json.loads(f"{{{sample}}}")
    game = Game.from_state(data | {"players": data["players"][:1], "factory_goals": data["factory_goals"][::2]})
    solo = game.state["solo"]
    assert game.assumed == () and len(solo["pile"]) == 3 and len(solo["plans_taken"]) == 2
    assert day > 4 or solo["plan_deck"][3:] == ["reshuffle"]
    assert game.play_out().over


def test_a_double_upgrade_is_told_from_the_parts_value():
    state = Game.from_state(table({"players.1.double_upgraded": True, "rnd.part_values": {"body": 3}})).state
    assert state["rnd"]["double_upgraded_parts"] == ["body"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"logistics.warehouses.Motor": 10}, "the position has 11 Motors, and the game has 10"),
        ({"supply.parts.battery": 3}, "has 4 Batteries, and the game has 10; correct supply.parts.battery"),
        ({"players.2.books": 15}, "has 17 Books, and the game has 16"),
        ({"players.2.speech.generic": 14}, "has 24 Generic Speech tokens, and the game has 23"),
        ({"players.1.garages": ["SUV"] * 5}, "has 9 SUV cars, and the game has 8"),
        ({"players.2.desk.1": "City Body"}, "players.2.desk.1: the design 'City Body' is also at players.1.upgraded.1"),
        ({"players.1.performance_goals.1": 8}, "is also at meeting.table.2"),
        ({"players.1.performance_goals": [16]}, "should have 3 cards now"),
        ({"players.1.desk.1": "SUV Moter"}, "players.1.desk.1: unknown part 'moter'; did you mean 'motor'?"),
        ({"players.1.vouchres": 1}, "players.1: unknown key 'vouchres'; did you mean 'vouchers'?"),
        ({"players.1.Books": 1}, "has the key 'books' twice"),
        ({"players.1.pp": None}, "players.1.pp: is missing"),
        ({"players.1.books": -1}, "players.1.books: should be a whole number from 0"),
        ({"players.1.banked_shifts": 11}, "from 0 to 10, not 11"),
        ({"players.1.parts": ["Body"] * 7}, "has 7 parts, and the storage holds 6"),
        ({"players.2.training.Design": 2, "players.2.certification": None}, "has 5 designs, and the desk holds 4"),
        ({"players.2.training.Assembly": 2}, "players.2.garages.5: is locked"),
        ({"players.1.speech.slotted": 5}, "is 5, and seat 1 has 4 slots"),
        ({"players.1.upgraded.1": "Sports"}, "holds a design with no part"),
        ({"players.2.workstation": "R&D top"}, "seat 1 is on R&D, top too"),
        ({"players.2.workstation": None, "day": None}, "players.2.workstation: is missing"),
        ({"players.2.certification.space": 3}, "seat 1 is on space 3 of section 4 too"),
        ({"players.2.arrivals.design": 1}, "need different numbers"),
        ({"sandra": "Administration top"}, "she takes her desk"),
        ({"rnd.part_values.body": 5}, "is 5, but with 1 Upgraded Design it is worth 2"),
        ({"rnd.upgrades.City.spaces": [1, 2]}, "lists 2, and with 1 City Upgraded Design there must be 1"),
        ({"rnd.test_track": ["City"] * 5}, "has 5 cars, and there is room for 4"),
        ({"seat": 2, "rnd.test_track": [None, "SUV"]}, "has a gap"),
        ({"assembly.spaces.SUV": ["Body", "Body"]}, "'Body' is listed twice"),
        ({"factory_goals.3.tokens": 1}, "seat 1 has 2 Upgraded Designs, and would have taken one"),
        ({"factory_goals.1.number": 3}, "lists 3 and 3, and the group cars has the tiles 2, 3, 4 and 5"),
        ({"weeks": 7}, "7 weeks cannot have ended by day 7"),
        (MORNING | {"weeks": 3, "meetings": 2}, "the game has ended"),
        (MORNING | {"seat": 1}, "order: is missing"),
        ({"phase": "over", "seat": None}, "the game is not over"),
        ({"phase": "sandra_works"}, "nobody chooses in it"),
        ({"phase": "fork", "turn": {"model": "city", "car": "suv", "car_at": "suv_1"}}, "needs a turn in Assembly"),
        ({"owed": {"training": 1}}, "no gain needs a choice"),
        ({"players": [{}] * 5}, "has 5 players, and there is room for 4"),
        ({"final_goal": "2 SUV cars"}, "`kanbansim rules show` lists each one with its number"),
        ({"final_goal": "\x1b[31m"}, "unknown Final Goal '\\x1b[31m'"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_an_impossible_position_is_refused_with_the_reason(changes, reason):
    with pytest.raises(BadInput, match=re.escape(reason)):
        Game.from_state(table(changes))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "table.json").write_text(json.dumps(table(), indent=1), encoding=encoding, newline="\r\n")
    assert Game.from_state(tmp_path / "table.json").state == Game.from_state(table()).state


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{"day": 1,\n}', "line 2 column 1 (char 11); it has a comma before a closing bracket"),
        ("{“day”: 1}".encode(), "it has curly quotes"),
        (b'{"day": 1, "day": 2}', "the key 'day' stands twice"),
        (b"{}\n{}\n", "give one line"),
        (b'{"sandra": "d\xe9sk"}', "save the file as UTF-8"),
        (b"[" * 100_000, "nested deeper"),
        (b" " * 300_000, "larger than the limit"),
        (b"[]", "should be an object"),
        (b"{}", "players: is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, reason):
    (tmp_path / "table.json").write_bytes(content)
    with pytest.raises(BadInput, match=rf"table\.json: .*{re.escape(reason)}"):
        Game.from_state(str(tmp_path / "table.json"))


@pytest.mark.parametrize(
    ("changes", "key", "value", "said"),
    [
        ({"weeks": None}, "weeks", 1, "weeks: taken to be 1, from the day and Sandra's place"),
        ({"weeks": None, "day": 3, "meetings": 0, "meeting.discards": None}, "weeks", 0, None),
        ({"weeks": None, "day": 11, "sandra": "desk"}, "weeks", 1, "weeks: taken to be 1"),
        (MORNING | {"weeks": None, "day": 12, "sandra": "desk"}, "weeks", 2, "weeks: taken to be 2"),
        ({"meetings": None}, "meetings", 1, "meetings: taken to be 1, from the 6 goals discarded"),
        ({"meetings": None, "meeting.discards": None}, "meetings", 1, "meetings: taken to be 1, from the cars"),
        ({"sandra": "R&D top", "players.1.workstation": "R&D bottom"}, "meeting_due", True, None),
    ],
)
def test_the_calendar_is_worked_out_where_it_is_left_out(changes, key, value, said):
    game = Game.from_state(table(changes))
    assert game.state[key] == value
    assert game.assumed[0].startswith(said) if said else game.assumed == ()


def test_weeks_that_are_left_out_are_those_of_the_real_game_or_are_asked_for(trials, games):
    asked, right = set(), 0
    for game in games:
        for state in game.states[40:-1:45]:
            try:
                weeks = game.load(trials.without(game.view(state, 0), "weeks")).weeks
            except BadInput as refusal:
                assert "give the Week marker" in str(refusal)
                asked.add(game.match.players)
                continue
            assert weeks == state.weeks or (weeks, game.match.players) == (0, 4)
            right += weeks == state.weeks
    assert right > 40 and asked == {4}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"players.1.banked_shifts": None}, "players.1: banked_shifts is left out"),
        ({"players.2.desk": None, "players.2.speech": None}, "players.2: speech and desk are left out"),
        ({"players.1.double_upgraded": None}, "double_upgraded is left out"),
        ({"rnd.pace_car": None, "rnd.test_track": None}, "rnd: pace_car and test_track are left out"),
        ({"logistics": None}, "warehouses is left out"),
        ({"assembly.spaces": None}, "spaces is left out"),
        ({"players.1.workstation": "Logistics top", "turn": {"shifts_spent": 1}}, "waiting, ordered and took_voucher"),
        ({"seat": 2, "players.1.garages.1": "City"}, "the hand of the seat to act"),
        ({"seat": 2, "players.1.garages.1": "City"}, "meeting_due: taken to be false"),
    ],
)
def test_whatever_else_is_left_out_is_named(changes, said):
    assert any(said in guess for guess in Game.from_state(table(changes)).assumed)


def test_what_would_change_the_answer_and_cannot_be_worked_out_is_refused():
    with pytest.raises(BadInput, match="weeks: is missing, and cannot be worked out without the day"):
        Game.from_state(table({"weeks": None, "day": None}))
    with pytest.raises(BadInput, match=r"players\.1\.penalties: is missing.*these rules count them"):
        Game.from_state(table(), ROOT / "data/examples/new-forms.toml")


def test_a_turn_in_assembly_begins_by_emptying_the_full_models():
    full = {"players.1.workstation": "Assembly bottom", "assembly.spaces.SUV": ["Motor", "Body", "Battery"]}
    game = Game.from_state(table(full))
    assert "SUV is full" in game.assumed[0] and "provide Autopilot to SUV" in map(str, game.legal_actions())
    assert game.state["supply"]["parts"]["motor"] == 8
