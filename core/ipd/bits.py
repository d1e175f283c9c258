"""Biased random bits, 64 at a time: for noise, mutation and PBIL's samples.

Each bit tosses a fair coin until it shows heads. If that takes k tosses, the bit takes the k-th
binary digit of its probability. One random word tosses for all 64 bits, and about eight settle them.
"""

import numpy as np
from numpy.typing import NDArray

from evolab.core.jit import inline, jitable
from evolab.core.rng import draw

Words = NDArray[np.uint64]
Floats = NDArray[np.float64]

PLACES = 30  # binary places kept of a probability
ZERO, ONE, ALL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)


@jitable
def binary_digits(chances: Floats) -> Words:
    """Bit i of word k is digit k of `chances[i]`. Word 0 holds the units: it marks certainty."""
    digits = np.empty(PLACES + 1, np.uint64)
    for place in range(PLACES + 1):
        digits[place] = ZERO
    for bit in range(len(chances)):
        scaled = np.uint64(chances[bit] * 2.0**PLACES + 0.5)
        for place in range(PLACES + 1):
            digits[place] |= (scaled >> np.uint64(PLACES - place) & ONE) << np.uint64(bit)
    return digits


@inline
def random_bits(digits: Words, width: int, key: np.uint64, index: int) -> np.uint64:
    """Word `index` of the stream `key`: `width` bits, each set with its chance in `digits`."""
    bits, tossing = digits[0], ALL >> np.uint64(64 - width)
    first = np.uint64(index) * np.uint64(PLACES)
    # Testing once in five tosses saves more in mispredicted branches than the spare tosses cost.
    for done in range(0, PLACES, 5):
        for toss in range(5):
            place = np.uint64(done + toss + 1)
            heads = draw(key, first + place)
            bits |= tossing & heads & digits[place]
            tossing &= ~heads
        if tossing == ZERO:
            break
    return bits
