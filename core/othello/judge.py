"""A player's way of valuing boards, in the form that kernels take: square weights or programs."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolab.core.jit import inline

MOST_MOVES = 60  # in one position, as no board has more empty squares
TOP_RANK = 0x7FF0000000000000  # that of infinity


class Judge(NamedTuple):
    blind: bool = False  # plays at random
    weights: NDArray[np.int16] = np.zeros((0, 64), np.int16)  # for each move number and square
    tables: NDArray[np.int16] = np.zeros((0, 2048), np.int16)  # their sums: see `weigh`
    program: NDArray[np.uint64] = np.zeros((0, 6), np.uint64)  # from `program.assemble`
    begins: NDArray[np.int64] = np.zeros(2, np.int64)
    rows: int = 2


def weighing_judge(weights: NDArray[np.int16]) -> Judge:
    """The judge that sums `weights[move number, square]` over its discs less the opponent's."""
    ranks = weights.reshape(-1, 8, 8)
    tables = np.zeros((len(weights), 8, 1), np.int16)
    for file in range(8):
        tables = np.concatenate([tables, tables + ranks[:, :, file, None]], axis=2)
    return Judge(weights=np.array(weights, order="C"), tables=tables.reshape(-1, 2048))


@inline
def weigh(tables: Any, number: int, discs: np.uint64) -> np.int64:
    """The sum of the weights under `discs`, looked up a rank at a time."""
    total = np.int64(0)
    for rank in range(8):
        total += tables[number, np.uint64(256 * rank) + (discs >> 8 * rank & np.uint64(255))]
    return total


@inline
def rank_of(value: np.float64, bits: np.uint64) -> np.int64:
    """An integer in the same order as a float with these bits. A NaN comes last, so never wins."""
    size = np.int64(bits << 1 >> 1)
    return np.int64(-TOP_RANK - 1) if value != value else -size if value < 0 else size
