"""`evolab champion`."""

from msgspec import structs, to_builtins

from evolab.cli.options import JsonOption, SavesOption, SeedOption
from evolab.cli.output import (
    announcing_compilation,
    print_json,
    print_summary,
    print_tables,
    say,
    warn,
)
from evolab.core.display import Table
from evolab.core.errors import InputError
from evolab.core.gp.drawing import draw_tree
from evolab.core.gp.tree import parse_tree
from evolab.core.lab.othello.explain import explain
from evolab.core.parallel import cores
from evolab.core.store.champions import champions, find_champion, save_champion
from evolab.core.store.saves import Saves


def command(
    champion: str | None = None,
    /,
    *,
    save: str | None = None,
    delete: bool = False,
    games: int = 2000,
    seed: SeedOption = 0,
    saves: SavesOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the champions, or show one as a tree and a formula, with what each terminal adds.

    Examples:
      evolab champion generalist
      evolab champion "( - my_corners opp_mobility )" --save simple

    Parameters
    ----------
    champion
        A champion's name, or a tree.
    save
        Save it under this name.
    delete
        Delete it.
    games
        Fresh games for each score, and for each terminal.
    """
    folder = Saves(saves)
    if champion is None and (save is not None or delete):
        raise InputError("Name the champion or tree to save or delete.")
    if champion is None:
        _list(folder, as_json)
    elif save is not None or delete:
        _change(champion, save, delete, folder, as_json)
    else:
        found = find_champion(champion, folder)
        with announcing_compilation():
            summary = explain(found, games, seed, cores())
        if not as_json:
            facts, simple = summary.results, parse_tree(summary.results["simplified"])
            say(f"As it is: {facts['size']} nodes, depth {facts['depth']}\n{found.tree}\n")
            say(f"Simplified, with the same moves: {len(simple)} nodes\n{draw_tree(simple)}\n")
            say(f"Formula\n{facts['formula']}\n")
        print_summary(summary, as_json)


def _list(saves: Saves, as_json: bool) -> None:
    items, problems = champions(saves).items()
    if as_json:
        print_json(to_builtins(items))
    else:
        rows = [
            [item.name, score.text() if (score := item.scores.get("edgar")) else "", item.origin]
            for item in items
        ]
        note = "To read one: evolab champion NAME"
        print_tables([Table("Champions", ["Name", "Against EDGAR", "Origin"], rows, note)])
    warn(*problems)


def _change(text: str, save: str | None, delete: bool, saves: Saves, as_json: bool) -> None:
    """Both together rename."""
    found, done = find_champion(text, saves), {}
    if save is not None:
        save_champion(named := structs.replace(found, name=save), saves)
        done["saved"] = named.name
    if delete:
        champions(saves).delete(found.name)
        done["deleted"] = found.name
    if as_json:
        print_json(done)
    else:
        say(" ".join(f"{verb.capitalize()} '{name}'." for verb, name in done.items()))
