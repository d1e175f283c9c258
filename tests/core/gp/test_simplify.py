import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from evolab.core.gp.drawing import draw_tree, formula
from evolab.core.gp.simplify import simplify
from evolab.core.gp.tree import format_tree, parse_tree
from tests.trees import trees, value

BOARDS = [dict(zip("abc", counts, strict=True)) for counts in product((0, 1, 3, 64), repeat=3)]


def order(tree):
    """Each board's rank, with ties, and with NaN apart from all."""
    values = np.array([value(tree, board) for board in BOARDS])
    return [-1 if math.isnan(v) else int(np.sum(values < v)) for v in values]


@pytest.mark.parametrize(
    ("tree", "simple"),
    [
        ("( * a ( / b b ))", "a"),
        ("( + a ( * b ( - c c )))", "a"),
        ("( / a ( / b 0 ))", "a"),
        ("( - ( + a b ) ( - b c ))", "( + a c )"),
        ("( - ( + ( + a b ) a ) ( + b ( - b a )))", "( - ( * 3 a ) b )"),
        ("( - ( * ( - 3 1.5 ) a ) b )", "( - ( * 1.5 a ) b )"),
        ("( / ( + ( - a b ) 10 ) 10 )", "( - a b )"),
        ("( if ( + a 1 ) ( max b -1 ) c )", "b"),
        ("( * -2 a )", "( * -2 a )"),
        # These are equal in algebra, but round differently.
        ("( + ( * 0.1 a ) ( + b ( * 0.2 a )))", "( + ( * 0.1 a ) ( + b ( * 0.2 a )))"),
        ("( - ( + a 1e+20 ) 1e+20 )", "0"),
    ],
)
def test_rules(tree, simple):
    assert format_tree(simplify(parse_tree(tree))) == simple


@settings(max_examples=150)
@given(
    trees(("a", "b", "c", "0", "1", "-2", "0.1", "1e+300", "1e-300", "4503599627370497"))
    | trees(("a", "b", "c", "10", "-2"), ("+", "-", "*"))
)
def test_simplifying_keeps_every_order_and_tie(tree):
    simple = simplify(tree)
    assert len(simple) <= len(tree)
    assert order(simple) == order(tree)


@given(trees(("a", "b", "c", "-2", "0.5"), ("+", "-", "*", "min", "max", "if"), most=10))
def test_a_formula_is_the_same_arithmetic(tree):
    board = {"a": 3, "b": 5, "c": 7}
    assert eval(formula(tree), dict(board)) == value(tree, board)


def test_a_formula_keeps_each_division_whole():
    tree = parse_tree("( + ( * a ( / b c )) ( * -2 ( / ( + a b ) ( * b c ))))")
    assert formula(tree) == "a * (b / c) - 2 * ((a + b) / (b * c))"


def test_drawing():
    tree = parse_tree("( - ( + a ( * 2 b )) c )")
    assert draw_tree(tree).split("\n") == ["-", "├ +", "│ ├ a", "│ └ * 2 b", "└ c"]
