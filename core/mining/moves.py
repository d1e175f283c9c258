"""The moves that people chose for themselves, and the features of every move they had."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from evolab.core.jit import popcount
from evolab.core.mining.choices import Array, Choices
from evolab.core.othello.board import ONE, SQUARES, after_move, images, legal_moves
from evolab.core.othello.features import Registry, feature_values
from evolab.core.othello.record import Record, name_key
from evolab.core.othello.replay import Replay, replay
from evolab.core.rng import draw

_WORTH_COMPILING = 150_000  # moves: NumPy counts the features of so many in about two seconds


@dataclass(frozen=True)
class Moves:
    """A row for each move. The boards are those before it, as the mover sees them."""

    mine: Array
    theirs: Array
    square: Array
    ply: Array
    side: Array  # twice the number of the game's record, and 1 more for White
    key: Array  # the same for all repeats of a game, and for its mirror images

    def __len__(self) -> int:
        return len(self.ply)

    def __getitem__(self, rows: Array | slice) -> "Moves":
        return Moves(*(column[rows] for column in vars(self).values()))

    def first_seen(self) -> Array:
        """False where the same move was made in the same position before.

        A memorised line is one piece of evidence, however often it is played.
        """
        marks = draw(draw(self.mine, self.square.astype(np.uint64)), self.theirs)
        first = np.zeros(len(self), np.bool_)
        first[np.unique(marks, return_index=True)[1]] = True
        return first


class LeftOut(Struct, frozen=True):
    """Moves that say nothing about what a person looks at."""

    forced: int
    assisted: int  # made after a hint or an undo, or pasted
    programs: int


def chosen_moves(
    records: Sequence[Record], players: Sequence[str] | None = None
) -> tuple[Moves, LeftOut]:
    """The unforced, unassisted moves of `players`, or of every side that is not a program."""
    sides = [side for record in records for side in record.sides]
    wanted = None if players is None else set(map(name_key, players))
    named = {name: wanted is None or name_key(name) in wanted for name, _ in set(sides)}
    played = replay([record.transcript for record in records])
    side = 2 * played.game + ~played.by_black
    program = np.array([kind == "program" for _, kind in sides], np.bool_)[side]
    own = np.array([named[name] for name, _ in sides], np.bool_)[side] & ~program
    assisted = np.zeros(len(side), np.bool_)
    for record, start in zip(records, played.starts.tolist(), strict=False):
        for move in record.assisted:
            if 0 <= move < len(record.transcript) // 2:
                assisted[start + move] = True
    forced = popcount(legal_moves(played.mine, played.theirs)) == 1
    left_out = LeftOut(
        int(np.sum(own & forced)), int(np.sum(own & assisted & ~forced)), int(program.sum())
    )
    keys = _game_keys(played)[played.game]
    moves = Moves(played.mine, played.theirs, played.square, played.ply, side, keys)
    return moves[own & ~forced & ~assisted], left_out


def choices_of(moves: Moves, registry: Registry, among: int = 0) -> Choices:
    """Every feature, counted afresh: so one that was added today applies to old games.

    `among` is the number of moves in the whole job, when these are a part of it.
    """
    compiled = max(len(moves), among) > _WORTH_COMPILING
    played = ONE << moves.square.astype(np.uint64)
    others = legal_moves(moves.mine, moves.theirs) ^ played
    rivals = popcount(others)
    rows = np.concatenate([np.arange(len(moves)), np.repeat(np.arange(len(moves)), rivals)])
    squares = np.flatnonzero(np.unpackbits(others.view(np.uint8), bitorder="little")) % 64
    bits = np.concatenate([played, ONE << squares.astype(np.uint64)])
    mine, theirs = after_move(moves.mine[rows], moves.theirs[rows], bits)
    values = feature_values(registry, registry.names, mine, theirs, compiled).T.view(np.int8)
    chosen, passed_over = values[:, : len(moves)], values[:, len(moves) :]
    return Choices(passed_over - np.repeat(chosen, rivals, axis=1), rivals)


def _game_keys(played: Replay) -> Array:
    """A hash of each game's moves, turned so that the game opens with f5."""
    turns = np.array([images(square)[:4] for square in range(64)], np.uint64)
    turn_for = np.argmax(turns == SQUARES["f5"], axis=1)
    squares = turns[played.square, turn_for[played.square[played.starts[played.game]]]]
    totals = np.cumsum(draw(squares, played.ply.astype(np.uint64) << np.uint64(8)))
    keys: Array = np.diff(np.concatenate([np.zeros(1, np.uint64), totals])[played.starts])
    return keys
