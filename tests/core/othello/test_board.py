import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolab.core.errors import InputError
from evolab.core.othello import board
from evolab.core.othello.board import NONE, ONE, after_move, flips, legal_moves
from tests import plain_othello as plain

PERFT = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288]


def test_perft_agrees_to_depth_nine():
    mine, theirs = np.array([board.START_BLACK]), np.array([board.START_WHITE])
    counts = []
    for depth in range(1, len(PERFT) + 1):
        moves = legal_moves(mine, theirs)
        counts.append(int(np.maximum(np.bitwise_count(moves), 1).sum()))
        if depth < len(PERFT):
            children = [(mine[moves == 0], theirs[moves == 0])]  # a pass, or a finished game
            for move in ONE << np.arange(64, dtype=np.uint64):
                legal = moves & move != 0
                children.append(after_move(mine[legal], theirs[legal], move))
            theirs, mine = np.concatenate(children, axis=1)
    assert counts == PERFT


@given(st.integers(0, 10**6).map(plain.random_board))
def test_moves_and_flips_follow_the_rules_on_any_board(sides):
    mine, theirs = map(plain.cells, sides)
    assert plain.cells(legal_moves(*sides)) == plain.moves(mine, theirs)
    for square in plain.BOARD - mine - theirs:
        move = np.uint64(plain.bits_of([square]))
        assert plain.cells(flips(*sides, move)) == plain.turned(mine, theirs, square)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("corner", sorted(plain.CORNERS))
def test_the_longest_runs_turn_from_every_corner(corner):
    rays = [ray for step in plain.DIRECTIONS if (ray := plain.ray(corner, step))]
    mine = np.uint64(plain.bits_of(ray[-1] for ray in rays))
    theirs = np.uint64(plain.bits_of(cell for ray in rays for cell in ray[:-1]))
    move = np.uint64(plain.bits_of([corner]))
    assert legal_moves(mine, theirs) & move
    assert flips(mine, theirs, move) == theirs
    assert flips(mine, theirs, NONE) == NONE


def test_neighbours_do_not_wrap_round_the_rim():
    for square in plain.BOARD:
        assert plain.cells(board.neighbours(np.uint64(plain.bits_of([square])))) == plain.around(
            square
        )


@pytest.mark.parametrize(
    ("mine", "theirs", "margin"), [(0b111, 0b1000, 62), (0b1000, 0b111, -62), (0b11, 0b1100, 0)]
)
def test_empty_squares_count_for_the_winner(mine, theirs, margin):
    assert board.final_margin(np.uint64(mine), np.uint64(theirs)) == margin


def test_squares_have_names_and_mirror_images():
    assert [board.parse_square(name) for name in ("a1", " H1 ", "h8")] == [0, 7, 63]
    assert board.symmetric("b1") == board.mask_of("b1 g1 a2 h2 a7 h7 b8 g8")
    openings = board.images(board.parse_square("f5"))[:4]
    assert {board.SQUARE_NAMES[square] for square in openings} == {"f5", "e6", "c4", "d3"}
    with pytest.raises(InputError, match="'i9' is not a square"):
        board.parse_square("i9")
