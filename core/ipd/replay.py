"""One game, a round at a time, in plain Python: to replay a match, or to play against a person."""

from typing import Any, NamedTuple

import numpy as np

from evolab.core.ipd.game import HABIT, REPLIES, START, WORD, next_replies, slips
from evolab.core.ipd.rules import Rules, earnings
from evolab.core.ipd.strategy import Strategy, players
from evolab.core.jit import interpreted


class Round(NamedTuple):
    """Both moves as they came out (True defects), and which of them noise had reversed."""

    moves: tuple[bool, bool]
    slipped: tuple[bool, bool] = (False, False)

    def letter(self, side: int) -> str:
        """C or D, in lower case for a slip."""
        return ("cd" if self.slipped[side] else "CD")[self.moves[side]]


class Seat:
    """A strategy in the middle of a game."""

    def __init__(self, strategy: Strategy) -> None:
        row = players([strategy])[0]
        self._replies, self._habit = row[REPLIES], row[HABIT]
        self._played = 0
        self.memory = int(row[START])

    def move(self) -> bool:
        """Whether it defects now."""
        wronged = np.uint64(self.memory & 1)
        self._replies = next_replies(self._replies, self._habit, self._played, wronged)
        return bool(int(self._replies) >> self.memory & 1)

    def see(self, mine: bool, theirs: bool) -> None:
        self.memory = remembered(self.memory, mine, theirs)
        self._played += 1

    def answer(self, theirs: bool) -> Round:
        """A round against a move that it does not see in advance. The strategy's move is first."""
        mine = self.move()
        self.see(mine, theirs)
        return Round((mine, theirs))


def remembered(memory: Any, mine: Any, theirs: Any) -> Any:
    """The memory after one more round. Takes arrays too."""
    return (memory << 2 | mine << 1 | theirs) & 63


def replay(
    a: Strategy, b: Strategy, rounds: int, noise: float | None, key: np.uint64
) -> list[Round]:
    """The first game that the kernel plays for this key."""
    first, second = Seat(a), Seat(b)
    game, flips = [], 0
    for played in range(rounds):
        if noise and played % WORD == 0:
            flips = int(interpreted(slips)(noise, key, played, 0, 1)[0])
        slipped, flips = (bool(flips & 2), bool(flips & 1)), flips >> 2
        moves = first.move() ^ slipped[0], second.move() ^ slipped[1]
        first.see(*moves)
        second.see(*moves[::-1])
        game.append(Round(moves, slipped))
    return game


def totals(game: list[Round], rules: Rules) -> tuple[float, float]:
    a, b = (sum(each.moves[side] for each in game) for side in (0, 1))
    both = sum(all(each.moves) for each in game)
    return earnings(a, b, both, len(game), rules), earnings(b, a, both, len(game), rules)
