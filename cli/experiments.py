"""`evolab experiments`."""

from evolab.cli.options import JsonOption, SavesOption
from evolab.cli.output import print_json, print_tables
from evolab.core.display import Table
from evolab.core.lab.document import built_in_experiments


def command(*, saves: SavesOption = None, as_json: JsonOption = False) -> None:
    """List the built-in experiments.

    Example: evolab experiments

    To start a file of your own: evolab --batch ipd-table1 --dry-run > mine.toml
    """
    experiments = built_in_experiments().items()
    if as_json:
        print_json([{"name": name, "description": text} for name, text in experiments])
    else:
        note = "Run one with: evolab --batch NAME"
        rows = list(map(list, experiments))
        print_tables([Table("Built-in experiments", ["Name", "What it does"], rows, note)])
