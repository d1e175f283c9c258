import numpy as np
import pytest

from evolab.core.errors import InputError, UnknownNameError
from evolab.core.othello.board import images, mask_of
from evolab.core.othello.features import FEATURES, PAPER_SETS, Feature, feature_values
from evolab.core.othello.squares import EMPTY, MINE, THEIRS, evaluate
from tests import plain_othello as plain
from tests.plain_othello import BOARD, CORNERS, around

BOARDS = plain.sample_boards()


def ring(number):
    return {(x, y) for x, y in BOARD if min(x, y, 7 - x, 7 - y) == number}


def beside(squares):
    return set().union(*map(around, squares))


# What each side's feature counts, given that side's discs, the other's and the empty squares.
COUNTED = {
    "discs": lambda own, other, empty: own,
    "corners": lambda own, other, empty: own & CORNERS,
    "edges": lambda own, other, empty: own & ring(0) - CORNERS,
    "near_corners": lambda own, other, empty: own & beside(CORNERS),
    "near_edges": lambda own, other, empty: own & ring(1),
    "mobility": lambda own, other, empty: plain.moves(own, other),
    "corner_moves": lambda own, other, empty: [
        c for c in CORNERS & empty if plain.turned(own, other, c)
    ],
    "frontier": lambda own, other, empty: own & beside(empty),
    "potential_mobility": lambda own, other, empty: empty & beside(other),
    "stable": lambda own, other, empty: plain.stable(own, other),
    "x_squares": lambda own, other, empty: own & beside(CORNERS & empty) & ring(1),
    "c_squares": lambda own, other, empty: own & beside(CORNERS & empty) & ring(0),
}


@pytest.mark.parametrize("name", COUNTED)
def test_a_feature_is_what_a_person_would_count(name):
    boards = [tuple(map(plain.cells, sides)) for sides in BOARDS.T]
    expected = [len(COUNTED[name](own, other, BOARD - own - other)) for own, other in boards]
    assert any(expected)
    assert feature_values(FEATURES, [f"my_{name}"], *BOARDS)[:, 0].tolist() == expected
    assert feature_values(FEATURES, [f"opp_{name}"], *BOARDS[::-1])[:, 0].tolist() == expected


def test_the_papers_regions_have_the_stated_sizes():
    names = ["black", "black_corners", "black_edges", "black_near_corners", "black_near_edges"]
    assert feature_values(FEATURES, names, [2**64 - 1], [0]).tolist() == [[64, 4, 24, 12, 20]]
    assert [len(PAPER_SETS[name]) for name in ("original", "reduced", "increased")] == [9, 4, 11]


def test_a_stable_disc_is_never_turned():
    for seed in range(20):
        black, white = np.array(
            [(p.black, p.white) for p in plain.random_game(seed).positions], np.uint64
        ).T
        (stable,) = evaluate([MINE.stable()], black, white)
        assert not np.any(np.bitwise_or.accumulate(stable) & ~black)
        assert stable[-1] or not black[-1]


def test_formulas_shift_without_wrapping_and_see_parity():
    mine, theirs = np.uint64(mask_of("a1 d4 h8")), np.uint64(mask_of("h4 a5"))
    formulas = [MINE.shifted(1, 0), THEIRS.shifted(-1, -2), MINE.shifted(0, 0), EMPTY.if_odd() & 1]
    expected = [mask_of("b1 e4"), mask_of("g2"), mine, 1]
    assert evaluate(formulas, mine, theirs) == expected
    assert evaluate([THEIRS.if_odd(), MINE - mask_of("d4")], mine, theirs) == [0, mask_of("a1 h8")]


def test_the_kernel_and_numpy_agree_on_every_feature():
    compiled = feature_values(FEATURES, FEATURES.names, *BOARDS, compiled=True)
    assert (
        compiled.tolist()
        == feature_values(FEATURES, FEATURES.names, *BOARDS, compiled=False).tolist()
    )


@pytest.mark.parametrize("symmetry", [1, 4])
def test_every_feature_is_the_same_on_a_mirrored_board(symmetry):
    mirrored = sum((BOARDS >> square & 1) << images(square)[symmetry] for square in range(64))
    values = feature_values(FEATURES, FEATURES.names, *BOARDS)
    assert np.array_equal(feature_values(FEATURES, FEATURES.names, *mirrored), values)


def test_names_are_read_in_any_spelling():
    spellings = ["white", "Black_Near-Edges", " opp mobility "]
    assert [FEATURES[name].name for name in spellings] == [
        "opp_discs",
        "my_near_edges",
        "opp_mobility",
    ]
    assert "black" in FEATURES
    assert "blacks" not in FEATURES
    with pytest.raises(UnknownNameError, match="Did you mean 'my_mobility'"):
        FEATURES["my_mobilty"]


def test_a_user_adds_squares_or_a_formula_without_changing_the_built_in_registry():
    contact = Feature(
        "contact", "My discs that touch theirs.", "contact", MINE & THEIRS.neighbours()
    )
    registry = FEATURES.with_regions({"top": mask_of("a1 b1 h8")}).with_features(contact)
    sides = [mask_of("a1 h8 d4")], [mask_of("b1 e5")]
    for compiled in (False, True):
        values = feature_values(registry, ["my_top", "white_top", "contact"], *sides, compiled)
        assert values.tolist() == [[2, 1, 2]]
    assert "my_top" not in FEATURES


@pytest.mark.parametrize(
    ("regions", "message"),
    [
        ({"corners": 1}, "already a feature 'my_corners'"),
        ({"a)b": 1}, "cannot name a feature"),
        ({"": 1}, "cannot name a feature"),
        ({"x" * 100: 1}, "at most 80 characters"),
        ({"none": 0}, "needs 1 to 64 squares"),
    ],
)
def test_a_bad_set_of_squares_is_refused(regions, message):
    with pytest.raises(InputError, match=message):
        FEATURES.with_regions(regions)


@pytest.mark.parametrize("name", ["min", "if", "white_hot"])
def test_a_feature_cannot_take_a_name_that_trees_read_otherwise(name):
    with pytest.raises(InputError, match="cannot name a feature"):
        FEATURES.with_features(Feature(name, "", "", MINE))


def test_no_boards_or_no_names_give_an_empty_table():
    assert feature_values(FEATURES, ["black"], [], []).shape == (0, 1)
    assert feature_values(FEATURES, [], [1], [2]).shape == (1, 0)
    with pytest.raises(InputError, match="one bitboard each"):
        feature_values(FEATURES, ["black"], [1, 2], [4])
