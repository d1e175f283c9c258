"""`evolab tournament ipd`."""

from evolab.cli.ipd_options import PAPER_RULES, GamesOption, RuleOptions
from evolab.cli.options import JsonOption, SavesOption, SeedOption
from evolab.cli.output import announcing_compilation, print_summary
from evolab.core.ipd.match import play_tournament
from evolab.core.parallel import cores
from evolab.core.store.saves import Saves
from evolab.core.store.strategies import ALL_CLASSICS, resolve_strategies


def command(
    *strategies: str,
    rules: RuleOptions = PAPER_RULES,
    games: GamesOption = None,
    seed: SeedOption = 0,
    saves: SavesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank prisoner's dilemma strategies by playing each against all the others.

    Example: evolab tournament ipd classics 011000 --noise 0.05

    Parameters
    ----------
    strategies
        Names or genomes. 'classics' stands for all thirteen, and is the default.
    """
    entrants = resolve_strategies(list(strategies or [ALL_CLASSICS]), Saves(saves))
    with announcing_compilation():
        summary = play_tournament(entrants, rules.checked(), games, seed, cores())
    print_summary(summary, as_json)
