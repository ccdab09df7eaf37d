"""The hand-written bot, which prices every action in PP."""
