"""What a strategy does, found by playing it. Every test here is without noise."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolab.core.ipd.game import REPLIES, START
from evolab.core.ipd.genome import genome_words, reply_bits
from evolab.core.ipd.replay import Seat, remembered
from evolab.core.ipd.strategy import CLASSICS, Strategy, players

OPENING = 10  # moves of the opponent over which behaviours are compared
# Against steady cooperation a strategy has only eight memories, so it cycles within eleven rounds.
_CALM, _AFTER, _STEADY = 20, 30, 10


class Trait(NamedTuple):
    name: str
    holds: bool
    test: str


def traits(strategy: Strategy) -> list[Trait]:
    calm = _answers(strategy, [False] * (_CALM + 1 + _AFTER))
    crossed = _answers(strategy, [False] * _CALM + [True] + [False] * _AFTER)
    hits_back = any(crossed[t] and not calm[t] for t in range(_CALM + 1, _CALM + 4))
    return [
        Trait("nice", not any(calm), "Does it always cooperate with an opponent who always does?"),
        Trait(
            "provocable",
            hits_back,
            f"When that opponent defects once, in round {_CALM + 1}, does it defect within "
            "three rounds, where it would have cooperated?",
        ),
        Trait(
            "forgiving",
            not any(crossed[-_STEADY:]),
            f"Is it cooperating for good {_AFTER - _STEADY} rounds after that defection?",
        ),
    ]


def reachable(strategy: Strategy) -> set[int]:
    """The entries of its own table that some opponent can make it use."""
    found, waiting = set(), [genome_words(strategy.genome, strategy.memory)[1]]
    while waiting:
        if (memory := waiting.pop() % reply_bits(strategy.memory)) not in found:
            found.add(memory)
            waiting += [remembered(memory, int(strategy.genome[memory]), move) for move in (0, 1)]
    return found


def nearest_classic(strategy: Strategy) -> tuple[Strategy, float]:
    """The classic that most often makes the same move, over every opening, and how often."""
    agreement = (_classic_behaviours() == _behaviour(strategy)).mean(axis=(1, 2))
    return CLASSICS[int(agreement.argmax())], float(agreement.max())


def _answers(strategy: Strategy, script: list[bool]) -> list[bool]:
    seat = Seat(strategy)
    return [seat.answer(move).moves[0] for move in script]


def _behaviour(strategy: Strategy) -> NDArray[np.uint64]:
    """Its moves, by round and by the opponent's opening."""
    row, openings = players([strategy])[0], np.arange(2**OPENING, dtype=np.uint64)
    memory, moves = np.full_like(openings, row[START]), []
    for played in range(OPENING + 1):
        moves.append(row[REPLIES] >> memory & 1)
        memory = remembered(memory, moves[-1], openings >> played & 1)
    return np.array(moves)


@cache
def _classic_behaviours() -> NDArray[np.uint64]:
    return np.array([_behaviour(classic) for classic in CLASSICS])
