"""The game kernel: many games in lockstep, a round at a time, so that the loops vectorise.

A player is a row of three words: its replies to the 64 memories, its starting memory and its
habit. A game's history is one word too, two bits a round (the first player's move, then the
second's), the last round lowest. Its low six bits are therefore the first player's memory.
"""

import numpy as np
from numpy.typing import NDArray

from evolab.core.ipd.bits import ALL, ONE, ZERO, Words, random_words
from evolab.core.jit import inline, jitable, kernel, lowest_bit, popcount
from evolab.core.rng import draw

# For each player, the rounds in which it defected, its opponent did, and both did.
Tally = NDArray[np.int64]

REPLIES, START, HABIT = range(3)
# What three rounds of memory cannot hold once there is noise: see `next_replies`.
NO_HABIT, GRUDGE, CYCLE = range(3)

MAX_ROUNDS = 1_000_000
WORD = 32  # rounds in a word of history

# The games in play are the columns ("lanes") of one array, small enough for the first-level cache.
_LANES = 512
_A, _B, _A_REPLIES, _B_REPLIES, _A_HISTORY, _B_HISTORY, _COUNTS, _A_HABIT, _B_HABIT = range(9)
# A game's three counts travel in one word, in fields that have room for MAX_ROUNDS.
_FIELD, _FIELD_MASK = np.uint64(21), np.uint64(2**21 - 1)
_TWO, _THREE, _MEMORY = np.uint64(2), np.uint64(3), np.uint64(63)
_B_MOVES = np.uint64(0x5555555555555555)
_LAST = np.array([4**rounds - 1 for rounds in range(WORD + 1)], np.uint64)  # masks over histories


@kernel
def play_all(
    first: Words, second: Words, within: bool, rounds: int, noise: float | None, key: np.uint64
) -> tuple[Tally, Tally]:
    """Each of `first` plays each of `second`, and both sides are tallied.

    With `within` the two are the same players: each pair meets once, nobody meets itself, and
    both tallies are one.
    """
    a_tally = np.zeros((len(first), 3), np.int64)
    b_tally = a_tally if within else np.zeros((len(second), 3), np.int64)
    facing = np.empty((len(second), 2), np.uint64)
    for j in range(len(second)):  # re-indexed once, so that one history serves both players
        replies = _swapped(second[j, REPLIES], np.uint64(0x2222222222222222), np.uint64(1))
        replies = _swapped(replies, np.uint64(0x00F000F000F000F0), np.uint64(4))
        facing[j, REPLIES] = _swapped(replies, np.uint64(0x00000000FFFF0000), np.uint64(16))
        facing[j, START] = _swapped(second[j, START], _B_MOVES, ONE)
    lanes = np.empty((9, _LANES), np.uint64)
    games = len(first) * (len(first) - 1) // 2 if within else len(first) * len(second)
    a, b = ZERO, np.uint64(within)
    for done in range(0, games, _LANES):
        n = min(_LANES, games - done)
        for k in range(n):
            lanes[_A, k], lanes[_B, k] = a, b
            lanes[_A_REPLIES, k], lanes[_B_REPLIES, k] = first[a, REPLIES], facing[b, REPLIES]
            lanes[_A_HISTORY, k], lanes[_B_HISTORY, k] = first[a, START], facing[b, START]
            b += ONE
            if b == np.uint64(len(second)):
                a, b = a + ONE, a + _TWO if within else ZERO
        if noise is None:  # decided when compiling, so a run compiles only the half that it needs
            _play_exact(lanes, n, rounds)
        else:
            _play_noisy(lanes, n, rounds, noise, key, done, first, second)
        for k in range(n):
            i, other, counts = lanes[_A, k], lanes[_B, k], lanes[_COUNTS, k]
            mine, theirs = np.int64(counts & _FIELD_MASK), np.int64(counts >> _FIELD & _FIELD_MASK)
            both = np.int64(counts >> _FIELD + _FIELD)
            a_tally[i, 0] += mine
            a_tally[i, 1] += theirs
            a_tally[i, 2] += both
            b_tally[other, 0] += theirs
            b_tally[other, 1] += mine
            b_tally[other, 2] += both
    return a_tally, b_tally


@inline
def next_replies(
    replies: np.uint64, habit: np.uint64, played: int, wronged: np.uint64
) -> np.uint64:
    """A player's replies once `played` rounds are over; `wronged` if it was just defected on."""
    if habit == GRUDGE:
        return ALL if wronged or replies == ALL else ZERO
    if habit == CYCLE:
        return ALL if played % 3 == 2 else ZERO
    return replies


@jitable
def slips(noise: float, key: np.uint64, played: int, first: int, games: int) -> Words:
    """For each game, the moves that noise flips in the next WORD rounds, the first round lowest."""
    return random_words(np.full(64, noise), draw(key, np.uint64(played)), first, games)


@jitable
def _play_noisy(
    lanes: Words,
    n: int,
    rounds: int,
    noise: float,
    key: np.uint64,
    done: int,
    first: Words,
    second: Words,
) -> None:
    habits = ZERO
    for k in range(n):
        lanes[_COUNTS, k] = ZERO
        lanes[_A_HABIT, k] = first[lanes[_A, k], HABIT]
        lanes[_B_HABIT, k] = second[lanes[_B, k], HABIT]
        habits |= lanes[_A_HABIT, k] | lanes[_B_HABIT, k]
    for played in range(0, rounds, WORD):
        span, flips = min(WORD, rounds - played), slips(noise, key, played, done, n)
        for t in range(span):
            for k in range(n if habits else 0):
                a, b = lanes[_A_HABIT, k], lanes[_B_HABIT, k]
                a_wronged, b_wronged = lanes[_A_HISTORY, k] & ONE, lanes[_B_HISTORY, k] & _TWO
                lanes[_A_REPLIES, k] = next_replies(lanes[_A_REPLIES, k], a, played + t, a_wronged)
                lanes[_B_REPLIES, k] = next_replies(lanes[_B_REPLIES, k], b, played + t, b_wronged)
            for k in range(n):
                _play_round(lanes, k, flips[k] >> np.uint64(2 * t) & _THREE)
        for k in range(n):
            lanes[_COUNTS, k] += _count(lanes[_A_HISTORY, k] & _LAST[span])


@jitable
def _play_exact(lanes: Words, n: int, rounds: int) -> None:
    """Without noise a game cycles. Nearly always one word shows the cycle, and so all the rest."""
    for _ in range(4):  # the starting memories differ, until they are forgotten
        for k in range(n):
            _play_round(lanes, k, ZERO)
    history, a, b = lanes[_A_HISTORY], lanes[_A_REPLIES], lanes[_B_REPLIES]
    for _ in range(4, WORD, 4):
        for k in range(n):
            seen = history[k]
            for _ in range(4):
                seen = seen << _TWO | _moves(a[k], seen, b[k], seen)
            history[k] = seen
    for k in range(n):
        lanes[_COUNTS, k] = _repeats(history[k])
    spare, left = np.uint64(2 * max(WORD - rounds, 0)), np.uint64(max(rounds - WORD, 0))
    for k in range(n):
        seen, repeats = history[k] >> spare, lanes[_COUNTS, k]
        if repeats:
            period = np.uint64(lowest_bit(repeats)) >> ONE
            cycle = seen & _LAST[period]
            rest = left // period * _count(cycle) + _count(cycle & ~_LAST[period - left % period])
        else:
            rest = _play_on(seen, a[k], b[k], left)
        lanes[_COUNTS, k] = _count(seen) + rest


@inline
def _play_round(lanes: Words, k: int, flips: np.uint64) -> None:
    a, b = lanes[_A_HISTORY, k], lanes[_B_HISTORY, k]
    moves = _moves(lanes[_A_REPLIES, k], a, lanes[_B_REPLIES, k], b) ^ flips
    lanes[_A_HISTORY, k], lanes[_B_HISTORY, k] = a << _TWO | moves, b << _TWO | moves


@inline
def _moves(a: np.uint64, a_history: np.uint64, b: np.uint64, b_history: np.uint64) -> np.uint64:
    return (a >> (a_history & _MEMORY) & ONE) << ONE | b >> (b_history & _MEMORY) & ONE


@inline
def _count(history: np.uint64) -> np.uint64:
    a, b = history >> ONE & _B_MOVES, history & _B_MOVES
    counts = np.uint64(popcount(a & b)) << _FIELD | np.uint64(popcount(b))
    return counts << _FIELD | np.uint64(popcount(a))


@inline
def _repeats(history: np.uint64) -> np.uint64:
    """Bit 2n is set if the memory was the same n rounds ago as it is now."""
    differ = ZERO
    for back in range(3):
        earlier = history >> np.uint64(2 * back)
        differ |= earlier ^ (earlier & _THREE) * _B_MOVES
    return ~(differ | differ >> ONE) & _B_MOVES >> np.uint64(4) & ~ONE


@inline
def _play_on(history: np.uint64, a: np.uint64, b: np.uint64, left: np.uint64) -> np.uint64:
    """Counts the rounds `left` of a game whose cycle is late or long. None is longer than 64."""
    counts = marked_counts = since = ZERO
    mark = history & _MEMORY
    while left:
        history = history << _TWO | _moves(a, history, b, history)
        counts += _count(history & _THREE)
        left, since = left - ONE, since + ONE
        if history & _MEMORY == mark:
            counts += left // since * (counts - marked_counts)
            left %= since
        elif since > _MEMORY:
            mark, marked_counts, since = history & _MEMORY, counts, ZERO
    return counts


@inline
def _swapped(bits: np.uint64, mask: np.uint64, gap: np.uint64) -> np.uint64:
    """The bits under `mask` change places with those `gap` higher."""
    differ = (bits ^ bits >> gap) & mask
    return bits ^ differ ^ differ << gap
