"""Creation, crossover and mutation, on trees that lie end to end in one pool of nodes.

A child is written at the pool's end and mutated there. No operator changes a parent, and none
yields a tree beyond the limits. Only + - * / touch a number, so every machine breeds the same trees.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolab.core.gp.forest import ADD, IF, MULTIPLY, NUMBER
from evolab.core.jit import inline, jitable, kernel
from evolab.core.rng import draw, unit

Codes = NDArray[np.int32]
Values = NDArray[np.float64]
Integers = NDArray[np.int64]
Stream = NDArray[np.uint64]  # a key, and the number of draws taken from it

# A birth's columns. The caller fills in those up to FULL. Of the rest, each is the node that an
# operator chose, counted in prefix order, or -1 where the operator did not act.
ORIGIN, DAD, MUM, DEPTH, FULL, DAD_CUT, MUM_CUT, BLEND, SWAP, SHRINK, TERM, DRIFT = range(12)
COLUMNS = 12
COPIED, CROSSED, CREATED = range(3)  # the origins

CUT_TRIES = 200


class Rules(NamedTuple):
    """The symbols that operators may write, their limits and their rates."""

    symbols: Codes  # the functions, then the leaves
    numbers: Values  # each NUMBER symbol's value; NaN stands for a random one
    functions: int
    max_size: int
    max_depth: int
    blending: float
    swap: float
    shrink: float
    term: float
    drift: float


@kernel
def breed(
    codes: Codes,
    values: Values,
    starts: Integers,
    first: int,
    births: Integers,
    mutate: bool,
    rules: Rules,
    stream: Stream,
    scratch: Integers,
) -> None:
    """Adds trees `first`, `first + 1`... to the pool, one for each row of `births`.

    Rows come in pairs: the two children of a crossover are made with the same cuts.
    """
    cut = other_cut = 0
    for row in range(len(births)):
        birth, start = births[row], starts[first + row]
        dad, dad_end = starts[birth[DAD]], starts[birth[DAD] + 1]
        mum, mum_end = starts[birth[MUM]], starts[birth[MUM] + 1]
        if birth[ORIGIN] == CREATED:
            end = create(codes, values, start, birth[DEPTH], birth[FULL], rules, stream, scratch)
        elif birth[ORIGIN] == COPIED:
            end = copy(codes, values, dad, dad_end, start)
        else:
            if row % 2:
                cut, other_cut = other_cut, cut
            else:
                cut, other_cut = cuts(codes, dad, dad_end, mum, mum_end, rules, stream, scratch)
            birth[DAD_CUT], birth[MUM_CUT] = cut - dad, other_cut - mum
            end = copy(codes, values, dad, cut, start)
            end = copy(codes, values, other_cut, subtree_end(codes, other_cut), end)
            end = copy(codes, values, subtree_end(codes, cut), dad_end, end)
        if mutate:
            if birth[ORIGIN] != CREATED and uniform(stream) < rules.blending:
                birth[BLEND] = blend(codes, values, start, end, mum, mum_end)
            if uniform(stream) < rules.swap:
                birth[SWAP] = swap(codes, values, start, end, rules, stream)
            if uniform(stream) < rules.shrink:
                birth[SHRINK] = shrink(codes, values, start, end, stream)
                end = subtree_end(codes, start)
            if uniform(stream) < rules.term:
                birth[TERM] = add_term(codes, values, start, end, rules, stream, scratch)
                end = subtree_end(codes, start)
            if rules.drift > 0:
                birth[DRIFT] = drift(values, start, end, rules.drift, stream)
        starts[first + row + 1] = end


@kernel
def survey(
    codes: Codes,
    bits: Stream,
    starts: Integers,
    depths: Integers,
    hashes: Stream,
    scratch: Integers,
) -> None:
    """Each tree's depth, and a hash that tells it from other trees. `bits` are the values'."""
    for tree in range(len(depths)):
        start, end = starts[tree], starts[tree + 1]
        depths[tree] = level(codes, start, end, scratch)[1]
        for node in range(start, end):
            hashes[tree] = draw(hashes[tree] ^ bits[node], np.uint64(codes[node]))


@jitable
def create(
    codes: Codes,
    values: Values,
    start: int,
    depth: int,
    full: int,
    rules: Rules,
    stream: Stream,
    waiting: Integers,
) -> int:
    """A random tree with a function at its root. Where room runs out, leaves close it."""
    node, unfilled = start, 1
    waiting[0] = 1  # the level of each argument that is still to be written
    while unfilled:
        unfilled -= 1
        at = waiting[unfilled]
        symbol = below(stream, rules.functions)
        arguments = arity(rules.symbols[symbol])
        fits = at < depth and node - start + 1 + unfilled + arguments <= rules.max_size
        if not (fits and (full or at == 1 or uniform(stream) < 0.5)):
            symbol = rules.functions + below(stream, len(rules.symbols) - rules.functions)
            arguments = 0
        write(codes, values, node, symbol, rules, stream)
        node += 1
        for _ in range(arguments):
            waiting[unfilled] = at + 1
            unfilled += 1
    return node


@jitable
def cuts(
    codes: Codes,
    dad: int,
    dad_end: int,
    mum: int,
    mum_end: int,
    rules: Rules,
    stream: Stream,
    scratch: Integers,
) -> tuple[int, int]:
    """A node of each parent, redrawn until both children fit. The two roots always do."""
    for _ in range(CUT_TRIES):
        a, b = choose(codes, dad, dad_end, stream), choose(codes, mum, mum_end, stream)
        a_end, b_end = subtree_end(codes, a), subtree_end(codes, b)
        gain = (b_end - b) - (a_end - a)
        if max(dad_end - dad + gain, mum_end - mum - gain) <= rules.max_size:
            son = level(codes, dad, a + 1, scratch)[0] + level(codes, b, b_end, scratch)[1]
            daughter = level(codes, mum, b + 1, scratch)[0] + level(codes, a, a_end, scratch)[1]
            if max(son, daughter) - 1 <= rules.max_depth:
                return a, b
    return dad, mum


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
def swap(codes: Codes, values: Values, start: int, end: int, rules: Rules, stream: Stream) -> int:
    """Gives one node another symbol of the same arity, if there is one."""
    node = choose(codes, start, end, stream)
    chosen = candidates = 0
    for symbol in range(len(rules.symbols)):
        code = rules.symbols[symbol]
        same = code == codes[node] and rules.numbers[symbol] == values[node]
        if arity(code) == arity(codes[node]) and not same:
            candidates += 1
            if below(stream, candidates) == 0:
                chosen = symbol
    if not candidates:
        return -1
    write(codes, values, node, chosen, rules, stream)
    return node - start


@jitable
def shrink(codes: Codes, values: Values, start: int, end: int, stream: Stream) -> int:
    """Replaces a function by one of its arguments, unless a lone leaf would remain."""
    node = choose(codes, start, end, stream)
    if not arity(codes[node]):
        return -1
    kept = node + 1
    for _ in range(below(stream, arity(codes[node]))):
        kept = subtree_end(codes, kept)
    if node == start and not arity(codes[kept]):
        return -1
    rest = subtree_end(codes, node)
    copy(codes, values, rest, end, copy(codes, values, kept, subtree_end(codes, kept), node))
    return node - start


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
    """Turns a node x into `( + ( * number leaf ) x )`, if that fits."""
    node = choose(codes, start, end, stream)
    height = level(codes, node, subtree_end(codes, node), scratch)[1]
    depth = level(codes, start, node + 1, scratch)[0] + max(height, 2)
    if end - start + 4 > rules.max_size or depth > rules.max_depth:
        return -1
    for moved in range(end - 1, node - 1, -1):
        codes[moved + 4], values[moved + 4] = codes[moved], values[moved]
    codes[node], codes[node + 1], codes[node + 2] = ADD, MULTIPLY, NUMBER
    values[node], values[node + 1], values[node + 2] = 0.0, 0.0, random_number(stream)
    leaf = rules.functions + below(stream, len(rules.symbols) - rules.functions)
    write(codes, values, node + 3, leaf, rules, stream)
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
def choose(codes: Codes, start: int, end: int, stream: Stream) -> int:
    """Up to ten uniform draws: the first function drawn, else the last leaf."""
    node = start
    for _ in range(min(10, end - start)):
        node = start + below(stream, end - start)
        if arity(codes[node]):
            break
    return node


@jitable
def write(
    codes: Codes, values: Values, node: int, symbol: int, rules: Rules, stream: Stream
) -> None:
    value = rules.numbers[symbol]
    codes[node] = rules.symbols[symbol]
    values[node] = value if value == value else random_number(stream)


@jitable
def random_number(stream: Stream) -> float:
    """Of either sign, from 0.01 to 100 in size, and as likely below 1 as above."""
    size = (0.01 + 0.99 * uniform(stream)) / (0.01 + 0.99 * uniform(stream))
    return rounded(size if uniform(stream) < 0.5 else -size)


@jitable
def rounded(value: float) -> float:
    """To three digits, which people can read, and within ±1e9."""
    value, scale = min(max(value, -1e9), 1e9), 1.0
    while abs(value) * scale < 100 and scale < 1e12:
        scale *= 10
    return int(value * scale + (0.5 if value > 0 else -0.5)) / scale


@jitable
def level(codes: Codes, start: int, end: int, waiting: Integers) -> tuple[int, int]:
    """The level of node `end - 1` in the tree at `start`, and the deepest level up to there."""
    waiting[0], unfilled, at, deepest = 1, 1, 0, 0
    for node in range(start, end):
        unfilled -= 1
        at = waiting[unfilled]
        deepest = max(deepest, at)
        for _ in range(arity(codes[node])):
            waiting[unfilled] = at + 1
            unfilled += 1
    return at, deepest


@jitable
def subtree_end(codes: Codes, node: int) -> int:
    unfilled = 1
    while unfilled:
        unfilled += arity(codes[node]) - 1
        node += 1
    return node


@jitable
def copy(codes: Codes, values: Values, start: int, end: int, to: int) -> int:
    for node in range(start, end):
        codes[to], values[to] = codes[node], values[node]
        to += 1
    return to


@inline
def arity(code: Any) -> int:
    return 2 if code < IF else 3 if code == IF else 0


@jitable
def uniform(stream: Stream) -> Any:
    stream[1] += np.uint64(1)
    return unit(draw(stream[0], stream[1]))


@jitable
def below(stream: Stream, count: int) -> int:
    return int(uniform(stream) * count)
