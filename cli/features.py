"""`evolab features`."""

from cyclopts import App

from evolab.cli.options import JsonOption, SavesOption
from evolab.cli.output import print_json, print_tables, say, warn
from evolab.core.display import Table
from evolab.core.othello.features import Feature
from evolab.core.store.features import add_feature, delete_feature, saved_registry, square_sets
from evolab.core.store.saves import Saves

command = App(name="features")


@command.default
def show(word: str = "", /, *, saves: SavesOption = None, as_json: JsonOption = False) -> None:
    """List the board features that mining weighs and that trees take as terminals.

    Examples:
      evolab features corner
      evolab features add box c3 --mirror

    Parameters
    ----------
    word
        List only those with this in their name or help.
    """
    folder = Saves(saves)
    features = saved_registry(folder)
    _print(
        [each for each in features if word.lower() in f"{each.name} {each.help}".lower()], as_json
    )
    warn(*square_sets(folder).items()[1])


@command.command
def add(
    name: str,
    /,
    *squares: str,
    mirror: bool = False,
    saves: SavesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add my_NAME and opp_NAME, which count each side's discs on some squares.

    Example: evolab features add diagonals a1 b2 c3 d4 --mirror

    Parameters
    ----------
    name
        Letters, digits and underscores.
    squares
        From a1, at the top left, to h8.
    mirror
        Take the squares' mirror images too.
    """
    folder = Saves(saves)
    added = add_feature(folder, name, " ".join(squares), mirror).name
    _print([saved_registry(folder)[f"{side}_{added}"] for side in ("my", "opp")], as_json)


@command.command
def delete(name: str, /, *, saves: SavesOption = None) -> None:
    """Delete a feature that you added. Saved sets, runs and champions keep their own copy."""
    delete_feature(Saves(saves), name)
    say(f"Deleted '{name}'.")


def _print(features: list[Feature], as_json: bool) -> None:
    rows = [[feature.name, feature.help] for feature in features]
    if as_json:
        print_json([{"name": name, "help": text} for name, text in rows])
        return
    note = "Each counts squares on the board after a move. 'My' side is the one that moved."
    print_tables([Table("Features", ["Name", "What it counts"], rows, note)])
