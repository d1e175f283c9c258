"""Who breeds. Fitness is a cost, never below 0: lower is better, and ties go to the shorter."""

import numpy as np
from numpy.typing import NDArray

from evolab.core.gp.settings import Breeding
from evolab.core.rng import draw, unit

Fitness = NDArray[np.float64]
Indices = NDArray[np.int64]

# Koza's greedy over-selection.
GREEDY_PICKS = 0.8
GREEDY_WEIGHT = 0.32


def uniforms(key: int, rows: int, columns: int) -> NDArray[np.float64]:
    """Numbers in [0, 1). Unlike NumPy's generators, this stream is the same in every release."""
    indices = np.arange(rows * columns, dtype=np.uint64).reshape(rows, columns)
    return np.asarray(unit(draw(np.uint64(key), indices)))  # type: ignore[arg-type]


def ranking(fitness: Fitness, sizes: Indices) -> Indices:
    """The members, best first."""
    return np.lexsort((sizes, fitness))


def deme_bounds(settings: Breeding) -> Indices:
    """Deme `i` is members `bounds[i]` to `bounds[i + 1]`. Left-over members are shared out."""
    whole = settings.selection == "greedy" or not settings.deme_size
    demes = 1 if whole else max(1, settings.population // max(settings.deme_size, 2))
    return np.arange(demes + 1) * settings.population // demes


def select(
    settings: Breeding, fitness: Fitness, sizes: Indices, demes: Indices, key: int
) -> Indices:
    """A pair of parents from each of `demes`, a row a pair."""
    bounds = deme_bounds(settings)
    low, high = bounds[demes, None], bounds[demes + 1, None]
    if settings.selection == "tournament":
        order = ranking(fitness, sizes)
        drawn = low + uniforms(key, len(demes), settings.tournament_size) * (high - low)
        ranks = order.argsort()[drawn.astype(np.int64)]
        ranks.sort()
        return order[ranks[:, :2]]
    chances = uniforms(key, len(demes), 4)
    if settings.selection == "probabilistic":
        return _spin(_wheel(fitness), low, high, chances[:, :2])
    order = ranking(fitness, sizes)
    wheel = _wheel(fitness[order])
    group = np.searchsorted(wheel, GREEDY_WEIGHT * wheel[-1])
    elect = (chances[:, 2:] < GREEDY_PICKS) | (group == len(order))
    low, high = np.where(elect, 0, group), np.where(elect, group, len(order))
    return order[_spin(wheel, low, high, chances[:, :2])]


def _wheel(fitness: Fitness) -> NDArray[np.float64]:
    return np.concatenate(([0], np.cumsum(1 / (1 + fitness))))


def _spin(
    wheel: NDArray[np.float64], low: Indices, high: Indices, chances: NDArray[np.float64]
) -> Indices:
    """Roulette among members `low` to `high`."""
    stops = wheel[low] + chances * (wheel[high] - wheel[low])
    return np.minimum(np.searchsorted(wheel, stops, side="right"), high) - 1
