"""Makes a tree shorter without changing any choice that it makes.

Algebra is not enough: floats round, overflow and tie. So each rule here is exact in float64, given
what is known of the values below it. Terminals are taken to be whole numbers from 0 to 255.
"""

import math
from collections import Counter
from functools import reduce
from typing import NamedTuple

from evolab.core.gp.tree import MAX_DEPTH, Tree, depth, fold, is_number, number_token

MOST = 255.0
_EXACT = 2.0**52  # sums and products of whole numbers are exact up to here
_ONE: Tree = ("1",)


class _Known(NamedTuple):
    """A subtree, and what holds of its value on every board."""

    tree: Tree
    low: float
    high: float
    least: float  # no value but 0 is smaller in size
    whole: bool

    @property
    def size(self) -> float:
        return max(-self.low, self.high)

    @property
    def finite(self) -> bool:
        return self.size < math.inf

    @property
    def exact(self) -> bool:
        return self.whole and self.size < _EXACT

    def equals(self, value: float) -> bool:
        return self.low == self.high == value


def simplify(tree: Tree) -> Tree:
    """A tree, never longer, that puts any boards in the same order with the same ties."""
    known = fold(tree, _visit)
    while (bare := _without_offset_or_scale(known)) is not None:
        known = bare
    return known.tree if depth(known.tree) <= MAX_DEPTH else tree


def _visit(token: str, *arguments: _Known) -> _Known:
    known = _rewritten(token, *arguments) or _bounded(token, *arguments)
    if known.low == known.high:
        return _number(known.low)
    if token in "+-*" and known.exact:
        collected = _collected(known.tree)
        return known._replace(tree=collected) if len(collected) < len(known.tree) else known
    return known


def _rewritten(token: str, *arguments: _Known) -> _Known | None:
    """What the function always gives, where that is one of its arguments or a number."""
    if token == "if":
        test, then, otherwise = arguments
        if then.tree == otherwise.tree or test.low > 0:
            return then
        return otherwise if test.high <= 0 else None
    if not arguments:
        return None
    a, b = arguments
    same = a.tree == b.tree
    match token:
        case "+" if a.equals(0):
            return b
        case "+" | "-" if b.equals(0):
            return a
        case "-" if same and a.finite:
            return _number(0)
        case "*" if a.equals(1):
            return b
        case "*" | "/" if b.equals(1):
            return a
        case "/" if b.equals(0) or (same and a.finite):
            return _number(1)
        case "min" | "max" if same or a.high <= b.low:
            return a if token == "min" else b
        case "min" | "max" if b.high <= a.low:
            return b if token == "min" else a
    return None


def _bounded(token: str, *arguments: _Known) -> _Known:
    """Rounding keeps order, so the operation on the arguments' bounds gives true bounds."""
    if not arguments:
        return _number(float(token)) if is_number(token) else _Known((token,), 0, MOST, 1, True)
    tree = (token, *(node for argument in arguments for node in argument.tree))
    unknown = _Known(tree, -math.inf, math.inf, 0, False)  # it may even be NaN
    a, b = arguments[-2:]
    if not (a.finite and b.finite):
        return unknown
    whole, least = a.whole and b.whole, min(a.least, b.least)
    pairs = [(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    match token:
        case "+" | "-":
            ends = [x + y if token == "+" else x - y for x, y in pairs]
            least *= 2.0**-54
        case "*":
            ends, least = [x * y for x, y in pairs], a.least * b.least
        case "/" if b.low > 0 or b.high < 0:
            ends, least, whole = [x / y for x, y in pairs], a.least / b.size, False
        case "/" if b.least > 0:
            ends = [1, a.size / b.least, -a.size / b.least]
            least, whole = min(1, a.least / b.size), False
        case "/":
            return unknown
        case "if":
            ends = [a.low, a.high, b.low, b.high]
        case _:
            ends = [min(pair) if token == "min" else max(pair) for pair in pairs]
    if not all(map(math.isfinite, ends)):
        return unknown
    return _Known(tree, min(ends), max(ends), 1 if whole else least, whole)


def _number(value: float) -> _Known:
    return _Known((number_token(value),), value, value, abs(value) or 1, float(value).is_integer())


def _collected(tree: Tree) -> Tree:
    """The same whole number, with like terms gathered: `a + b + a - b` is `2 * a`."""
    terms = _terms(tree)
    if sum(abs(n) * fold(term, _bounded).size for term, n in terms.items()) >= _EXACT:
        return tree
    signed = sorted(((n < 0, _times(abs(n), term)) for term, n in terms.items() if n), key=_sign)
    if not signed:
        return ("0",)
    negative, first = signed[0]
    start = ("-", "0", *first) if negative else first
    return reduce(lambda sum, term: ("+-"[term[0]], *sum, *term[1]), signed[1:], start)


def _sign(term: tuple[bool, Tree]) -> bool:
    return term[0]


def _times(count: int, term: Tree) -> Tree:
    return (str(count),) if term == _ONE else term if count == 1 else ("*", str(count), *term)


def _terms(tree: Tree) -> Counter[Tree]:
    """A whole-numbered tree as whole multiples of other trees."""

    def visit(token: str, *parts: tuple[_Known, Counter[Tree]]) -> tuple[_Known, Counter[Tree]]:
        known = _bounded(token, *(part for part, _ in parts))
        terms = Counter({known.tree: 1})
        if not (known.exact and all(part.exact for part, _ in parts)):
            return known, terms
        if is_number(token):
            terms = Counter({_ONE: int(known.low)})
        elif token in "+-":
            terms = parts[0][1].copy()
            (terms.update if token == "+" else terms.subtract)(parts[1][1])
        elif token == "*":
            for (factor, _), (_, other) in (parts, parts[::-1]):
                if factor.low == factor.high:
                    terms = Counter({term: n * int(factor.low) for term, n in other.items()})
        return known, terms

    return fold(tree, visit)[1]


def _without_offset_or_scale(known: _Known) -> _Known | None:
    """At the root only order matters: `x + 3` and `2 * x` choose as `x` does, where x is exact."""
    token = known.tree[0]
    if token not in "+-*/":
        return None
    a, b = fold(known.tree, _with_arguments)[1]
    for rest, number in ((a, b), (b, a)) if token in "+*" else ((a, b),):
        value = number.low
        if value == number.high and rest.whole and rest.size < 2.0**30 and abs(value) < 2.0**20:
            if token in "+-" or value > 2.0**-20:
                return rest
    return None


def _with_arguments(token: str, *parts: tuple[_Known, list[_Known]]) -> tuple[_Known, list[_Known]]:
    arguments = [known for known, _ in parts]
    return _bounded(token, *arguments), arguments
