"""The rules on bitboards: bit 0 is a1, bit 7 is h1 and bit 63 is h8.

The functions have no branches, so they serve one `np.uint64`, an array of them, and vector loops.
"""

from typing import Any, TypeAlias

import numpy as np

from evolab.core.errors import InputError
from evolab.core.jit import inline, popcount
from evolab.core.text import excerpt

Bits: TypeAlias = Any  # a np.uint64 or, outside kernels, an array of them

SQUARE_NAMES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")
SQUARES = {name: square for square, name in enumerate(SQUARE_NAMES)}


def parse_square(name: str) -> int:
    try:
        return SQUARES[name.strip().lower()]
    except KeyError:
        raise InputError(f"'{excerpt(name)}' is not a square: they run from a1 to h8.") from None


def mask_of(names: str) -> int:
    """The bitboard of squares named with spaces between them, as in `"a1 h8"`."""
    return sum({1 << parse_square(name) for name in names.split()})


def squares_of(bits: Bits) -> list[int]:
    """The squares of one bitboard, in the order a1, b1, ... h8."""
    mask = int(bits)
    return [square for square in range(64) if mask >> square & 1]


def images(square: int) -> tuple[int, ...]:
    """Where the board's eight symmetries take a square. The first four keep the start position."""
    turned = 8 * (square % 8) + square // 8
    return tuple(image ^ flip for flip in (0, 63, 7, 56) for image in (square, turned))


def symmetric(names: str) -> int:
    """The bitboard of the named squares and all their mirror images."""
    return sum({1 << image for square in squares_of(mask_of(names)) for image in images(square)})


START_BLACK = np.uint64(mask_of("d5 e4"))
START_WHITE = np.uint64(mask_of("d4 e5"))
NONE = np.uint64(0)
ONE = np.uint64(1)
NOT_A = np.uint64(0xFEFEFEFEFEFEFEFE)
NOT_H = np.uint64(0x7F7F7F7F7F7F7F7F)
INNER_FILES = NOT_A & NOT_H


@inline
def _runs(origins: Bits, discs: Bits, step: int) -> tuple[Bits, Bits]:
    """The unbroken runs of `discs` that lead away from `origins`, up and down one line."""
    pairs = discs & (discs << step)
    up = discs & (origins << step)
    up = up | discs & (up << step)
    up = up | pairs & (up << 2 * step)
    up = up | pairs & (up << 2 * step)
    pairs = pairs >> step
    down = discs & (origins >> step)
    down = down | discs & (down >> step)
    down = down | pairs & (down >> 2 * step)
    down = down | pairs & (down >> 2 * step)
    return up, down


@inline
def _ends(mine: Bits, theirs: Bits, step: int) -> Bits:
    up, down = _runs(mine, theirs, step)
    return up << step | down >> step


@inline
def legal_moves(mine: Bits, theirs: Bits) -> Bits:
    """The squares where the owner of `mine` may play."""
    inner = theirs & INNER_FILES  # so that no run wraps from one rank to the next
    straight = _ends(mine, inner, 1) | _ends(mine, theirs, 8)
    return (straight | _ends(mine, inner, 7) | _ends(mine, inner, 9)) & ~(mine | theirs)


@inline
def _closed(mine: Bits, theirs: Bits, move: Bits, step: int) -> Bits:
    up, down = _runs(move, theirs, step)
    return up * np.uint64(up << step & mine != NONE) | down * np.uint64(down >> step & mine != NONE)


@inline
def flips(mine: Bits, theirs: Bits, move: Bits) -> Bits:
    """The discs that turn when the owner of `mine` plays on the one empty square in `move`."""
    inner = theirs & INNER_FILES
    straight = _closed(mine, inner, move, 1) | _closed(mine, theirs, move, 8)
    return straight | _closed(mine, inner, move, 7) | _closed(mine, inner, move, 9)


@inline
def after_move(mine: Bits, theirs: Bits, move: Bits) -> tuple[Bits, Bits]:
    """The mover's discs and the opponent's after a legal move."""
    turned = flips(mine, theirs, move)
    return mine | turned | move, theirs ^ turned


@inline
def neighbours(squares: Bits) -> Bits:
    """Every square that touches one of `squares`."""
    beside = squares << 1 & NOT_A | squares >> 1 & NOT_H
    row = squares | beside
    return beside | row << 8 | row >> 8


@inline
def final_margin(mine: Bits, theirs: Bits) -> Any:
    """My lead in a finished game, with the empty squares counted for the winner."""
    lead = popcount(mine) - popcount(theirs)
    return lead + np.sign(lead) * popcount(~(mine | theirs))
