"""What the operators share: the rules, a random stream, and ways to walk a tree in a pool."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolab.core.gp.forest import IF
from evolab.core.jit import inline, jitable
from evolab.core.rng import draw, unit

Codes = NDArray[np.int32]
Values = NDArray[np.float64]
Integers = NDArray[np.int64]
Stream = NDArray[np.uint64]  # a key, and the number of draws taken from it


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
    gather: bool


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
def any_leaf(rules: Rules, stream: Stream) -> int:
    return rules.functions + below(stream, len(rules.symbols) - rules.functions)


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
    value, scale = min(max(value, -1e9), 1e9) if value == value else 0.0, 1.0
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
