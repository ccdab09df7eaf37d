"""Training, certification, Experts, and work from Administration."""

import pytest

from tests.rules.scenario import DEPARTMENTS, bare


@pytest.mark.parametrize("department", DEPARTMENTS)
def test_training_is_only_in_the_department_being_worked_in(department):
    game = bare()
    game.you.books = 1
    assert game.work(department).offers("train") == {f"train {department}", f"train {department} with book"}


def test_r3_a_book_trains_a_step_for_no_shift_at_any_point_in_the_turn():
    game = bare()
    game.you.books = 3
    book = "train design with book"
    game.work("design", "top").do(book, "select top 1", book, "select top 2", book)
    assert (game.you.training, game.you.books) == ({"design": 3}, 0)


def test_books_go_beyond_the_limit_of_4_shifts():
    game = bare()
    game.you.set(books=1, shifts=1)
    game.work("rnd").do(*["train rnd"] * 3, "space 1", "train rnd", "train rnd with book")
    assert game.you.training == {"rnd": 5}


def test_nobody_trains_past_step_5():
    game = bare()
    game.you.set(training={"rnd": 5}, books=1)
    assert not game.work("rnd").offers("train")


def test_only_step_3_certifies():
    game = bare()
    game.you.shifts = 1
    game.work("rnd").do("train rnd", "train rnd")
    assert (game.phase, game.you.certified) == ("turn", set())
    game.do("train rnd", "space 2", "train rnd")
    assert (game.phase, game.you.certified, game.you.position) == ("turn", {"rnd"}, (1, 2))


def test_a_certified_player_chooses_among_the_empty_spaces_of_the_next_section():
    game = bare()
    game.seat(2).set(certified=["design"], space=1)
    game.seat(3).set(certified=["design", "rnd"], space=2)
    game.you.training = {"rnd": 2}
    assert game.work("rnd").do("train rnd").offers() == {"space 2", "space 3", "space 4"}


def test_a_certification_space_is_free_again_once_left():
    game = bare()
    game.rival.set(training={"design": 3, "rnd": 2}, space=1)
    game.you.training = {"rnd": 2}
    game.work("rnd", seat=2).do("train rnd", "space 1", "end turn")
    assert game.work("rnd").do("train rnd", "space 1").you.pp == 3


def certified_just_now(department, **player):
    game = bare()
    game.you.set(training={department: 2}, **player)
    game.work(department)
    return game, (f"train {department}", "space 1")


def test_design_certification_opens_a_5th_desk_space_and_the_stacks_at_once():
    game, certify = certified_just_now("design", desk=["city/none", "suv/none", "truck/none", "sports/none"])
    game.set(display=[["city/body", None, None, None], [None] * 4])
    assert not game.offers("select")
    assert len(game.do(*certify).offers("select stack")) == 3
    assert not game.do("select top 1").offers("select")


def test_logistics_certification_opens_a_6th_part_space_and_the_voucher_task_at_once():
    game, certify = certified_just_now("logistics", parts=["body"] * 5)
    game.warehouses = {"motor": 3}
    assert not game.offers("collect") | game.offers("take voucher")
    assert game.do(*certify).offers("collect") == {"collect 1 motor"}
    assert game.can("take voucher")


def test_assembly_certification_opens_garage_5():
    game, certify = certified_just_now("assembly", cars=["city"] * 4, desk=["suv/none"])
    game.queue = ["suv"]
    assert not game.work("rnd").offers("claim")
    game.work("assembly").do(*certify, "end turn")
    assert game.work("rnd").do("claim 1 with suv/none").offers() == {"park 5"}


def test_rnd_certification_allows_the_double_upgrade_at_once():
    game, certify = certified_just_now("rnd", desk=["city/body"], parts=["body"])
    assert not game.offers("double")
    assert game.do(*certify).can("double upgrade city/body")


def test_the_5th_speech_slot_opens_before_the_spaces_benefit_is_gained():
    game = bare()
    game.you.set(training={"administration": 2, "rnd": 3}).speak_with(4)
    game.work("administration").do("train administration", "space 4")
    assert (game.you.slotted, game.you.generic) == (5, 0)


def test_r4_a_generic_token_enters_the_new_slot_only_after_the_next_meeting():
    game, certify = certified_just_now("administration", slotted=4, aside=1, generic=1)
    game.do(*certify, "end turn").meet()
    assert (game.you.slotted, game.you.generic) == (4, 1)
    game.finish_meeting()
    assert (game.you.slotted, game.you.aside, game.you.generic) == (5, 0, 0)


def test_the_first_expert_gains_the_token_and_each_takes_an_award_while_they_last():
    game = bare(3).set(awards={"rnd": ["2 pp", "book"]})
    for player in game.players:
        player.training = {"rnd": 4}
    assert game.work("rnd").do("train rnd").offers() == {"award 2 pp", "award book"}
    game.do("award book", "end turn")
    assert game.work("rnd", seat=2).do("train rnd").offers() == {"award 2 pp"}
    game.do("award 2 pp", "end turn").work("rnd", seat=3).do("train rnd", "end turn")
    assert [player.holdings for player in game.players] == ["book + speech", "2 pp", "nothing"]
    assert (game.awards["rnd"], len(game.awards["design"]), game.award_tokens["design"]) == ([], 2, 1)


@pytest.mark.parametrize("taken", ["book", "shift"])
def test_an_expert_takes_only_one_tile(taken):
    game = bare().set(awards={"rnd": ["book", "shift", "book"]})
    game.you.training = {"rnd": 4}
    game.work("rnd").do("train rnd", f"award {taken}")
    assert sorted([*game.awards["rnd"], taken]) == ["book", "book", "shift"]


def test_administration_alone_offers_its_training_and_the_four_other_departments():
    game = bare()
    game.you.set(desk=["city/body"], vouchers=1)
    names = {f"name {department}" for department in DEPARTMENTS[:4]}
    assert game.work("administration").offers() == names | {"train administration", "end turn"}


@pytest.mark.parametrize("department", DEPARTMENTS[:4])
def test_only_administration_names_a_department_and_only_once(department):
    assert not bare().work(department).offers("name")
    assert not bare().work("administration").do(f"name {department}").offers("name")


@pytest.mark.parametrize("department", DEPARTMENTS[:4])
def test_a_named_department_offers_all_that_working_there_does(department):
    def offers(*start):
        game = bare().set(queue=["city"], warehouses={"motor": 2})
        game.you.set(desk=["city/body"], parts=["body"], books=1, vouchers=1, certified=[department])
        return game.work(start[0]).do(*start[1:]).offers()

    own_training = {"train administration", "train administration with book"}
    assert offers("administration", f"name {department}") == offers(department) | own_training


def test_shifts_and_books_are_split_at_will_and_the_department_is_named_at_any_point():
    game = bare()
    game.you.set(shifts=5, books=2)
    game.work("administration").do("train administration", "name design", "select top 1", "train design")
    game.do("train administration with book", "train design with book", "select top 2")
    assert (game.you.training, game.you.shifts) == ({"administration": 2, "design": 2}, 3)
    assert game.offers() == {"end turn"}


def test_the_named_department_may_be_full_and_may_be_yesterdays():
    game = bare(3).morning("design top", "rnd top", "rnd bottom", sandra="assembly top")
    game.do("go design bottom", "go logistics top", "proceed", "go administration top")
    game.run_to("sandra works").do("proceed", "end turn")
    assert game.to_act == 1
    assert game.can("name design")  # yesterday's
    assert game.can("name logistics")  # a rival and Sandra fill it


def test_r9_with_two_players_sandras_department_may_be_named():
    game = bare(2).morning("rnd top", "rnd bottom", sandra="logistics top")
    game.do("go administration top", "go assembly top", "proceed", "end turn", "proceed")
    assert (game.sandra, game.to_act) == ("design top", 1)
    assert game.do("name design").can("select top 1")
