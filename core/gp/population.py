"""From one generation to the next. The caller says what a tree is worth."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from evolab.core.gp.forest import Forest
from evolab.core.gp.lineage import Lineage
from evolab.core.gp.nursery import Nursery, survey
from evolab.core.gp.selection import Fitness, Indices, deme_bounds, ranking, select, uniforms
from evolab.core.gp.settings import Breeding
from evolab.core.gp.tree import Tree, terminals_of
from evolab.core.rng import derive_key

Evaluate = Callable[[Forest], Fitness]

DIVERSITY_ROUNDS = 40
STEADY_ROUNDS = 50  # a large deme has more than two births at a time, or ranking would dominate


class Population(NamedTuple):
    trees: Forest
    fitness: Fitness

    def ranking(self) -> Indices:
        return ranking(self.fitness, self.trees.sizes)

    def statistics(self) -> dict[str, float]:
        depths, hashes = survey(self.trees)
        count = len(depths)
        return {
            "best_fitness": float(self.fitness.min()),
            "mean_fitness": float(self.fitness.sum()) / count,
            "worst_fitness": float(self.fitness.max()),
            "size": len(self.trees.codes) / count,
            "depth": int(depths.sum()) / count,
            "variety": len(set(hashes.tolist())) / count,
        }


class Generation(NamedTuple):
    """A population just bred, which still knows how each member was made."""

    population: Population
    nursery: Nursery
    members: Indices  # each member's place in the nursery

    def lineage(self, member: int, generation: int) -> Lineage:
        return self.nursery.lineage(int(self.members[member]), generation)


def first_generation(
    settings: Breeding, leaves: Sequence[str], seeds: Sequence[Tree], key: int, evaluate: Evaluate
) -> Generation:
    """Random trees over `leaves`. Distinct `seeds` take up to half of the places, evenly spread."""
    count = settings.population
    seeds = list(dict.fromkeys(seeds))[: count // 2]
    nursery = Nursery(settings, leaves, Forest.of(seeds, terminals_of(leaves)), key)
    members = nursery.create(np.arange(count))
    members[np.arange(len(seeds)) * count // max(len(seeds), 1)] = np.arange(len(seeds))
    for attempt in range(DIVERSITY_ROUNDS if settings.diversity else 0):
        eldest_first = members.argsort()
        hashes = survey(nursery.pool.take(members[eldest_first]))[1]
        repeats = np.delete(eldest_first, np.unique(hashes, return_index=True)[1])
        if not repeats.size:
            break
        # There are few shallow trees, so a place that keeps repeating one may go deeper.
        members[repeats] = nursery.create(repeats, deeper=attempt // 4)
    trees = nursery.pool.take(members)
    return Generation(Population(trees, evaluate(trees)), nursery, members)


def next_generation(
    settings: Breeding, leaves: Sequence[str], old: Population, key: int, evaluate: Evaluate
) -> Generation:
    """`old` must have been judged as `evaluate` judges, if the two will compete in steady state."""
    nursery = Nursery(settings, leaves, old.trees, key)
    if settings.steady_state:
        members, fitness = _replace_in_place(settings, nursery, old, key, evaluate)
        trees = nursery.pool.take(members)
    else:
        members = _replace_all(settings, nursery, old, key)
        trees = nursery.pool.take(members)
        fitness = evaluate(trees)
    if len(deme_bounds(settings)) > 2:
        places = migrate(settings, fitness, trees.sizes, derive_key(key, "migration"))
        trees, fitness, members = trees.take(places), fitness[places], members[places]
    return Generation(Population(trees, fitness), nursery, members)


def migrate(settings: Breeding, fitness: Fitness, sizes: Indices, key: int) -> Indices:
    """The new order, once each deme has had its chance to swap a member with the next in a ring."""
    count = len(deme_bounds(settings)) - 1
    demes = np.arange(count)
    leaving, arriving = (
        select(settings, fitness, sizes, ring, derive_key(key, side))[:, 0]
        for side, ring in enumerate((demes, (demes + 1) % count))
    )
    places = np.arange(settings.population)
    for deme in np.flatnonzero(uniforms(key, count, 1) < settings.migration):
        here, there = leaving[deme], arriving[deme]
        places[here], places[there] = places[there], places[here]
    return places


def _replace_all(settings: Breeding, nursery: Nursery, old: Population, key: int) -> Indices:
    bounds = deme_bounds(settings)
    members = _children(settings, nursery, old.fitness, np.arange(bounds[-1]), np.diff(bounds), key)
    if settings.elitism:
        best = old.ranking()[0]
        members[best] = best
    return members


def _replace_in_place(
    settings: Breeding, nursery: Nursery, old: Population, key: int, evaluate: Evaluate
) -> tuple[Indices, Fitness]:
    """Steady state: in each deme, a few children at a time take the places of the worst."""
    members, fitness = np.arange(settings.population), old.fitness.copy()
    bounds = deme_bounds(settings)
    unborn = np.diff(bounds)
    litter = np.minimum(2 * -(-unborn // (2 * STEADY_ROUNDS)), unborn - settings.elitism)
    deme = np.arange(len(unborn)).repeat(unborn)
    from_end = bounds[deme + 1] - members
    while unborn.any():
        births = np.minimum(litter, unborn)
        key = derive_key(key, "litter")
        children = _children(settings, nursery, fitness, members, births, key)
        pool = nursery.pool
        worst = np.lexsort((pool.sizes[members], fitness, deme))[from_end <= births[deme]]
        members[worst], fitness[worst] = children, evaluate(pool.take(children))
        unborn = unborn - births
    return members, fitness


def _children(
    settings: Breeding,
    nursery: Nursery,
    fitness: Fitness,
    members: Indices,
    births: Indices,
    key: int,
) -> Indices:
    """`births[i]` children of parents from deme `i`, in the demes' order."""
    pairs = (births + 1) // 2
    demes = np.arange(len(births)).repeat(pairs)
    sizes = nursery.pool.sizes[members]
    parents = select(settings, fitness, sizes, demes, derive_key(key, "parents"))
    children = nursery.mate(members[parents])
    wanted = np.ones(len(children), np.bool_)
    wanted[2 * pairs.cumsum()[births % 2 == 1] - 1] = False  # an odd number leaves a twin over
    return children[wanted]
