"""Terminal sets: the built-in ones, and those that the user has mined or put together."""

from collections.abc import Iterable

from msgspec import field

from evolab.assets import ASSETS
from evolab.core.errors import InputError
from evolab.core.gp.tree import is_number
from evolab.core.mining.regions import registry_with
from evolab.core.othello.features import FEATURES, PAPER_SETS, Registry
from evolab.core.store.saves import Saves
from evolab.core.store.shelf import Named, Shelf


class TerminalSet(Named):
    terminals: list[str]  # features by their own names, and perhaps numbers
    regions: dict[str, str] = field(default_factory=dict)  # the user's square sets among them
    weights: dict[str, float] = field(default_factory=dict)  # the fitted preference, per unit
    borrowed: list[str] = field(default_factory=list)  # those that only fill the set up
    origin: str = ""

    def __post_init__(self) -> None:
        self.terminals = spelt_terminals(self.terminals, self.registry())
        if not any(not is_number(name) for name in self.terminals):
            raise InputError("A terminal set needs at least one feature.")
        self.weights = {name: w for name, w in self.weights.items() if name in self.terminals}
        self.borrowed = [name for name in self.borrowed if name in self.terminals]

    def registry(self) -> Registry:
        return registry_with(self.regions)


def spelt_terminals(typed: Iterable[str], registry: Registry) -> list[str]:
    """Terminals in any spelling, each once and under its own name."""
    return list(dict.fromkeys(name if is_number(name) else registry[name].name for name in typed))


def terminal_sets(saves: Saves) -> Shelf[TerminalSet]:
    return _TerminalShelf(
        TerminalSet, "terminal set", saves.path / "terminals", ASSETS / "terminals"
    )


# These follow the registry, so they are not files.
_FROM_REGISTRY = {
    "original": (PAPER_SETS["original"], "The paper's first set: discs in four regions, and 10."),
    "reduced": (PAPER_SETS["reduced"], "The paper's set from its three novices."),
    "increased": (PAPER_SETS["increased"], "The paper's original set, with the second ring."),
    "all": (tuple(FEATURES.names), "Every built-in feature."),
}


class _TerminalShelf(Shelf[TerminalSet]):
    def __contains__(self, name: str) -> bool:
        return name.strip().casefold() in _FROM_REGISTRY or super().__contains__(name)

    def is_shipped(self, name: str) -> bool:
        return name.strip().casefold() in _FROM_REGISTRY or super().is_shipped(name)

    def get(self, name: str) -> TerminalSet:
        if (key := name.strip().casefold()) not in _FROM_REGISTRY:
            return super().get(name)
        terminals, origin = _FROM_REGISTRY[key]
        return TerminalSet(key, list(terminals), origin=origin)

    def items(self) -> tuple[list[TerminalSet], list[str]]:
        items, problems = super().items()
        return [*map(self.get, _FROM_REGISTRY), *items], problems
