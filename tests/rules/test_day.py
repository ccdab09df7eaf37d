"""Selection, the order of work, and the end of the game."""

import pytest

from tests.rules.scenario import DEPARTMENTS, Game, bare


def stations(*departments):
    return {f"go {department} {half}" for department in departments for half in ("top", "bottom")}


def order_of_work(game):
    figures = []
    while game.phase in ("turn", "sandra works"):
        figures.append(game.to_act)
        game.do_any()
    return figures


def play_day(game, avoiding=None, wanting=None):
    """Nobody does any task. Players take the `wanting` department if they can, and keep out of `avoiding`."""
    day = game.day
    while game.day == day and game.phase != "final scoring":
        if game.phase == "selection":
            allowed = game.offers() - stations(avoiding)
            game.do(min(allowed & stations(wanting) or allowed))
        else:
            game.do_any()


@pytest.mark.parametrize("department", DEPARTMENTS)
@pytest.mark.parametrize("half", ["top", "bottom"])
def test_shifts_at_each_workstation(department, half):
    shifts = (1 if department == "administration" else 2) + (half == "bottom")
    game = bare().work(department, half)
    while game.can(f"train {department}") or game.phase == "certification":
        game.do(f"train {department}" if game.phase == "turn" else "space 1")
    assert game.you.training == {department: shifts}


def test_on_day_1_players_choose_in_certification_order_and_sandra_stays_put():
    game = Game().do("space 2", "space 4", "space 1", "space 3").run_to("selection")
    assert game.offers() == stations(*DEPARTMENTS)
    for seat, workstation in [(2, "design top"), (4, "rnd bottom"), (1, "administration top"), (3, "rnd top")]:
        assert game.to_act == seat
        game.do(f"go {workstation}")
    assert (game.phase, game.sandra) == ("turn", "desk")


def test_work_goes_from_top_to_bottom_and_sandra_does_nothing_on_day_1():
    game = bare().do("go design top", "go rnd bottom", "go administration bottom", "go rnd top")
    assert order_of_work(game) == [4, 2, 1, 3]
    assert (game.phase, game.weeks, game.you.pp) == ("end of day", 0, 0)


def test_later_all_figures_move_in_the_order_in_which_they_stood():
    game = bare().morning("design top", "rnd bottom", "administration top", "logistics top", sandra="assembly top")
    for figure, action in [
        (2, "go administration bottom"),
        ("sandra", "proceed"),
        (4, "go rnd top"),
        (1, "go assembly top"),
        (3, "go design top"),
    ]:
        assert game.to_act == figure
        game.do(action)
    assert game.sandra == "logistics bottom"
    assert order_of_work(game) == [4, 1, "sandra", 3, 2]


def test_a_player_must_change_department_and_a_figure_yet_to_move_fills_its_workstation():
    game = bare().morning("rnd top", "assembly top", "design bottom", "design top", sandra="logistics bottom")
    assert game.offers() == {"go assembly bottom", "go logistics top"} | stations("administration")


def test_a_workstation_just_left_is_free_and_one_just_taken_is_not():
    game = bare(3).morning("rnd top", "assembly top", "design top").do("go logistics top")
    assert game.offers() == stations("rnd", "administration") | {"go logistics bottom", "go design bottom"}


def test_with_two_players_sandras_department_is_closed_wherever_she_stands_at_that_moment():
    game = bare(2).morning("rnd top", "administration top", sandra="assembly top")
    assert game.offers() == stations("logistics", "design") | {"go administration bottom"}
    game.do("go design top", "proceed")
    assert game.sandra == "logistics top"
    assert game.offers() == stations("rnd", "assembly") | {"go design bottom"}


def test_with_two_players_her_desk_closes_administration():
    assert bare(2).morning("rnd top", "rnd bottom").offers() == stations("assembly", "logistics", "design")


def test_r18_her_desk_closes_administration_on_day_1_too():
    assert bare(2).offers() == stations("rnd", "assembly", "logistics", "design")
    assert bare(3).offers() == stations(*DEPARTMENTS)


def test_with_two_players_sandra_may_enter_a_players_department():
    game = bare(2).morning("rnd top", "design top", sandra="assembly top").do("go logistics top", "proceed")
    assert game.sandra == "logistics bottom"


@pytest.mark.parametrize(
    ("start", "players", "end"),
    [
        ("rnd top", ["design top", "design bottom", "logistics top", "logistics bottom"], "assembly top"),
        ("rnd top", ["assembly top", "design bottom", "logistics top", "logistics bottom"], "assembly bottom"),
        ("rnd top", ["assembly bottom", "design bottom", "logistics top", "logistics bottom"], "assembly top"),
        ("rnd top", ["assembly top", "assembly bottom", "design top", "design bottom"], "logistics top"),
        ("rnd top", ["assembly top", "assembly bottom", "logistics top", "logistics bottom"], "design top"),
        ("assembly top", ["design top", "design bottom", "logistics top", "logistics bottom"], "desk"),
        ("design top", ["design bottom", "administration top", "administration bottom"], "desk"),
        ("design top", ["design bottom", "administration bottom"], "desk"),
    ],
)
def test_sandra_takes_the_topmost_empty_workstation_of_the_next_department_with_room(start, players, end):
    assert bare(len(players)).morning(*players, sandra=start).do("proceed").sandra == end


def test_from_her_desk_sandra_goes_to_rnd():
    game = bare(2).morning("assembly top", "design top").do("go logistics top", "go assembly top", "proceed")
    assert game.sandra == "rnd top"


def test_figure_with_both_rnd_workstations_taken_on_day_2_sandra_takes_assemblys_top():
    game = bare(2).morning("assembly top", "design top").do("go rnd top", "go rnd bottom", "proceed")
    assert (game.day, game.sandra) == (2, "assembly top")


def test_figure_if_sandra_never_skips_weeks_end_on_days_6_11_and_16():
    game = bare(2)
    ends = []
    for day in range(1, 17):
        weeks = game.weeks
        play_day(game, avoiding=DEPARTMENTS[(day - 2) % 5])
        ends += [day] * (game.weeks - weeks)
    assert ends == [6, 11, 16]


@pytest.mark.parametrize(
    ("weeks", "meetings", "over"),
    [(3, 2, 1), (2, 3, 1), (3, 3, 1), (7, 2, 1), (2, 5, 1), (2, 2, 0), (3, 1, 0), (1, 3, 0), (6, 1, 0), (0, 5, 0)],
)
def test_the_game_ends_with_one_marker_on_3_and_the_other_on_2(weeks, meetings, over):
    game = bare().set(weeks=weeks, meetings=meetings).evening()
    assert (game.phase, game.cut_off) == ("final scoring" if over else "selection", False)


def test_a_meeting_due_on_the_last_day_is_held_before_the_game_ends():
    game = bare().set(weeks=2, meetings=2, meeting_due=True).sandra_works("administration")
    assert game.phase == "meeting"
    assert game.run_to("end of day").do("proceed").phase == "final scoring"


def test_weeks_and_meetings_past_the_third_still_score():
    game = bare().set(weeks=3)
    game.you.set(cars=["city"], upgraded=["city/body"])
    assert game.sandra_works("administration").you.pp_from("weeks") == 2
    game = bare().set(meetings=3).deal_goals([1])
    game.you.set(cars=["city"]).speak_with(1)
    assert game.meet().do("speak 1").you.pp == 2


@pytest.mark.parametrize(("settings", "last_day"), [((), 100), ("end.last_day=7", 7), ("end.last_day=200", 200)])
def test_r17_a_game_is_cut_off_and_scored_at_the_end_of_the_last_day(settings, last_day):
    game = bare(settings=settings).set(day=last_day - 1).evening()
    assert (game.day, game.phase, game.cut_off) == (last_day, "selection", False)
    game.you.cars = ["truck"]
    game.evening().do("proceed")
    assert (game.day, game.phase, game.cut_off, game.you.pp_from("cars")) == (last_day, "over", True, 4)


def test_r17_players_who_keep_sandra_out_of_rnd_never_hold_a_meeting():
    game = bare(2, settings="end.last_day=30")
    while game.phase != "final scoring":
        at_desk = game.sandra == "desk" and game.day > 1
        play_day(game, wanting="rnd" if at_desk else None, avoiding=None if at_desk else "rnd")
    assert (game.day, game.meetings, game.cut_off) == (30, 0, True)


def test_r17_a_game_that_ends_by_itself_on_the_last_day_is_not_cut_off():
    game = bare().set(day=100, weeks=3, meetings=2).evening()
    assert (game.phase, game.cut_off) == ("final scoring", False)


def test_a_decision_runs_on_through_sandra_and_all_that_is_forced():
    game = bare(2).morning("assembly top", "design top").do("go logistics top").decide("go assembly top")
    assert (game.sandra, game.pace_car, game.phase, game.to_act) == ("rnd top", 1, "turn", 2)


def test_nothing_is_legal_when_the_game_is_over():
    assert bare().score().offers() == set()
