"""Trees for tests: random ones, the paper's, and their values by plain arithmetic."""

from hypothesis import strategies as st

from evolab.core.gp.tree import FUNCTIONS, fold, is_number

LEAVES = ("a", "b", "c", "d")

PAPER_TREES = [  # each with its printed len and dep
    (
        "( + ( / ( - white_near_corners black ) black ) ( / ( - black_corners white_edges ) "
        "( * ( * black ( * white white_near_corners )) ( - black black_edges ))))",
        19,
        6,
    ),
    (
        "( / white ( - ( * black_edges ( + white black_corners )) "
        "( - ( + black_edges black_edges ) white_edges )))",
        13,
        5,
    ),
    (
        "( / ( - white_near_edges black_near_edges ) ( * black_near_edges white_near_corners ))",
        7,
        3,
    ),
    (
        "( - ( - ( + white_near_edges black_near_corners ) "
        "( + white_near_corners black_near_edges )) white_near_corners )",
        9,
        4,
    ),
    ("( - white_near_edges black_near_edges )", 3, 2),
    ("( - ( * white_near_edges white_near_edges ) black_near_edges )", 5, 3),
    (
        "( / ( + ( - black white ) ( - white_near_edges white_edges )) "
        "( + ( - white_corners black_corners ) ( / white_near_edges 10 )))",
        15,
        4,
    ),
    (
        "( + white_near_edges ( + white_near_corners "
        "( * black_corners ( + white_near_edges white ))))",
        9,
        5,
    ),
    (
        "( + ( - ( * ( / white_edges black_corners ) ( * black white_edges )) "
        "( * ( / white_edges black ) ( * white_near_corners black ))) ( - black_edges "
        "( - ( - ( + ( * white_near_corners 10 ) ( / ( * black white ) "
        "( * white_edges black_corners ))) white_near_edges ) "
        "( + black_near_edges white_near_edges ))))",
        35,
        8,
    ),
    ("( + ( * ( - white_near_edges white_edges ) 10 ) black_corners )", 7, 4),
]

_ARITHMETIC = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b if b else 1.0,
    "min": min,
    "max": max,
    "if": lambda a, b, c: b if a > 0 else c,
}


def trees(leaves=(*LEAVES, "0", "1", "10", "-2", "0.1"), functions=tuple(FUNCTIONS), most=20):
    def joined(children):
        return st.sampled_from(functions).flatmap(
            lambda name: st.tuples(*[children] * FUNCTIONS[name]).map(lambda c: sum(c, (name,)))
        )

    return st.recursive(st.sampled_from([(leaf,) for leaf in leaves]), joined, max_leaves=most)


def value(tree, counts):
    def visit(token, *arguments):
        if arguments:
            return _ARITHMETIC[token](*arguments)
        return float(token if is_number(token) else counts[token])

    return fold(tree, visit)


def subtrees(tree):
    """The subtree at each node, in prefix order."""
    found = []
    fold(tree, lambda token, *parts: found.append(sum(parts, (token,))) or found[-1])
    return found[::-1]
