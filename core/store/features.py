"""The features that the user has added, a file each."""

from evolab.core.errors import InputError
from evolab.core.mining.regions import MAX_REGIONS, read_squares, registry_with
from evolab.core.othello.features import Registry
from evolab.core.settings import plain_key
from evolab.core.store.saves import Saves
from evolab.core.store.shelf import Named, Shelf


class SquareSet(Named):
    squares: str  # as in "c3 f3 c6 f6"

    def __post_init__(self) -> None:
        registry_with({self.name: self.squares})


def square_sets(saves: Saves) -> Shelf[SquareSet]:
    return Shelf(SquareSet, "set of squares", saves.path / "features")


def saved_regions(saves: Saves) -> dict[str, str]:
    return {item.name: item.squares for item in square_sets(saves).items()[0][:MAX_REGIONS]}


def saved_registry(saves: Saves) -> Registry:
    """The built-in features and the user's."""
    return registry_with(saved_regions(saves))


def add_feature(saves: Saves, name: str, squares: str, mirrored: bool = False) -> SquareSet:
    """Saves a set of squares, whose discs `my_NAME` and `opp_NAME` then count."""
    if not (name := _set_name(name)):
        raise InputError("A feature needs a name, such as 'box'.")
    item = SquareSet(name, read_squares(squares, mirrored))
    registry_with(saved_regions(saves) | {item.name: item.squares})
    square_sets(saves).put(item)
    return item


def delete_feature(saves: Saves, name: str) -> None:
    """Terminal sets, runs and champions that use it keep their own copy."""
    square_sets(saves).delete(_set_name(name))


def _set_name(typed: str) -> str:
    return plain_key(typed).removeprefix("my_").removeprefix("opp_").strip("_")
