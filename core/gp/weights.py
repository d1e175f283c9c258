"""Operators that treat a tree as a sum of weighted terms, each `( * weight x )`.

Subtree crossover alone tunes numbers badly when fitness is noisy. These do what an evolution
strategy does: nudge every weight, and average the parents'.
"""

from typing import Any

import numpy as np

from evolab.core.gp.forest import ADD, DIVIDE, MULTIPLY, NUMBER, SUBTRACT
from evolab.core.gp.nodes import (
    Codes,
    Integers,
    Rules,
    Stream,
    Values,
    any_leaf,
    arity,
    below,
    choose,
    copy,
    level,
    rounded,
    subtree_end,
    uniform,
    write,
)
from evolab.core.jit import jitable


@jitable
def blend(codes: Codes, values: Values, start: int, end: int, mum: int, mum_end: int) -> int:
    """Averages the weight of each term `( * number x )` with the nearest that mum gives that x."""
    changed = -1
    for term in range(start, end):
        if codes[term] != MULTIPLY or codes[term + 1] != NUMBER:
            continue
        size, weight, nearest = subtree_end(codes, term) - term, values[term + 1], np.inf
        for other in range(mum, mum_end - size + 1):
            alike = 0
            while alike < size and codes[term + alike] == codes[other + alike]:
                alike += 1
            if alike == size and abs(values[other + 1] - weight) < abs(nearest - weight):
                nearest = values[other + 1]
        if nearest != np.inf and nearest != weight:
            values[term + 1] = rounded(weight / 2 + nearest / 2)
            changed = term + 1 - start
    return changed


@jitable
def add_term(
    codes: Codes,
    values: Values,
    start: int,
    end: int,
    rules: Rules,
    stream: Stream,
    scratch: Integers,
) -> int:
    """Adds a weighted leaf, or a weighted function of leaves, to one node, if that fits."""
    node = choose(codes, start, end, stream)
    symbol = below(stream, rules.functions) if uniform(stream) < 0.5 else any_leaf(rules, stream)
    leaves = arity(rules.symbols[symbol])
    height = level(codes, node, subtree_end(codes, node), scratch)[1]
    depth = level(codes, start, node + 1, scratch)[0] + max(height, 3 if leaves else 2)
    if end - start + 4 + leaves > rules.max_size or depth > rules.max_depth:
        return -1
    # A choice is the same at any scale, so the new weight is set against one of the tree's own.
    scale, numbers = 1.0, 0
    for old in range(end - 1, start - 1, -1):
        if values[old] != 0:
            numbers += 1
            scale = values[old] if below(stream, numbers) == 0 else scale
        if old >= node:
            codes[old + 4 + leaves], values[old + 4 + leaves] = codes[old], values[old]
    _open_term(
        codes, values, node, np.int64(1), scale * (2 * uniform(stream) - 1) * uniform(stream)
    )
    for place in range(node + 3, node + 4 + leaves):
        write(codes, values, place, symbol, rules, stream)
        symbol = any_leaf(rules, stream)
    return node - start


@jitable
def drift(values: Values, start: int, end: int, reach: float, stream: Stream) -> int:
    """Scales each number by a factor between 1 / (1 + reach) and 1 + reach, mostly near 1."""
    changed = -1
    for node in range(start, end):
        if values[node] != 0:
            factor = (1 + reach * uniform(stream)) / (1 + reach * uniform(stream))
            values[node] = rounded(values[node] * factor)
            changed = node - start
    return changed


@jitable
def gather(
    codes: Codes, values: Values, start: int, end: int, rules: Rules, scratch: Integers
) -> int:
    """Rewrites a tree as a balanced sum with one weight for each distinct term, if that fits.

    The pool's free end holds the work: the factors still waiting, the weights, then the new tree.
    """
    factors, weights, draft = end, end + rules.max_size, end + 2 * rules.max_size
    node, waiting, terms, size = start, 1, 0, -1
    values[factors] = 1.0
    while waiting:
        waiting -= 1
        factor, code = values[factors + waiting], codes[node]
        stop = subtree_end(codes, node)
        left = right = factor
        if code == SUBTRACT:
            right = -factor
        elif code == MULTIPLY and codes[node + 1] == NUMBER:
            right = factor * values[node + 1]
        elif MULTIPLY <= code <= DIVIDE and values[subtree_end(codes, node + 1)]:
            left = factor * values[stop - 1] if code == MULTIPLY else factor / values[stop - 1]
        elif code != ADD:
            term = 0
            while term < terms and not _alike(codes, values, scratch[term], node, stop - node):
                term += 1
            if term < terms:
                values[weights + term] += factor
            elif _varies(codes, node, stop):  # a constant term changes no choice
                scratch[terms], values[weights + terms] = node, factor
                terms, size = terms + 1, size + 3 + stop - node
            node = stop
            continue
        values[factors + waiting], values[factors + waiting + 1] = right, left
        node, waiting = node + 1, waiting + 2
    if not 0 < size <= rules.max_size:
        return -1
    at = draft
    for term in range(terms):
        sums = 0  # of 2, 4, 8... terms, that begin with this one
        while term % (2 << sums) == 0 and term + (1 << sums) < terms:
            sums += 1
        at = _open_term(codes, values, at, sums, values[weights + term])
        at = copy(codes, values, scratch[term], subtree_end(codes, scratch[term]), at)
    if level(codes, draft, at, scratch)[1] > rules.max_depth:
        return -1
    if _alike(codes, values, start, draft, at - draft):
        return -1
    copy(codes, values, draft, at, start)
    return 0


@jitable
def _open_term(codes: Codes, values: Values, at: int, sums: Any, weight: float) -> int:
    """Writes `sums` of `( +`, and then `( * weight`."""
    for node in range(at, at + sums):
        codes[node], values[node] = ADD, 0.0
    at += sums
    codes[at], codes[at + 1], values[at], values[at + 1] = MULTIPLY, NUMBER, 0.0, rounded(weight)
    return int(at + 2)


@jitable
def _alike(codes: Codes, values: Values, a: int, b: int, size: int) -> bool:
    same = 0
    while (
        same < size and codes[a + same] == codes[b + same] and values[a + same] == values[b + same]
    ):
        same += 1
    return same == size


@jitable
def _varies(codes: Codes, start: int, end: int) -> bool:
    while start < end and codes[start] <= NUMBER:
        start += 1
    return start < end
