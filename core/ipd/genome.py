"""Genomes as the kernels hold them: a row of two words, the replies and the starting memory.

Character i of the text is bit i of the replies. The starting memory follows, oldest move first.
"""

from typing import Any

import numpy as np

from evolab.core.ipd.bits import ALL, ONE, Floats, Words, random_words
from evolab.core.ipd.game import HABIT, NO_HABIT, REPLIES, START
from evolab.core.jit import inline, jitable


@inline
def reply_bits(memory: int) -> int:
    return 1 << 2 * memory


@inline
def genome_length(memory: int) -> int:
    """6, 20 or 70."""
    return reply_bits(memory) + 2 * memory


def genome_words(text: str, memory: int) -> tuple[int, int]:
    replies = reply_bits(memory)
    return int(text[:replies][::-1], 2), int(text[replies:], 2)


def genome_text(genome: Words, memory: int) -> str:
    replies = f"{int(genome[REPLIES]):0{reply_bits(memory)}b}"
    return f"{replies[::-1]}{int(genome[START]):0{2 * memory}b}"


def gene_shares(genomes: Words, memory: int) -> Floats:
    """For each character of the text, the share of `genomes` that have a 1 there."""
    bits = genomes[:, :, None] >> np.arange(64, dtype=np.uint64) & ONE
    shares = bits.mean(axis=0)
    return np.concatenate(
        [shares[REPLIES, : reply_bits(memory)], shares[START, 2 * memory - 1 :: -1]]
    )


@inline
def widening(memory: int) -> np.uint64:
    """The factor that repeats a short table of replies, so that older rounds do not matter."""
    return ALL // (ALL >> np.uint64(64 - reply_bits(memory)))


@jitable
def as_players(genomes: Words, memory: int) -> Words:
    repeat = widening(memory)
    players = np.empty((len(genomes), 3), np.uint64)
    for i in range(len(genomes)):
        players[i, REPLIES] = genomes[i, REPLIES] * repeat
        players[i, START], players[i, HABIT] = genomes[i, START], NO_HABIT
    return players


@jitable
def sample(chances: Floats, memory: int, count: int, key: np.uint64) -> Words:
    """Genomes whose character i is 1 with probability `chances[i]`."""
    width = reply_bits(memory)
    start = np.empty(2 * memory, np.float64)
    for bit in range(2 * memory):
        start[bit] = chances[len(chances) - 1 - bit]
    first: Any = np.int64(0)  # a literal would compile `random_words` a second time
    replies = random_words(chances[:width], key, first, count)
    starts = random_words(start, key, count, count)
    genomes = np.empty((count, 2), np.uint64)
    for i in range(count):
        genomes[i, REPLIES], genomes[i, START] = replies[i], starts[i]
    return genomes


@jitable
def sample_evenly(chance: float, memory: int, count: int, key: np.uint64) -> Words:
    """Genomes whose every character is 1 with the same probability."""
    chances = np.empty(genome_length(memory), np.float64)
    for i in range(len(chances)):
        chances[i] = chance
    return sample(chances, memory, count, key)


@inline
def character(genomes: Words, row: int, place: int, memory: int) -> float:
    """Character `place` of a genome's text, as 0 or 1."""
    if place < reply_bits(memory):
        bits = genomes[row, REPLIES] >> np.uint64(place)
    else:
        bits = genomes[row, START] >> np.uint64(genome_length(memory) - 1 - place)
    return float(bits & ONE)
