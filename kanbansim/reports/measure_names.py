"""Measures in a designer's words. Their own names, such as win_share.seat_2, are for typing."""

import re

from kanbansim.reports.wording import sentence
from kanbansim.rules.terms import title

# The first that matches is used. Any other name is spelled out piece by piece.
_WORDS = {
    r"win_share\.seat_(\d)": "Seat {}'s wins",
    r"win_share\.bot_(.+)": "Wins of {}",
    r"assigned_spaces\.space_(\d+)\.win_share": "Wins from starting space {}",
    r"pp\.mean": "Mean score",
    r"pp\.winner": "Winning score",
    r"pp\.margin": "Winning margin",
    r"pp\.seat_(\d)": "Seat {}'s score",
    r"pp\.bot_(.+)": "Score of {}",
    r"pp_to_par\.seat_(\d)": "PP that would level seat {}",
    r"days\.mean": "Length of a game, in days",
    r"days\.median": "Median length, in days",
    r"cut_off\.rate": "Games cut off unfinished",
    r"close\.rate": "Close finishes",
    r"tie_break\.rate": "Games won on a tie-break",
    r"shared\.rate": "Shared wins",
    r"comeback\.rate": "Wins from behind",
    r"from_last\.rate": "Wins from last place",
    r"weeks\.mean": "Weeks scored",
    r"meetings\.mean": "Meetings held",
    r"solo_rank\.(.+)": "Games that end as {}",
    r"final_goals\.decides": "Games that the Final Goal decides",
    r"final_goals\.spread": "Gap between the best and worst paying Final Goals",
    r"final_goals\.([^.]+)\.pp": "What Final Goal {} pays",
    r"final_goals\.([^.]+)\.achievements\.(\d)\.met": "Final Goal {}, players who meet no. {}",
    r"awards\.([^.]+)\.value_pp": "Worth of the {} Award",
}
_NUMBERED = {"final_goals": "Final Goal", "performance_goals": "Performance Goal", "achievements": "achievement"}


def plain_name(measure: str) -> str:
    for pattern, words in _WORDS.items():
        if found := re.fullmatch(pattern, measure, re.DOTALL):
            return words.format(*found.groups())
    if source := re.fullmatch(r"pp\.(\w+)", measure):
        return f"PP from {title(source[1])}"
    words = ", ".join(piece.replace("_", " ") for piece in measure.split("."))
    for plural, singular in _NUMBERED.items():
        words = words.replace(f"{plural.replace('_', ' ')}, ", f"{singular} ")
    return sentence(re.sub(r"\bpp\b", "PP", words))


def chart_name(measure: str) -> str:
    """A chart's labels have less room."""
    return plain_name(measure).replace(", players who meet", ",")
