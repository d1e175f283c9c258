"""The chosen features' weights with intervals, and how they shift within games and over them."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from evolab.core.mining.choices import Array, Choices
from evolab.core.mining.logit import Logit, fit
from evolab.core.mining.moves import Moves
from evolab.core.mining.selection import MIN_MOVES
from evolab.core.othello.record import Record, name_key
from evolab.core.stats import family_level, t_critical

PHASES = ("Opening", "Middle game", "Endgame")  # twenty moves each
PERIODS = ("Early games", "Late games")
MIN_CASES = 8  # moves in which a feature must have differed, for a weight of its own
MIN_GAMES = 4  # a player's, for early ones to be set against late ones
_GAMES_TO_CLUSTER = 20
_MANY = 10_000  # degrees of freedom at which Student's distribution is the normal one


class Weight(Struct, frozen=True):
    """Log odds for one more of a feature, other things being equal."""

    value: float
    error: float

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return t_critical(_MANY) * self.error

    def is_clear(self, tests: int) -> bool:
        """Whether it differs from zero, allowing for so many tests."""
        return abs(self.value) > t_critical(_MANY, family_level(tests)) * self.error

    def __sub__(self, other: "Weight") -> "Weight":
        return Weight(self.value - other.value, float(np.hypot(self.error, other.error)))


class Finding(Struct, frozen=True):
    """A weight is None where there are too few moves for one."""

    feature: str
    weight: Weight
    phases: list[Weight | None]
    periods: list[Weight | None]


def findings_for(
    names: list[str], moves: Moves, choices: Choices, records: Sequence[Record]
) -> list[Finding]:
    """`choices` has the named features only."""
    if not names:
        return []
    period = _periods(moves, records)
    phases = [weights_where(moves.ply // 20 == part, moves, choices) for part in range(len(PHASES))]
    periods = [weights_where(period == part, moves, choices) for part in range(len(PERIODS))]
    return [
        Finding(name, weight, [part[i] for part in phases], [part[i] for part in periods])
        for i, (name, weight) in enumerate(zip(names, _weights(fit(choices), moves), strict=True))
    ]


def weights_where(kept: Array, moves: Moves, choices: Choices) -> list[Weight | None]:
    """Each feature's weight in some of the moves."""
    if kept.sum() < MIN_MOVES:
        return [None] * len(choices.gaps)
    choices = choices.where(kept)
    cases = np.count_nonzero(choices.total(np.abs(choices.floats)), axis=1)
    weights = _weights(fit(choices), moves[kept])
    return [w if n >= MIN_CASES else None for w, n in zip(weights, cases, strict=True)]


def shift(parts: list[Weight | None], tests: int) -> str:
    """How a weight changes from the first part to the last. Empty if chance could explain it."""
    first, last = parts[0], parts[-1]
    if first is None or last is None or not (last - first).is_clear(tests):
        return ""
    if first.value * last.value < 0 and first.is_clear(1) and last.is_clear(1):
        return "reverses"
    return "grows" if abs(last.value) > abs(first.value) else "fades"


def _weights(model: Logit, moves: Moves) -> list[Weight]:
    covariance = model.covariance()
    variances = np.diag(covariance)
    sides, side = np.unique(moves.side, return_inverse=True)
    if len(sides) >= _GAMES_TO_CLUSTER:
        # Players differ, and have good and bad days: the spread between games says how much.
        by_game = covariance @ np.array([np.bincount(side, slope) for slope in model.slopes])
        variances = np.maximum(variances, (by_game**2).sum(axis=1))
    return list(map(Weight, model.weights.tolist(), np.sqrt(variances).tolist()))


def _periods(moves: Moves, records: Sequence[Record]) -> Array:
    """0 in the first half of the mover's own games and 1 in the second. -1 if they have too few."""
    sides, side = np.unique(moves.side, return_inverse=True)
    by_player: dict[str, list[int]] = {}
    for place, number in enumerate(sides.tolist()):
        name, _ = records[number // 2].sides[number % 2]
        by_player.setdefault(name_key(name), []).append(place)
    period = np.full(len(sides), -1)
    for games in by_player.values():
        if len(games) >= MIN_GAMES:
            period[games] = np.arange(len(games)) >= len(games) // 2
    return period[side]
