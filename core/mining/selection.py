"""Which few features explain the moves: forward selection that can also drop and swap."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from evolab.core.mining.choices import Array, Choices
from evolab.core.mining.logit import Logit, prior_precision

FALSE_ALARMS = 0.01  # the chance that moves made at random yield any finding at all
MIN_MOVES = 20  # below this the test's approximation fails, so nothing is looked for
_TRIED = 4  # the most promising changes that are fitted at each step
_WORTHWHILE = 0.5  # in log likelihood: a smaller gain is a tie, and the set stays


def entry_price(tests: int) -> float:
    """The gain in log likelihood that chance gives to one of `tests` features only rarely."""
    return NormalDist().inv_cdf(FALSE_ALARMS / 2 / max(tests, 1)) ** 2 / 2


def select(choices: Choices, size: int) -> list[int]:
    """Up to `size` features, each of which pays its entry price. The most telling come first."""
    if len(choices) < MIN_MOVES:
        return []
    usable = _distinct(choices)
    choices = choices.of(usable)
    precision, price = prior_precision(choices), entry_price(len(usable))
    chosen: list[int] = []
    model = Logit(choices.of(chosen), np.zeros(0), np.zeros(0))
    while True:
        weights = np.zeros(len(usable))
        weights[chosen] = model.weights
        whole = Logit(choices, weights, precision, lapse=model.lapse)
        changes = sorted(_changes(whole, chosen, size), key=lambda c: price * len(c[1]) - c[0])
        # A drop is always fitted: the forecast misjudges it when a habit is strict.
        drops = [change for change in changes[_TRIED:] if len(change[1]) < len(chosen)]
        for _, features, start in changes[:_TRIED] + drops[:1]:
            tried = Logit(choices.of(features), start, precision[features], lapse=model.lapse)
            tried = tried.fitted()
            gain = tried.objective - model.objective - price * (len(features) - len(chosen))
            if gain > _WORTHWHILE:
                chosen, model = features, tried
                break
        else:
            strength = model.weights**2 / np.diag(np.linalg.inv(model.information))
            return [usable[chosen[place]] for place in np.argsort(-strength)]


def _distinct(choices: Choices) -> list[int]:
    """The features that vary. Of those that always move in step, the first stands for all."""
    first: dict[bytes, int] = {}
    for feature, gaps in enumerate(choices.gaps):
        if gaps.any():
            first.setdefault((gaps * np.sign(gaps[np.argmax(gaps != 0)])).tobytes(), feature)
    return list(first.values())


def _changes(
    whole: Logit, chosen: list[int], size: int
) -> Iterator[tuple[float, list[int], Array]]:
    """Sets one drop, addition or swap away, each with a forecast of its fit and its weights.

    The forecast treats the objective as a parabola, so that one matrix serves every set.
    """
    information = whole.information
    pull = whole.gradient + information @ whole.weights

    def forecast(features: list[int]) -> tuple[float, list[int], Array]:
        weights = np.linalg.solve(information[np.ix_(features, features)], pull[features])
        return float(pull[features] @ weights / 2), features, weights

    smaller = [[other for other in chosen if other != dropped] for dropped in chosen]
    yield from map(forecast, smaller)
    for base in [*smaller, chosen] if len(chosen) < size else smaller:
        overlap = np.linalg.solve(information[np.ix_(base, base)], information[base])
        unexplained = np.diag(information) - (information[base] * overlap).sum(axis=0)
        gains = (pull - pull[base] @ overlap) ** 2 / np.maximum(unexplained, 1e-9)
        gains[chosen] = -1
        for added in np.argsort(-gains, kind="stable")[:_TRIED]:
            if gains[added] >= 0:
                yield forecast([*base, int(added)])
