"""Othello on sets of (file, rank), written the slow and obvious way, to hold the engine to."""

import random
from functools import cache
from itertools import product

import numpy as np
from hypothesis import strategies as st

from evolab.core.othello.game import Game

BOARD = frozenset(product(range(8), repeat=2))
DIRECTIONS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]
CORNERS = frozenset(product((0, 7), repeat=2))


def cells(bits):
    return frozenset((x, y) for x, y in BOARD if int(bits) >> (8 * y + x) & 1)


def bits_of(squares):
    return sum(1 << (8 * y + x) for x, y in squares)


def ray(square, step):
    walk = ((square[0] + n * step[0], square[1] + n * step[1]) for n in range(1, 8))
    return [cell for cell in walk if cell in BOARD]


def around(square):
    return {cell for step in DIRECTIONS for cell in ray(square, step)[:1]}


def turned(mine, theirs, square):
    found = set()
    for step in DIRECTIONS:
        run = []
        for cell in ray(square, step):
            if cell not in theirs:
                found.update(run if cell in mine else ())
                break
            run.append(cell)
    return found


def moves(mine, theirs):
    return {square for square in BOARD - mine - theirs if turned(mine, theirs, square)}


def stable(mine, theirs):
    def safe(disc, step, known):
        halves = ray(disc, step), ray(disc, (-step[0], -step[1]))
        full = set(halves[0] + halves[1]) <= mine | theirs
        return full or any(not half or half[0] in known for half in halves)

    known = set()
    while more := {d for d in mine - known if all(safe(d, s, known) for s in DIRECTIONS[:4])}:
        known |= more
    return known


@cache
def random_game(seed):
    rng, game = random.Random(seed), Game()
    while not game.position.over:
        game = game.play(rng.choice(game.position.moves))
    return game


def random_board(seed):
    """Any board at all, from nearly empty to full: more varied than a game would reach."""
    rng = random.Random(seed)
    filled, share = rng.choice([0.2, 0.5, 0.8, 0.95, 1.0]), rng.choice([0.1, 0.5, 0.9])
    discs = {square for square in sorted(BOARD) if rng.random() < filled}
    mine = {square for square in sorted(discs) if rng.random() < share}
    return np.uint64(bits_of(mine)), np.uint64(bits_of(discs - mine))


def sample_boards():
    """Two arrays: the boards of two games, and a hundred arbitrary ones."""
    played = [position.sides for seed in range(2) for position in random_game(seed).positions]
    return np.array(played + [random_board(seed) for seed in range(100)]).T.copy()


def trees(terminals, functions=("+", "-", "*", "/", "min", "max", "if"), leaves=12):
    def node(children):
        return st.sampled_from(functions).flatmap(
            lambda f: st.tuples(*[children] * (3 if f == "if" else 2)).map(lambda c: sum(c, (f,)))
        )

    return st.recursive(st.sampled_from([(name,) for name in terminals]), node, max_leaves=leaves)
