from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolab.core.errors import InputError
from evolab.core.gp.forest import Forest
from evolab.core.gp.tree import MAX_DEPTH, MAX_NODES, depth, format_tree, parse_tree
from tests.trees import PAPER_TREES, trees


@pytest.mark.parametrize(("text", "size", "levels"), PAPER_TREES)
def test_the_papers_trees_have_its_len_and_dep_and_print_as_it_does(text, size, levels):
    tree = parse_tree(text)
    assert (len(tree), depth(tree), format_tree(tree)) == (size, levels, text)


@pytest.mark.parametrize(
    "text",
    [
        "(- a(* b 10))",
        "\ufeffRPB: ( - A\r\n\t( * B 10.0 ))\n",
        "(\u2212 a\u00a0(\u00d7 b +1e1))",
        "( - ( a ) ( * ( b ) 10 ))",
    ],
)
def test_trees_are_read_as_people_type_them(text):
    assert parse_tree(text) == ("-", "a", "*", "b", "10")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("( + a )", "takes 2 arguments, but has 1"),
        ("( + a b c )", "but has 3"),
        ("( + a ( * b c )", "lacks 1 closing"),
        ("( + a b ))", "too many"),
        ("a + b", "function comes first"),
        ("( a + b )", "must be followed by"),
        ("( pow a b )", "'pow'"),
        ("+ a b", "needs a '\\('"),
        ("( + a 1e999 )", "too large"),
        ("( + a " * MAX_DEPTH + "a" + " )" * MAX_DEPTH, "levels deep"),
        ("( + " + "a " * MAX_NODES + ")", "at most 2,000 nodes"),
        ("(" * 10**6, "characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_tree_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_tree(text)


def test_the_deepest_tree_allowed_is_read():
    assert depth(parse_tree("( + a " * 99 + "a" + " )" * 99)) == MAX_DEPTH


@given(trees(), st.integers(0, 200), st.integers(0, 5), st.text(max_size=4))
def test_a_mangled_tree_is_refused_or_reads_back(tree, place, dropped, junk):
    text = format_tree(tree)
    assert parse_tree(text) == tree
    with suppress(InputError):
        tree = parse_tree(text[:place] + junk + text[place + dropped :])
    assert depth(tree) <= len(tree)


@given(st.lists(trees(), min_size=1, max_size=5), st.data())
def test_a_forest_gives_back_the_trees_taken_from_it(some, data):
    order = data.draw(st.lists(st.integers(0, len(some) - 1)))
    taken = Forest.of(some).take(order)
    assert [taken.tree(i) for i in range(len(order))] == [some[i] for i in order]
