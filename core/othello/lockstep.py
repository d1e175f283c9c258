"""Plays many one-ply games at once, all at the same move number, so that the loops vectorise.

At each move number, the boards after every legal move of every game are laid out flat and valued
together. Each game keeps the set of its best moves, and one random draw picks among them.
"""

from typing import Any

import numpy as np

from evolab.core.jit import inline, jitable, kernel, lowest_bit, popcount
from evolab.core.othello.board import NONE, ONE, START_BLACK, START_WHITE, after_move, legal_moves
from evolab.core.othello.choice import choose, explores, move_draw
from evolab.core.othello.judge import MOST_MOVES, Judge, rank_of, weigh
from evolab.core.othello.machine import run

LANES = 256  # games at once
WIDTH = 200  # boards valued at once: a tree's rows should fit in the first-level cache
NO_MOVE = 64

# The rows of `games`, which has a column for each lane.
MINE, THEIRS, SIDE, BEST, DRAW, CHOICES, GAME, TREE = range(8)
# The rows of `options`, which has a column for each legal move.
BEFORE_MINE, BEFORE_THEIRS, MOVE, LANE, RANK = range(5)


@kernel
def play_lockstep(
    judges: tuple[Judge, Judge],
    key: np.uint64,
    first: int,
    count: int,
    noise: float,
    alternate: bool,
    discs: Any,
    valued: Any,
    record: Any,
) -> None:
    """Each tree of the first judge plays games `first` to `first + count` against the second.

    Fills a row of `discs` for each tree and game, and of `record` if that has rows. Adds to
    `valued` the boards that each tree valued.
    """
    games = np.zeros((8, LANES + 8), np.uint64)
    options = np.zeros((5, WIDTH), np.uint64)
    bits = np.zeros((max(judges[0].rows, judges[1].rows), WIDTH), np.uint64)
    numbers = bits.view(np.float64)
    for start in range(0, len(discs), LANES):
        lanes = min(LANES, len(discs) - start)
        for i in range(lanes):
            game = first + (start + i) % count
            games[MINE, i], games[THEIRS, i] = START_BLACK, START_WHITE
            games[GAME, i], games[TREE, i] = game, (start + i) // count
            games[SIDE, i] = game & alternate
        for number in range(60):
            _find_moves(games, lanes)
            _draw(games, lanes, key, number, noise, judges[0].blind, judges[1].blind)
            for side in range(2):
                judge, lane = judges[side], 0
                while lane < lanes:
                    tree = games[TREE, lane] if side == 0 else NONE
                    stop = lanes if side else min(lanes, (np.int64(tree) + 1) * count - start)
                    lane, boards = _list_options(games, lane, stop, side, options)
                    if boards:
                        _rank(judge, tree, number, options, boards, bits, numbers)
                        _keep_best(options, boards, games)
                        valued[tree] += boards * (side == 0)
            _move(games, lanes, noise > 0)
            for i in range(lanes if len(record) else 0):
                record[start + i, number] = (
                    lowest_bit(games[BEST, i]) if games[BEST, i] else NO_MOVE
                )
        for i in range(lanes):
            discs[start + i, games[SIDE, i]] = popcount(games[MINE, i])
            discs[start + i, games[SIDE, i] ^ ONE] = popcount(games[THEIRS, i])


@inline
def _find_moves(games: Any, lanes: int) -> None:
    """Every legal move starts out as one of the best. A side that has none passes."""
    for i in range(lanes):
        games[BEST, i] = legal_moves(games[MINE, i], games[THEIRS, i])
    for i in range(lanes):
        if not games[BEST, i]:
            games[MINE, i], games[THEIRS, i] = games[THEIRS, i], games[MINE, i]
            games[SIDE, i] ^= ONE
            games[BEST, i] = legal_moves(games[MINE, i], games[THEIRS, i])


@inline
def _draw(
    games: Any, lanes: int, key: np.uint64, number: int, noise: float, first: bool, second: bool
) -> None:
    """Decides which moves are made at random, and so need not be valued."""
    for i in range(lanes):
        bits = move_draw(key, games[GAME, i], np.uint64(number))
        at_random = explores(bits, noise) | (second if games[SIDE, i] else first)
        choices = popcount(games[BEST, i])
        games[DRAW, i] = bits if at_random | (noise > 0) else NONE
        games[CHOICES, i] = 0 if at_random | (choices == 1) else choices


@inline
def _list_options(games: Any, lane: int, stop: int, side: int, options: Any) -> tuple[int, int]:
    """Lays out the moves of `side` from `lane` on, until `stop` or until there is no more room."""
    boards = NONE
    while lane < stop and boards < WIDTH - MOST_MOVES:
        at = np.uint64(lane)
        if games[SIDE, at] == np.uint64(side):
            moves = games[BEST, at]
            for _ in range(np.int64(games[CHOICES, at])):
                options[BEFORE_MINE, boards] = games[MINE, at]
                options[BEFORE_THEIRS, boards] = games[THEIRS, at]
                options[MOVE, boards] = moves & ~(moves - ONE)
                options[LANE, boards] = at
                moves &= moves - ONE
                boards += ONE
        lane += 1
    return lane, np.int64(boards)


@inline
def _rank(
    judge: Judge, tree: Any, number: int, options: Any, boards: int, bits: Any, numbers: Any
) -> None:
    """Ranks each option by the judge's value of the board after it."""
    padded = (boards + 3) & ~3  # whole vectors
    for i in range(padded):
        mine, theirs = options[BEFORE_MINE, i], options[BEFORE_THEIRS, i]
        bits[0, i], bits[1, i] = after_move(mine, theirs, options[MOVE, i])
    if len(judge.tables):
        # Among one position's moves, only the new disc and the turned ones make a difference.
        for i in range(boards):
            turned = bits[1, i] ^ options[BEFORE_THEIRS, i]
            placed = judge.weights[number, np.uint64(lowest_bit(options[MOVE, i]))]
            options[RANK, i] = 2 * weigh(judge.tables, number, turned) + placed
    else:
        begins = judge.begins
        row = run(judge.program, begins[tree], begins[tree + ONE], bits, numbers, padded)
        for i in range(padded):
            options[RANK, i] = rank_of(numbers[row, i], bits[row, i])


@inline
def _keep_best(options: Any, boards: int, games: Any) -> None:
    previous, best, moves = ~NONE, 0, NONE
    for i in range(boards):
        lane, rank = options[LANE, i], np.int64(options[RANK, i])
        fresh = (lane != previous) | (rank > best)
        best = rank if fresh else best
        moves = moves * np.uint64(not fresh) | options[MOVE, i] * np.uint64(rank == best)
        games[BEST, lane], previous = moves, lane


@inline
def _move(games: Any, lanes: int, noisy: bool) -> None:
    for i in range(lanes):
        move = choose(games[BEST, i], games[DRAW, i])
        games[THEIRS, i], games[MINE, i] = after_move(games[MINE, i], games[THEIRS, i], move)
        games[BEST, i] = move
        games[SIDE, i] ^= ONE
