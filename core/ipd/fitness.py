"""What both algorithms do with a tally: rank the members, and report on them."""

import numpy as np

from evolab.core.ipd.bits import Floats
from evolab.core.ipd.game import Tally
from evolab.core.ipd.rules import Rules, earnings
from evolab.core.jit import jitable

RECORDED = 10  # strategies kept at each data point, for the comparison between arms
MEAN, COOPERATION, BEST = range(3)


@jitable
def assess(tally: Tally, games: int, rules: Rules, report: Floats) -> tuple[Floats, int, int]:
    """Each member's mean payoff a round, and the first of the fittest and of the least fit.

    Adds the mean fitness, the share of cooperative moves and the best fitness to `report`.
    """
    fitness, rounds = np.empty(len(tally), np.float64), games * rules.rounds
    best, worst, total, defections = 0, 0, 0.0, 0
    for i in range(len(fitness)):
        fitness[i] = earnings(tally[i, 0], tally[i, 1], tally[i, 2], rounds, rules) / rounds
        total += fitness[i]
        defections += tally[i, 0]
        best = i if fitness[i] > fitness[best] else best
        worst = i if fitness[i] < fitness[worst] else worst
    report[MEAN] += total / len(fitness)
    report[COOPERATION] += 1 - np.float64(defections) / (rounds * len(fitness))
    report[BEST] += fitness[best]
    return fitness, best, worst
