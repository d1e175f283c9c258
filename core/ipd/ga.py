"""The genetic algorithm: Axelrod's, as Gosling, Jin and Tsang ran it, and its usual variants."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolab.core.ipd.bits import ALL, ZERO, Floats, Words
from evolab.core.ipd.fitness import RECORDED, assess
from evolab.core.ipd.game import REPLIES, START, play_all
from evolab.core.ipd.genome import as_players, genome_length, reply_bits, sample_evenly
from evolab.core.ipd.rules import Rules, origin
from evolab.core.jit import inline, jitable, kernel
from evolab.core.rng import draw, unit

Indices = NDArray[np.int64]

SELECTIONS = ("roulette", "tournament", "sigma")
ROULETTE, TOURNAMENT, SIGMA = range(3)
_FIRST, _GAMES, _RECORD, _PARENTS, _CUTS, _FLIPS = map(np.uint64, range(6))  # random streams


class GA(NamedTuple):
    memory: int
    selection: int
    tournament_size: int
    uniform_crossover: bool
    mutation: float


@kernel
def evolve(
    population: Words, panel: Words, ga: GA, rules: Rules, key: np.uint64, start: int, stop: int
) -> tuple[Words, Floats, Words, Words]:
    """Generations `start` to `stop`, of which generation 0 is drawn at random.

    Gives the next population, the sum of the generations' reports, and from the last generation
    the fittest and the recorded strategies.
    """
    report = np.zeros(3, np.float64)
    size = len(population)
    fittest, recorded = np.empty((1, 2), np.uint64), np.empty((RECORDED, 2), np.uint64)
    for generation in range(start, stop):
        stream = draw(key, np.uint64(generation))
        if generation == 0:
            population = sample_evenly(0.5, ga.memory, size, draw(stream, _FIRST))
        members = as_players(population, ga.memory)
        within = len(panel) == 0
        tally, _ = play_all(
            members,
            members if within else panel,
            within,
            rules.rounds,
            rules.noise,
            draw(stream, _GAMES),
        )
        fitness, best, _ = assess(tally, size - 1 if within else len(panel), rules, report)
        shares = np.empty(size, np.float64)
        for i in range(size):
            shares[i] = max(fitness[i] - origin(rules), 0.0)
        drawn = roulette(shares, len(recorded), draw(stream, _RECORD))
        for word in range(2):
            fittest[0, word] = population[best, word]
            for i in range(RECORDED):
                recorded[i, word] = population[drawn[i], word]
        parents = choose_parents(shares, best, ga, draw(stream, _PARENTS))
        population = breed(population, parents, ga, stream)
    return population, report, fittest, recorded


@jitable
def choose_parents(fitness: Floats, best: int, ga: GA, key: np.uint64) -> Indices:
    """Enough pairs to replace everyone. The fittest is the first parent."""
    count = len(fitness) + len(fitness) % 2
    if ga.selection == TOURNAMENT:
        parents = tournaments(fitness, count, ga.tournament_size, key)
    else:
        parents = roulette(sigma_scaled(fitness) if ga.selection == SIGMA else fitness, count, key)
    parents[0] = best
    return parents


@jitable
def roulette(weights: Floats, count: int, key: np.uint64) -> Indices:
    """Draws in proportion to `weights`, or evenly if all are zero."""
    bounds, total = np.empty(len(weights), np.float64), 0.0
    for i in range(len(weights)):
        total += weights[i]
        bounds[i] = total
    drawn = np.empty(count, np.int64)
    for n in range(count):
        spin = unit(draw(key, np.uint64(n)))
        low, span = 0, len(weights)
        while span > 1:  # bisection for the first bound above the spin
            half = span // 2
            low += half * (bounds[low + half - 1] <= spin * total)
            span -= half
        drawn[n] = low if total > 0 else int(spin * len(weights))
    return drawn


@jitable
def tournaments(fitness: Floats, count: int, size: int, key: np.uint64) -> Indices:
    """Each is the fittest of `size` members, drawn with replacement."""
    winners = np.empty(count, np.int64)
    for n in range(count):
        for entry in range(size):
            entrant = int(unit(draw(key, np.uint64(n * size + entry))) * len(fitness))
            if entry == 0 or fitness[entrant] > fitness[winners[n]]:
                winners[n] = entrant
    return winners


@jitable
def sigma_scaled(fitness: Floats) -> Floats:
    """1 + (fitness - mean) / 2 sigma, and never below zero."""
    mean = variance = 0.0
    for i in range(len(fitness)):
        mean += fitness[i] - fitness[0]  # so that equal members have exactly no spread
    mean = fitness[0] + mean / len(fitness)
    for i in range(len(fitness)):
        variance += (fitness[i] - mean) * (fitness[i] - mean) / len(fitness)
    weights = np.empty(len(fitness), np.float64)
    for i in range(len(fitness)):
        lead = (fitness[i] - mean) / (2 * math.sqrt(variance)) if variance else 0.0
        weights[i] = max(1 + lead, 0.0)
    return weights


@jitable
def breed(population: Words, parents: Indices, ga: GA, stream: np.uint64) -> Words:
    """Each pair is crossed into two children, which then mutate. An odd last child is dropped."""
    children = sample_evenly(ga.mutation, ga.memory, len(population), draw(stream, _FLIPS))
    cuts = draw(stream, _CUTS)
    for child in range(len(population)):
        pair = np.uint64(child - child % 2)
        if ga.uniform_crossover:
            own = draw(cuts, pair), draw(cuts, pair + np.uint64(1))
        else:
            cut = 1 + int(unit(draw(cuts, pair)) * (genome_length(ga.memory) - 1))
            own = _head(cut, ga.memory)
        for word in (REPLIES, START):
            mother, father = population[parents[child], word], population[parents[child ^ 1], word]
            children[child, word] ^= mother & own[word] | father & ~own[word]
    return children


@inline
def _head(cut: int, memory: int) -> tuple[np.uint64, np.uint64]:
    """Masks over the first `cut` characters of a genome."""
    if cut <= reply_bits(memory):
        return ALL >> np.uint64(64 - cut), ZERO
    return ALL, ALL << np.uint64(genome_length(memory) - cut)
