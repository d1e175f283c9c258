"""Learns EDGAR's weights. This is a reconstruction: Astro Teller's weights and rule were not found.

The player starts with no opinion and plays itself in rounds, with some moves at random. After each
round, for each move number, the game's result is regressed on the discs in each class of square.
Sums are integers and the solver is plain Python, so every machine gets the same weights.
"""

import json
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from evolab.core.othello.batch import play_batch
from evolab.core.othello.board import (
    NONE,
    ONE,
    SQUARE_NAMES,
    START_BLACK,
    START_WHITE,
    after_move,
    legal_moves,
)
from evolab.core.othello.lockstep import NO_MOVE
from evolab.core.othello.players import CLASS_OF, CLASSES, disc_signs, weighted_player
from evolab.core.rng import derive_key

SEED = 0
GAMES = 70_000
ROUNDS = 14
EXPLORATION = 0.2
RIDGE = 10  # keeps the weights of squares that are seldom taken at a move number near 0
SCALE = 1000  # a weight is in thousandths of a win

Integers = NDArray[np.int64]


def train(seed: int = SEED, games: int = GAMES) -> Integers:
    """A weight for each of the 60 moves and each class of square."""
    size = len(CLASSES) + 1  # the last term is a constant, for the advantage of the turn
    products = np.zeros((60, size, size + 1), np.int64)
    weights = np.zeros((60, len(CLASSES)), np.int64)
    for round_ in range(ROUNDS):
        player, key = weighted_player("edgar", weights), derive_key("edgar", seed, round_)
        played = play_batch(
            player, player, games // ROUNDS, key, noise=EXPLORATION, alternate=False, record=True
        )
        black_results = np.sign(played.discs[0, :, 0] - played.discs[0, :, 1]).astype(np.int64)
        for number, examples in enumerate(_examples(played.moves[0], black_results)):
            products[number] += examples[:, :size].T @ examples
        weights = np.array([_regress(sums)[:-1] for sums in products])
    return weights


def _examples(moves: NDArray[np.uint8], black_results: Integers) -> Iterator[Integers]:
    """For each move number, a row a game: the mover's lead in each class, 1, and their result."""
    mine, theirs = np.full(len(moves), START_BLACK), np.full(len(moves), START_WHITE)
    results = black_results
    for squares in moves.T:
        passes = legal_moves(mine, theirs) == NONE
        mine, theirs = np.where(passes, theirs, mine), np.where(passes, mine, theirs)
        results = np.where(passes, -results, results)
        going = squares != NO_MOVE
        mine, theirs = after_move(mine, theirs, (ONE << squares % 64) * going)
        signs = disc_signs(mine, theirs)
        leads = [signs[:, CLASS_OF == c].sum(axis=1) for c in range(len(CLASSES))]
        yield np.column_stack([*leads, np.ones_like(results), results])[going]
        mine, theirs, results = theirs, mine, -results


def _regress(sums: Integers) -> list[int]:
    """Solves the normal equations, with a ridge, by Gauss-Jordan elimination."""
    rows = (sums + RIDGE * np.eye(*sums.shape)).tolist()
    for i in range(len(rows)):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[value - row[i] * p for value, p in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [round(SCALE * row[-1]) for row in rows]


def weights_file(weights: Integers, seed: int) -> str:
    """The text of `assets/edgar.json`, with a line for each move."""
    head = {
        "format": 1,
        "about": "A reconstruction of EDGAR: for each move, a weight for each class of square.",
        "seed": seed,
        "classes": [SQUARE_NAMES[square] for square in CLASSES],
    }
    fields = "".join(f"  {json.dumps(k)}: {json.dumps(v)},\n" for k, v in head.items())
    rows = ",\n".join(f"    {row}" for row in weights.tolist())
    return f'{{\n{fields}  "weights": [\n{rows}\n  ]\n}}\n'
