"""Format 1 of a training's checkpoint was the learner's memory as it lay, so reading it takes the order of that day."""

from typing import Any

FEATURES = "55f083cb2a9c5e98"  # the digest by which it named these grids
_POSITION_GRIDS = """
    deciding days_left markers pace_car workstation opening shifts turn variants banked_shifts books vouchers waiting
    speech stored desk cars upgrades certifications meeting_order double_upgrade garage_tiles track track_race
    expert_prizes sandra sandra_stakes model model_week model_claim model_plan part_stock part_value display
    table_goal table_pp hand_goal speaking_pp achievement achievement_time achievement_tokens factory_goal
    upgrades_in_reach car_in_reach wishes_in_reach lead rival_lead rival_cars rival_speech rival_place rival_means
    rival_shifts rival_training solo_pp solo_pile solo_plan colleague colleague_training rank_need rank_tested
    own_race rivals_race after_week after_meeting after_both
"""
_ACTION_GRIDS = """
    take_voucher end_turn spend_shifts spend_bank stock_keep stock_wish gain_pp gain_stock gain_chosen gain_options
    certification_space starting_space garage garage_wish flip_tile station station_neighbour station_sandra
    station_opening station_shifts station_from station_training station_race station_verdict_pp station_training_wish
    named can_claim can_claim_pp can_deny_pp can_claim_wish can_upgrade can_upgrade_pp can_upgrade_wish can_provide
    can_roll_out can_collect can_collect_needed can_select can_select_car fresh_car claim_tomorrow train train_reach
    train_race train_place_pp train_sandra train_sandra_pp train_prizes train_wish claim claim_plans claim_design
    claim_race claim_meeting claim_pp claim_wish spent_design_wish upgrade upgrade_how upgrade_step upgrade_design
    upgrade_pp upgrade_wish provide spend_part spend_voucher push push_car push_model push_queue push_pp
    push_rivals_pp push_wish fork fork_car collect take_part take_part_use take_part_wish order order_collection
    order_needed order_wish recycle recycle_opens select select_plans select_car select_part select_step select_desk
    select_pp select_car_wish select_upgrade_wish speak speak_soon speak_pp speak_token play_goal play_goal_kind
    play_goal_pp pass next_goal next_goal_pp sought_select_pp sought_spent_pp sought_advance_pp sought_fork_pp
    sought_out_pp sought_claim_pp sought_station_pp race_pp before_certified double_after_training last_gain_pp
    blocking_pp
"""


def arrays_in(memory: Any, like: dict[str, Any]) -> dict[str, Any]:
    """Its arrays by name. `like` has today's, whose shapes are the same, since a released grid never changes."""
    arrays = {}
    for part, rest in zip(("weights", "mean_slope", "mean_square"), memory.reshape(3, -1), strict=True):
        tables = (("position.", _POSITION_GRIDS, 128), ("action.", _ACTION_GRIDS, 64), ("", "second query values", 0))
        for table, names, unused in tables:
            rest = rest[unused:]  # row 0, which stands for no feature
            for name in (f"{part}.{table}{each}" for each in names.split()):
                arrays[name], rest = rest[: like[name].size].reshape(like[name].shape), rest[like[name].size :]
        if rest.size:
            raise ValueError("it is too long")
    return arrays
