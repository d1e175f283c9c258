"""A fitted preference as trees, to enter generation 0."""

from collections.abc import Mapping, Sequence

from evolab.core.gp.tree import Tree, number_token


def preference_trees(weights: Mapping[str, float]) -> list[Tree]:
    """The weighted sum of all the terms, then of ever fewer, dropping the last."""
    terms = [("*", number_token(weight), name) for name, weight in weights.items()]
    return [_sum(terms[:count]) for count in range(len(terms), 0, -1)]


def _sum(terms: Sequence[Tree]) -> Tree:
    """Balanced, so that the tree stays shallow."""
    if len(terms) == 1:
        return terms[0]
    half = (len(terms) + 1) // 2
    return ("+", *_sum(terms[:half]), *_sum(terms[half:]))
