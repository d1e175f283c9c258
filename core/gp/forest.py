"""Many trees in flat arrays: the form in which kernels breed and evaluate them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evolab.core.gp.tree import FUNCTIONS, Tree, is_number, number_token, terminals_of

# A node's code is a function's place in FUNCTIONS, NUMBER, or FIRST_TERMINAL + a terminal's place.
ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, IF, NUMBER, FIRST_TERMINAL = range(9)


class Forest(NamedTuple):
    """Tree `i` is nodes `starts[i]` to `starts[i + 1]`, in prefix order."""

    codes: NDArray[np.int32]
    values: NDArray[np.float64]  # a NUMBER node's value, and 0 for every other node
    starts: NDArray[np.int64]
    terminals: tuple[str, ...]

    @classmethod
    def of(cls, trees: Sequence[Tree], terminals: Sequence[str] | None = None) -> "Forest":
        """`trees` in arrays. `terminals` fixes the codes of their names."""
        tokens = [token for tree in trees for token in tree]
        names = tuple(terminals_of(tokens) if terminals is None else terminals)
        code = {token: i for i, token in enumerate((*FUNCTIONS, "", *names))}
        return cls(
            np.array([NUMBER if is_number(t) else code[t] for t in tokens], np.int32),
            np.array([float(t) if is_number(t) else 0.0 for t in tokens], np.float64),
            np.cumsum([0, *map(len, trees)], dtype=np.int64),
            names,
        )

    @property
    def sizes(self) -> NDArray[np.int64]:
        """Each tree's number of nodes."""
        return self.starts[1:] - self.starts[:-1]

    def tree(self, index: int) -> Tree:
        nodes = slice(self.starts[index], self.starts[index + 1])
        tokens = (*FUNCTIONS, "", *self.terminals)
        pairs = zip(self.codes[nodes].tolist(), self.values[nodes].tolist(), strict=True)
        return tuple([tokens[code] or number_token(value) for code, value in pairs])

    def take(self, indices: ArrayLike) -> "Forest":
        """The trees at `indices`, in that order."""
        chosen = np.asarray(indices, np.int64)
        sizes = self.sizes[chosen]
        starts = np.zeros(len(chosen) + 1, np.int64)
        np.cumsum(sizes, out=starts[1:])
        nodes = np.arange(starts[-1]) + np.repeat(self.starts[chosen] - starts[:-1], sizes)
        return Forest(self.codes[nodes], self.values[nodes], starts, self.terminals)
