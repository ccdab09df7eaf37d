"""The balance report of one run."""

from kanbansim.reports.figures import Chart, chart_of
from kanbansim.reports.pages import Exhibit, Page, Section
from kanbansim.rules.confidence import confidences
from kanbansim.rules.phrases import amount, listing
from kanbansim.rules.showing import as_toml, changes
from kanbansim.stats.analysis import SOLO_TABLES, Analysis
from kanbansim.stats.estimates import Margins
from kanbansim.storage.stored import StoredRun

SECTIONS = {
    "solo": ("The solo game", *SOLO_TABLES),
    "seats": ("Seats", "seats", "seats_by_player_count", "levelling", "bots", "styles"),
    "final-goals": (
        "Final Goals",
        "final_goals",
        "achievements",
        "chasing",
        "final_goals_by_seat",
        "final_goals_by_bot",
    ),
    "awards": ("Awards", "award_values", "awards", "awards_by_department"),
    "openings": ("Openings and garages", "starting_spaces", "first_workstations", "garage_values"),
    "components": ("Goals, models and parts", "performance_goals", "factory_goals", "models", "parts"),
    "games": ("How games go", "pp_sources", "habits", "game_length", "winning_margins", "endings", "extreme_games"),
    "robustness": ("Does it hold?", "robustness"),
    "crib": ("A crib for players", "crib"),
}
_FOLDED = (
    "final_goals_by_seat",
    "final_goals_by_bot",
    "awards_by_department",
    "first_workstations",
    "performance_goals",
    "pp_sources",
    "game_length",
    "winning_margins",
    "robustness",
    "solo_ranks",
    "firing_days",
    "difficulty_pairs",
)
_EXPERIMENTS = {
    "difficulty": "difficulty cards",
    "awards": "the worth of Awards",
    "chasing": "the worth of chasing achievements",
    "starting_spaces": "starting spaces",
    "first_workstations": "day-1 workstations",
    "garage_tiles": "garage tiles",
}


def chart(analysis: Analysis, name: str) -> Chart | None:
    return chart_of(name, analysis.table(name), analysis.run.player_count, analysis.margins.win_share)


def balance_page(analysis: Analysis) -> Page:
    run, sections = analysis.run, []
    for anchor, (heading, *names) in SECTIONS.items():
        exhibits = [
            Exhibit(analysis.table(name), list(filter(None, [chart(analysis, name)])), name in _FOLDED)
            for name in names
            if analysis.table(name).rows
        ]
        if exhibits:
            sections.append(Section(anchor, heading, exhibits))
    listings = {"Printed values in doubt": doubts(run.player_count == 1)}
    if set(changes(run.rule_set)) - {"name"}:
        listings = {"Changes to the printed game": as_toml(run.rule_set, only_changes=True)} | listings
    return Page(
        title=f"Balance report: {run.rule_set.name}",
        summary=run.summary,
        sections=sections,
        method=_method(run, analysis.margins),
        findings=analysis.table("findings").rows,
        warnings=run.cautions,
        listings=listings,
        caveat=" ".join(
            filter(
                None, [f"These are findings about {listing(run.bot_names)} bots, which are not people.", left_out(run)]
            )
        ),
    )


def left_out(run: StoredRun) -> str:
    missing = [
        text
        for name, text in _EXPERIMENTS.items()
        if name not in run.manifest.experiments and (run.player_count == 1 or name != "difficulty")
    ]
    if not run.manifest.reruns:
        missing.append("reruns with other bots, readings and player counts")
    return f"Left out: {listing(missing)}. Add --thorough to balance for those." if missing else ""


def doubts(solo: bool) -> str:
    doubtful = (entry for entry in confidences() if entry.level in ("disputed", "one source", "ruling") or entry.note)
    return "\n".join(
        f"{entry.key}: {entry.level}. {entry.note}".rstrip() for entry in doubtful if solo or not entry.is_solo
    )


def margins_phrase(margins: Margins) -> str:
    return (
        f"{margins.win_share * 100:g} points of win share, {margins.pp:g} PP, {margins.rate * 100:g} points of another "
        f"rate, {margins.days:g} days"
    )


def _method(run: StoredRun, margins: Margins) -> dict[str, str]:
    manifest = run.manifest
    experiments = [f"{_EXPERIMENTS[name]}, on {series.played:,} games" for name, series in manifest.experiments.items()]
    return {
        "Games": f"{run.summary}; {amount(manifest.games_a_deal, 'game')} a deal",
        "Rules": run.rule_set.name,
        "Experiments": "; ".join(experiments) or "none",
        "Reruns": "; ".join(manifest.reruns.values()) or "none",
        "Margins": margins_phrase(margins),
        "Engine": manifest.engine_fingerprint,
        "Versions": ", ".join(f"{name} {version}" for name, version in manifest.versions.items()),
    }
