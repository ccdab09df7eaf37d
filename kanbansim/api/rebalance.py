from dataclasses import replace
from pathlib import Path
from typing import Any

from kanbansim.api.results import Result
from kanbansim.bots import panel
from kanbansim.bots.loading import BotSpecs
from kanbansim.errors import BadInput
from kanbansim.measures.catalogue import Patterns, listed_patterns
from kanbansim.paths import Location, settled
from kanbansim.reports.rebalance.report import errata, rebalance_report
from kanbansim.reports.wording import margins_phrase
from kanbansim.rules.loading import Settings, Variants, listed, load_rules
from kanbansim.rules.numbers import whole_number
from kanbansim.rules.phrases import amount
from kanbansim.rules.player_counts import Players
from kanbansim.simulation.columns import MOST_SEED
from kanbansim.simulation.workers import Workers
from kanbansim.stats.margins import Sizes, margins_of
from kanbansim.storage.files import check_free, write_outputs
from kanbansim.storage.options import in_folder, remember, resumable
from kanbansim.studies.rebalance.aims import balance_aim, suite_aim
from kanbansim.studies.rebalance.edits import edited
from kanbansim.studies.rebalance.parameters import freedom_of
from kanbansim.studies.rebalance.proof import prove
from kanbansim.studies.rebalance.search import NO_CAP, Search, usual_keys
from kanbansim.studies.rebalance.trials import Trials, kept_in
from kanbansim.studies.rebalance.variant_file import variant_text
from kanbansim.training.cma.retuning import needs_tuning

DEFAULT_GAMES = 12_000
LEAST_GAMES, MOST_GAMES = 100, 500_000


def _search_folder(out: Path) -> Path:
    return out.with_name(f"{out.name}.search")


@resumable(lambda out: in_folder(_search_folder(out)))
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
    retune: bool | None = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
) -> Result:
    """Find few and small edits that balance a rule set, prove them on fresh deals, and write the variant to `out`.

    Its page and errata go beside it. `vary` names the keys that may change. The aim is to pass `balance`, or to keep
    within the bounds of a `suite`. `result.document["verdict"]` is "met", "not met" or "inconclusive".
    """
    out, variants = settled(out), listed(rules)
    (page, errata_page), folder = _pages_beside(out), _search_folder(out)
    games = whole_number("--games", games, LEAST_GAMES, MOST_GAMES)
    seed, margins = whole_number("--seed", seed, 0, MOST_SEED), margins_of(margin)
    most = NO_CAP if most_edits is None else whole_number("--most-edits", most_edits, 1, NO_CAP)
    base = load_rules(variants, set)
    if suite is None:
        aim = balance_aim(base, players, bots, margins)
    else:
        aim = suite_aim(settled(suite), variants, set, players, bots, margins)
    keys = usual_keys(aim, base) if vary is None else listed_patterns(vary)
    search, first = (
        Search(aim, freedom_of(keys, base, [each.players for each in aim.tables]), most, seed),
        aim.tables[0],
    )
    needs_tuning(first, retune)  # which refuses bots that cannot be retuned

    with Workers(workers, scheduler) as pool, kept_in(folder, resume, aim, seed):
        remember(in_folder(folder))
        trials = Trials(aim, folder, pool)
        edits = search.run(trials, games)
        searched = trials.games
        proof = prove(search, edits, trials, games, seed, retune)
        method = {
            "Aim": "the verdicts of balance" if suite is None else f"the bounds of {settled(suite).name}",
            "Free to change": ", ".join(keys) + f"; at most {amount(most, 'edit')}" * (most < NO_CAP),
            "Bots": panel.in_words(first.bot_names, first.member_names),
            "Search": f"{searched:,} games",
            "Proof": f"{games:,} games each with seed {seed}, and a third as many without the fix and for each tier",
            "Margins": margins_phrase(margins),
        }
        report = rebalance_report(proof, base, method)
        result = Result.of(report, page, out=str(out), errata=str(errata_page), search_games=searched)
        fixed = load_rules(edited(base, edits), {"name": f"{base.name:.380}, rebalanced"})
        heading = [f"From `kanbansim rebalance`. {report.summary}.", *(each.text for each in report.headlines)]
        heading += [*report.notes, *(f"{name}: {text}." for name, text in method.items())]
        remarks = map("Edit {edit}. {what}: was {was}. {why}".format_map, result.document["edits"])
        variant = variant_text(fixed, list(zip(edits, remarks, strict=True)), heading)
        texts = {page: report.html(), errata_page: errata(proof, base.name), out: variant}
        write_outputs({path: text.encode() for path, text in texts.items()})
    return replace(result, path=out)


def _pages_beside(out: Path) -> tuple[Path, Path]:
    """The report and the errata, once it is sure that nothing would be overwritten."""
    if out.suffix.lower() != ".toml":
        raise BadInput(f"{out}: --out should name a variant file, such as fix.toml")
    pages = out.with_suffix(".html"), out.with_suffix(".errata.html")
    for path in (out, *pages):
        check_free(path)
    return pages
