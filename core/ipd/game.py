"""The game kernel: many games in lockstep, a round at a time, so that the loops vectorise.

A player is a row of three words: its replies to the 64 memories, its starting memory and its
habit. A game's history is one word too, two bits a round (the first player's move, then the
second's), the last round lowest. Its low six bits are therefore the first player's memory.
"""

import numpy as np
from numpy.typing import NDArray

from evolab.core.ipd.bits import ALL, ONE, ZERO, Words, binary_digits, random_bits
from evolab.core.jit import inline, jitable, kernel, lowest_bit, popcount
from evolab.core.rng import draw

# For each player, the rounds in which it defected, in which its opponent did, and in which both did.
Tally = NDArray[np.int64]

REPLIES, START, HABIT = range(3)
# What a memory of three rounds cannot hold once there is noise: see `next_replies`.
NO_HABIT, GRUDGE, CYCLE = range(3)

MAX_ROUNDS = 1_000_000
WORD = 32  # rounds in a word of history
_LANES = 512  # games in lockstep: their words fit the first-level cache
_FIELD = 21  # a game's three counts travel in one integer, with room for MAX_ROUNDS in each
_TWO, _THREE, _MEMORY = np.uint64(2), np.uint64(3), np.uint64(63)
_SECOND = np.uint64(0x5555555555555555)  # the second player's moves


@kernel
def play_all(
    first: Words, second: Words, within: bool, rounds: int, noise: float, key: np.uint64
) -> tuple[Tally, Tally]:
    """Each of `first` plays each of `second`, and both sides are tallied.

    With `within`, the two are the same players: each pair meets once, and nobody meets itself.
    """
    tallies = np.zeros((len(first), 3), np.int64), np.zeros((len(second), 3), np.int64)
    facing = _facing(second)
    pairs = np.empty((2, _LANES), np.uint32)
    lanes = np.empty((6, _LANES), np.uint64)
    counts = np.empty(_LANES, np.int64)
    i, j, games = 0, int(within), 0
    while i < len(first):
        n = 0
        while n < _LANES and i < len(first):
            take = min(_LANES - n, len(second) - j)
            for step in range(take):
                k, other = np.uint64(n + step), np.uint64(j + step)
                pairs[0, k], pairs[1, k] = i, other
                lanes[0, k], lanes[1, k] = first[i, REPLIES], facing[REPLIES, other]
                lanes[2, k], lanes[3, k] = first[i, START], facing[START, other]
            n, j = n + take, j + take
            if j == len(second):
                i, j = i + 1, i + 2 if within else 0
            if j > len(second):
                i = len(first)
        if noise > 0:
            _play_noisy(lanes, n, counts, rounds, noise, key, games, first, second, pairs)
        else:
            _play_exact(lanes, n, counts, rounds)
        games += n
        for lane in range(n):
            count, a, b = counts[lane], pairs[0, lane], pairs[1, lane]
            mine, theirs = count & (1 << _FIELD) - 1, count >> _FIELD & (1 << _FIELD) - 1
            tallies[0][a, 0] += mine
            tallies[0][a, 1] += theirs
            tallies[0][a, 2] += count >> 2 * _FIELD
            tallies[1][b, 0] += theirs
            tallies[1][b, 1] += mine
            tallies[1][b, 2] += count >> 2 * _FIELD
    return tallies


@inline
def next_replies(replies: np.uint64, habit: np.uint64, played: int, wronged: bool) -> np.uint64:
    """A player's replies once `played` rounds are over; `wronged` if it was just defected on."""
    if habit == GRUDGE:
        return ALL if wronged or replies == ALL else ZERO
    if habit == CYCLE:
        return ALL if played % 3 == 2 else ZERO
    return replies


@jitable
def noise_digits(noise: float) -> Words:
    chances = np.empty(64, np.float64)
    for bit in range(64):
        chances[bit] = noise
    return binary_digits(chances)


@inline
def slips(digits: Words, key: np.uint64, game: int, played: int) -> np.uint64:
    """The moves that noise flips in the next WORD rounds: two bits a round, the first lowest."""
    return random_bits(digits, 64, draw(key, np.uint64(game)), played // WORD)


@jitable
def _facing(players: Words) -> Words:
    """Replies and starting memories, by column, indexed by the opponent's view of the history."""
    facing = np.empty((2, len(players)), np.uint64)
    for i in range(len(players)):
        replies, start = players[i, REPLIES], players[i, START]
        replies = _swapped(replies, np.uint64(0x2222222222222222), np.uint64(1))
        replies = _swapped(replies, np.uint64(0x00F000F000F000F0), np.uint64(4))
        facing[REPLIES, i] = _swapped(replies, np.uint64(0x00000000FFFF0000), np.uint64(16))
        facing[START, i] = _swapped(start, _SECOND, ONE)
    return facing


@inline
def _swapped(bits: np.uint64, mask: np.uint64, gap: np.uint64) -> np.uint64:
    """The bits under `mask` change places with those `gap` higher."""
    differ = (bits ^ bits >> gap) & mask
    return bits ^ differ ^ differ << gap


@inline
def _reply(replies: np.uint64, history: np.uint64) -> np.uint64:
    return replies >> (history & _MEMORY) & ONE


@inline
def _next(history: np.uint64, mine: np.uint64, theirs: np.uint64) -> np.uint64:
    return history << _TWO | _reply(mine, history) << ONE | _reply(theirs, history)


@inline
def _count(history: np.uint64) -> np.int64:
    mine, theirs = history >> ONE & _SECOND, history & _SECOND
    packed = popcount(mine) | popcount(theirs) << _FIELD | popcount(mine & theirs) << 2 * _FIELD
    return np.int64(packed)


@inline
def _last(rounds: int) -> np.uint64:
    """A mask over the last `rounds` rounds of a history."""
    return ALL >> np.uint64(2 * (WORD - rounds)) if rounds else ZERO


@jitable
def _play_noisy(
    lanes: Words,
    n: int,
    counts: Tally,
    rounds: int,
    noise: float,
    key: np.uint64,
    games: int,
    first: Words,
    second: Words,
    pairs: NDArray[np.uint32],
) -> None:
    mine, theirs, my_history, their_history = lanes[0], lanes[1], lanes[2], lanes[3]
    flips = lanes[4]
    digits = noise_digits(noise)
    habits = ZERO
    for k in range(n):
        counts[k] = 0
        habits |= first[pairs[0, k], HABIT] | second[pairs[1, k], HABIT]
    for played in range(0, rounds, WORD):
        span = min(WORD, rounds - played)
        for k in range(n):
            flips[k] = slips(digits, key, games + k, played)
        for t in range(span):
            for k in range(n if habits else 0):
                a, b, over = first[pairs[0, k], HABIT], second[pairs[1, k], HABIT], played + t
                mine[k] = next_replies(mine[k], a, over, bool(my_history[k] & ONE))
                theirs[k] = next_replies(theirs[k], b, over, bool(my_history[k] & _TWO))
            for k in range(n):
                moves = _reply(mine[k], my_history[k]) << ONE | _reply(theirs[k], their_history[k])
                moves ^= flips[k] >> np.uint64(2 * t) & _THREE
                my_history[k] = my_history[k] << _TWO | moves
                their_history[k] = their_history[k] << _TWO | moves
        for k in range(n):
            counts[k] += _count(my_history[k] & _last(span))


@jitable
def _play_exact(lanes: Words, n: int, counts: Tally, rounds: int) -> None:
    """Without noise a game cycles. Nearly always one word shows the cycle, and so the rest."""
    mine, theirs, history, their_history = lanes[0], lanes[1], lanes[2], lanes[3]
    repeats = lanes[4]
    span = min(WORD, rounds)
    for _ in range(min(4, span)):  # the starting memories differ, until they are forgotten
        for k in range(n):
            moves = _reply(mine[k], history[k]) << ONE | _reply(theirs[k], their_history[k])
            history[k] = history[k] << _TWO | moves
            their_history[k] = their_history[k] << _TWO | moves
    for _ in range(4, span):
        for k in range(n):
            history[k] = _next(history[k], mine[k], theirs[k])
    if rounds <= WORD:
        for k in range(n):
            counts[k] = _count(history[k] & _last(span))
        return

    # By the cycle's length: its mask, the whole laps left, and the mask of the last, partial lap.
    cycle, laps, partial = lanes[5, :WORD], lanes[5, WORD:], lanes[5, 2 * WORD :]
    for length in range(1, WORD):
        cycle[length], laps[length] = _last(length), (rounds - WORD) // length
        partial[length] = _last(length) & ~_last(length - (rounds - WORD) % length)
    for k in range(n):
        repeats[k] = _repeats(history[k])
    for k in range(n):
        seen = history[k]
        if repeats[k]:
            period = np.uint64(lowest_bit(repeats[k])) >> ONE
            rest = np.int64(laps[period]) * _count(seen & cycle[period])
            counts[k] = _count(seen) + rest + _count(seen & partial[period])
        else:
            counts[k] = _count(seen) + _play_on(seen, mine[k], theirs[k], rounds - WORD)


@inline
def _repeats(history: np.uint64) -> np.uint64:
    """Bit 2n is set if the memory was the same n rounds ago as it is now."""
    differ = ZERO
    for back in range(3):
        earlier = history >> np.uint64(2 * back)
        differ |= earlier ^ (earlier & _THREE) * _SECOND
    return ~(differ | differ >> ONE) & _SECOND >> np.uint64(4) & ~ONE


@inline
def _play_on(history: np.uint64, mine: np.uint64, theirs: np.uint64, left: int) -> np.int64:
    """Counts the rounds `left` of a game whose cycle is late or long. None is longer than 64."""
    count = marked_count = np.int64(0)
    mark, since = history & _MEMORY, 0
    while left:
        history = _next(history, mine, theirs)
        count += _count(history & _THREE)
        left, since = left - 1, since + 1
        if history & _MEMORY == mark:
            count += left // since * (count - marked_count)
            left %= since
        elif since == 64:
            mark, marked_count, since = history & _MEMORY, count, 0
    return count
