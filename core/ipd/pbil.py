"""Population-based incremental learning (Baluja, 1994), with standard and guided mutation."""

from typing import Any, NamedTuple

import numpy as np

from evolab.core.ipd.bits import Floats, Words
from evolab.core.ipd.fitness import RECORDED, assess
from evolab.core.ipd.game import play_all
from evolab.core.ipd.genome import as_players, character, sample
from evolab.core.ipd.rules import Rules
from evolab.core.jit import jitable, kernel
from evolab.core.rng import draw, unit

_MEMBERS, _POOL, _GAMES, _SHIFTS, _RECORD = map(np.uint64, range(5))  # random streams
# Numba would compile `play_all` and `sample` a second time for plain literals.
_WITHIN: Any = np.False_
_RECORDED: Any = np.int64(RECORDED)


class PBIL(NamedTuple):
    memory: int
    population: int
    pool: int
    learning_rate: float
    negative_learning_rate: float
    mutation: float
    guided_mutation: float
    mutate_all: bool  # the pool and the recorded strategies, as well as the population
    shift_probability: float
    shift_amount: float


@kernel
def evolve(
    probabilities: Floats,
    guide: Words,
    panel: Words,
    pbil: PBIL,
    rules: Rules,
    key: np.uint64,
    start: int,
    stop: int,
) -> tuple[Floats, Words]:
    """Generations `start` to `stop`. Gives the sum of their reports, and strategies to record.

    `probabilities` and `guide`, the one genome that last updated them, change in place.
    """
    report = np.zeros(3, np.float64)
    for generation in range(start, stop):
        stream = draw(key, np.uint64(generation))
        chances = mutated(probabilities, guide, pbil, generation > 0)
        members = sample(chances, pbil.memory, pbil.population, draw(stream, _MEMBERS))
        opponents = panel
        if len(panel) == 0:
            others = chances if pbil.mutate_all else probabilities
            pool = sample(others, pbil.memory, pbil.pool, draw(stream, _POOL))
            opponents = as_players(pool, pbil.memory)
        candidates, games = as_players(members, pbil.memory), draw(stream, _GAMES)
        tally, _ = play_all(candidates, opponents, _WITHIN, rules.rounds, rules.noise, games)
        _, best, worst = assess(tally, len(opponents), rules, report)
        learn(probabilities, members, best, worst, pbil)
        shift(probabilities, pbil, draw(stream, _SHIFTS))
        guide[0, 0], guide[0, 1] = members[best, 0], members[best, 1]
    chances = mutated(probabilities, guide, pbil, stop > 0) if pbil.mutate_all else probabilities
    stream = draw(key, np.uint64(stop))
    return report, sample(chances, pbil.memory, _RECORDED, draw(stream, _RECORD))


@jitable
def mutated(probabilities: Floats, guide: Words, pbil: PBIL, guided: bool) -> Floats:
    """The chance of a 1 in a sample after mutation: copying from the guide, then flipping.

    Every character mutates independently, so sampling from these is exactly sampling and mutating.
    """
    rate = pbil.guided_mutation if guided else 0.0
    chances = np.empty(len(probabilities), np.float64)
    for i in range(len(chances)):
        chance = _towards(probabilities[i], character(guide, 0, i, pbil.memory), rate)
        chances[i] = _towards(chance, 1 - chance, pbil.mutation)
    return chances


@jitable
def learn(probabilities: Floats, members: Words, best: int, worst: int, pbil: PBIL) -> None:
    """Moves towards the fittest, and further still where the least fit differs from it."""
    for i in range(len(probabilities)):
        good = character(members, best, i, pbil.memory)
        differs = good != character(members, worst, i, pbil.memory)
        learnt = _towards(probabilities[i], good, pbil.learning_rate)
        probabilities[i] = _towards(learnt, good, pbil.negative_learning_rate * differs)


@jitable
def shift(probabilities: Floats, pbil: PBIL, key: np.uint64) -> None:
    """Baluja's mutation of the probabilities themselves, each towards 0 or 1 at random."""
    for i in range(len(probabilities) if pbil.shift_probability else 0):
        bits = draw(key, np.uint64(i))
        if unit(bits) < pbil.shift_probability:
            end = float(bits & np.uint64(1))  # `unit` leaves the low bits unused
            probabilities[i] = _towards(probabilities[i], end, pbil.shift_amount)


@jitable
def _towards(value: float, target: float, rate: float) -> float:
    return value * (1 - rate) + target * rate
