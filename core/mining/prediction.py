"""How well features predict moves in games that had no part in choosing or weighting them."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from evolab.core.mining.choices import Array, Choices, evenly
from evolab.core.mining.logit import Logit, prior_precision
from evolab.core.mining.moves import Moves
from evolab.core.parallel import cores, parallel_map
from evolab.core.stats import Estimate, t_critical

FOLDS = 5
STAGES = 15  # of four moves each
MOVES_FOR_STAGES = 2_000  # with fewer, weights for each stage predict no better than one set
_STAGE_SPREAD = 0.4  # how far a stage's weights are expected to lie from the whole game's
_POOLED_MOVES = 20_000
_MOVES_AT_ONCE = 8_192

Count = Callable[[Moves], Choices]  # counts the features of some moves


class Accuracy(Struct, frozen=True):
    """Shares of unforced moves that were ranked first, with ties shared out."""

    terminals: Estimate
    full: Estimate
    chance: float
    moves: int
    games: int


def stage_of(moves: Moves) -> Array:
    return moves.ply // (60 // STAGES)


def staged_weights(moves: Moves, choices: Choices, features: list[int]) -> Array:
    """Weights by stage and feature, zero outside `features`. Each stage leans on the whole game."""
    weights = np.zeros((STAGES, len(choices.gaps)))
    if not features or not len(choices):
        return weights
    choices = choices.of(features)
    # The more features there are, the less is expected of each.
    precision = prior_precision(choices) * len(features)
    thinned = choices.where(evenly(len(choices), _POOLED_MOVES))
    pooled = Logit(thinned, np.zeros(len(features)), precision).fitted()
    weights[:, features] = pooled.weights
    if len(choices) >= MOVES_FOR_STAGES:
        precision, stages = prior_precision(choices, _STAGE_SPREAD), stage_of(moves)
        for stage in np.unique(stages):
            model = Logit(choices.where(stages == stage), pooled.weights, precision, pooled.weights)
            weights[stage, features] = model.fitted().weights
    return weights


def both_models(moves: Moves, choices: Choices, terminals: list[int]) -> Array:
    """Staged weights for the terminals, then for every feature."""
    everything = list(range(len(choices.gaps)))
    return np.array([staged_weights(moves, choices, some) for some in (terminals, everything)])


def tested(models: Array, test: Moves, count: Count) -> Accuracy:
    return _accuracy(models[None], test, np.zeros(len(test), np.int64), count)


def cross_validated(
    moves: Moves,
    sample: Moves,
    choices: Choices,
    choose: Callable[[Moves, Choices], list[int]],
    count: Count,
) -> Accuracy | None:
    """Scores all `moves`, each by terminals chosen and weighted on the other folds of `sample`."""
    games = np.unique(moves.key)
    if (folds := min(FOLDS, len(games))) < 2:
        return None

    def without(fold: int) -> Array:
        kept = np.searchsorted(games, sample.key) % folds != fold
        training = sample[kept], choices.where(kept)
        return both_models(*training, choose(*training))

    models = parallel_map(without, range(folds), _threads(sample))
    return _accuracy(np.array(models), moves, np.searchsorted(games, moves.key) % folds, count)


def _accuracy(models: Array, moves: Moves, fold: Array, count: Count) -> Accuracy:
    """`models` has weights by fold, model, stage and feature."""
    group = (fold * STAGES + stage_of(moves)).astype(np.uint8)
    order = np.argsort(group, kind="stable")
    hits = np.zeros((3, len(moves)))

    def score(start: int) -> None:
        rows = order[start : start + _MOVES_AT_ONCE]
        choices = count(moves[rows])
        hits[2, rows] = choices.chance
        groups, firsts = np.unique(group[rows], return_index=True)
        for number, first, end in zip(groups, firsts, [*firsts[1:], len(rows)], strict=True):
            part = choices.between(first, end)
            hits[:2, rows[first:end]] = part.hits(models[number // STAGES, :, number % STAGES])

    parallel_map(score, range(0, len(moves), _MOVES_AT_ONCE), _threads(moves))
    game = np.unique(moves.key, return_inverse=True)[1]
    terminals, full = (_share(row, game) for row in hits[:2])
    games = len(np.unique(moves.side // 2))
    return Accuracy(terminals, full, float(hits[2].mean()), len(moves), games)


def _threads(moves: Moves) -> int:
    """Small arrays hold the GIL, and each thread on large ones takes memory."""
    return min(cores(), 3) if len(moves) > _MOVES_AT_ONCE else 1


def _share(hits: Array, game: Array) -> Estimate:
    """The mean, with an interval that takes the game as the independent unit."""
    mean = float(hits.mean())
    excess = np.bincount(game, hits - mean)
    if (games := len(excess)) < 2:
        return Estimate(mean)
    error = float(np.sqrt(excess @ excess * games / (games - 1))) / len(hits)
    margin = t_critical(games - 1) * error
    return Estimate(mean, (max(mean - margin, 0), min(mean + margin, 1)))
