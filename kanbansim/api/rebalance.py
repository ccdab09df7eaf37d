from pathlib import Path
from typing import Any

from kanbansim.api.results import Result
from kanbansim.bots import panel
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.measures.catalogue import Patterns, listed_patterns
from kanbansim.paths import Location, settled
from kanbansim.reports.rebalance_page import Rebalanced, standing
from kanbansim.reports.wording import margins_phrase
from kanbansim.rules.loading import Settings, Variants, listed, load_rules
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.phrases import amount
from kanbansim.rules.player_counts import Players
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.workers import Workers
from kanbansim.stats.margins import Sizes, margins_of
from kanbansim.storage.files import check_free, write_outputs
from kanbansim.studies.rebalance.asking import suite_aim, usual_keys, verdicts_aim
from kanbansim.studies.rebalance.bench import Bench, kept_in
from kanbansim.studies.rebalance.course import NO_CAP, Course, SearchSizes
from kanbansim.studies.rebalance.edits import edited
from kanbansim.studies.rebalance.proof import Proof, prove
from kanbansim.studies.rebalance.variant_file import variant_text
from kanbansim.studies.rebalance.varying import freedom_of
from kanbansim.training.cma.retuning import needs_tuning

DEFAULT_GAMES = 24_000
LEAST_GAMES, MOST_GAMES = 100, 500_000  # every final position is held in memory


def rebalance(
    out: Location,
    vary: Patterns | None = None,
    most_edits: int | None = None,
    suite: Location | None = None,
    players: Players | None = None,
    games: int = DEFAULT_GAMES,
    bots: BotSpecs | None = None,
    seed: int = 0,
    rules: Variants = None,
    *,
    set: Settings = None,
    margin: Sizes = None,
    retune: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Find few and small edits that balance a rule set, prove them on fresh deals, and write the variant to `out`.

    Its page goes beside it. `vary` names the keys that may change. The aim is to pass `balance`, or to keep within the
    bounds of a `suite`. `result.document["verdict"]` says whether that is "met", "not met" or "inconclusive".
    """
    out, margins, variants = settled(out), margins_of(margin), listed(rules)
    page = _page_beside(out)
    games = whole_number("--games", games, LEAST_GAMES, MOST_GAMES)
    seed = whole_number("--seed", seed, 0, MOST_SEED)
    most = NO_CAP if most_edits is None else whole_number("--most-edits", most_edits, 1, NO_CAP)
    base = load_rules(variants, set)
    if suite is None:
        aim, notes = verdicts_aim(base, players, bots, margins)
    else:
        aim, notes = suite_aim(settled(suite), variants, set, players, bots, margins)
    keys = usual_keys(aim, base) if vary is None else listed_patterns(vary)
    course = Course(
        aim, freedom_of(keys, base, [each.players for each in aim.tables]), most, SearchSizes.of(games, aim), seed
    )
    needs_tuning(aim.tables[0], retune)

    folder = out.with_name(f"{out.name}.search")
    with Workers(workers, scheduler) as pool, kept_in(folder, resume):
        bench = Bench(folder, course.counts, pool)
        edits = course.search(bench)
        searched = bench.games
        proof = prove(aim, edits, bench, course.sizes, seed, bool(retune))
        found, first = Rebalanced(proof, margins), aim.tables[0]
        notes = [*course.obstacles(edits, proof.findings["after"]), *notes, *_cautions(proof)]
        method = {
            "Aim": "the verdicts of balance" if suite is None else f"the bounds of {settled(suite).name}",
            "Free to change": ", ".join(keys) + f"; at most {amount(most, 'edit')}" * (most < NO_CAP),
            "Bots": panel.in_words(first.bot_names, first.member_names),
            "Search": f"{searched:,} games",
            "Proof": f"{games:,} games each with seed {seed}, and {course.sizes.survey:,} without the fix",
            "Margins": margins_phrase(margins),
        }
        fixed = load_rules(edited(base, edits), {"name": f"{base.name:.380}, rebalanced"})
        heading = [f"From `kanbansim rebalance`. {found.summary}.", *found.gains, *notes]
        heading += [f"{name}: {text}." for name, text in method.items()]
        html = found.page(base.name, notes, method)
        write_outputs({page: html.encode(), out: variant_text(fixed, proof.steps, heading).encode()})

    document: dict[str, Any] = {
        "out": str(out),
        "report": str(page),
        "verdict": proof.verdict("after"),
        "retuned_verdict": proof.verdict("retuned") if retune else None,
        "before": standing(proof.before),
        "after": standing(proof.after),
        **{name: table.records for name, table in found.tables.items()},
        "search_games": searched,
        "notes": [*found.gains, *notes],
    }
    document["edits"] = [
        row | {"set": edit.settings} for row, edit in zip(found.tables["edits"].records, edits, strict=True)
    ]
    return Result(found.summary, document, found.tables, out, [*found.gains, *notes], found.charts)


def _page_beside(out: Path) -> Path:
    """Once it is sure that neither file would overwrite anything."""
    if out.suffix.lower() != ".toml":
        raise BadInput(f"{out}: --out should name a variant file, such as fix.toml")
    page = out.with_suffix(".html")
    check_free(out)
    check_free(page)
    return page


def _cautions(proof: Proof) -> list[str]:
    cautions = [caution for trial in proof.after.trials for caution in trial.evidence.cautions]
    cautions += [note for match in proof.aim.tables for note in match.notes]
    if not all(match.members or match.players == 1 for match in proof.aim.tables):
        cautions.append("The fix suits the bots that played, and may not suit others. The panel judges the game.")
    return list(dict.fromkeys(cautions))
