"""Games at the board, begun and taken up again, with everything that happens in them logged."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from evolab.core.errors import InputError, SaveError
from evolab.core.othello.board import SQUARE_NAMES
from evolab.core.othello.events import Event, History, Move, Start
from evolab.core.othello.features import Registry, feature_values
from evolab.core.othello.game import Position
from evolab.core.othello.replay import endings
from evolab.core.othello.session import Session, Setup
from evolab.core.store.features import saved_registry
from evolab.core.store.game_log import GameLog, is_open
from evolab.core.store.saves import Saves
from evolab.core.store.sessions import histories, intact_log, log_paths

RECENT = 200  # the logs that are searched for unfinished games


class Unfinished(NamedTuple):
    path: Path
    history: History
    latest: bool  # the player has begun no game since


class Logbook:
    """One app's logs. It has one game open, and holds on to any whose lines still wait."""

    def __init__(self, saves: Saves) -> None:
        self._saves = saves
        self._logs: list[GameLog] = []

    @property
    def problem(self) -> str:
        """Why some lines are not on the disk, if that is so."""
        return next((log.problem for log in reversed(self._logs) if log.problem), "")

    def begin(self, setup: Setup) -> Session:
        start = setup.start()
        return self._open(History(start), GameLog(self._saves, start))

    def resume(self, path: Path) -> Session:
        log = GameLog(self._saves, _history(path).start, path)
        with suppress(SaveError):  # on a read-only disk the game can still go on
            log.claim()
        try:
            return self._open(_history(path), log)  # read again, now that nobody else writes
        except (InputError, SaveError):
            log.close()
            raise

    def logged_start(self, start: Start) -> Start | None:
        """The open game's `start` after any renaming. None if the game has been deleted."""
        log = self._logs[-1]
        if log.written and not log.path.exists():
            return None
        with suppress(SaveError):
            return _history(log.path).start
        return start

    def flush(self) -> None:
        """Tries again whatever the disk has refused."""
        for log in list(self._logs):
            log.flush()
            if not log.problem and log is not self._logs[-1]:
                log.close()
                self._logs.remove(log)

    def close(self) -> None:
        self.flush()
        for log in self._logs:
            log.close()

    def _open(self, history: History, log: GameLog) -> Session:
        registry = saved_registry(self._saves)
        session = Session(history, partial(self._write, log, history, registry))
        self._logs.append(log)
        self.flush()
        return session

    def _write(
        self, log: GameLog, history: History, registry: Registry, event: Event, before: Position
    ) -> None:
        details = _decision(history, registry, event, before) if isinstance(event, Move) else {}
        log.add(event, details)
        self.flush()


def unfinished_games(saves: Saves, player: str) -> Iterator[Unfinished]:
    """The games that `player` can take up again, the last begun first."""
    latest = True
    for path in reversed(log_paths(saves)[-RECENT:]):
        with suppress(SaveError):
            history = _history(path)
            if history.line and history.start.seats(player):
                if is_open(saves, history.start.game):
                    continue
                if not history.resigned and _goes_on(history.transcript):
                    yield Unfinished(path, history, latest)
                latest = False


def _goes_on(transcript: str) -> bool:
    if len(transcript) == 120:
        return False
    [ending] = endings([transcript])
    return 2 * ending.moves == len(transcript) and not ending.over


def _history(path: Path) -> History:
    games = list(histories(intact_log(path)[1]).values())
    if len(games) != 1:
        raise SaveError(f"{path} is not the log of one game.")
    return games[0]


def _decision(history: History, registry: Registry, move: Move, before: Position) -> dict[str, Any]:
    """What a move's line tells other programs. evolab itself works it out from the moves."""
    _, kind = history.start.side(before.black_to_move)
    cells = ("-XO"[(before.black >> n & 1) + 2 * (before.white >> n & 1)] for n in range(64))
    details: dict[str, Any] = {
        "colour": before.mover.lower(),
        "by": kind,
        "position": "".join(cells),
        "move": move.transcript[-2:],
        "legal": [SQUARE_NAMES[square] for square in before.moves],
    }
    if kind != "program":
        values = feature_values(registry, registry.names, *before.children(), compiled=False)
        details["features"] = dict(zip(registry.names, values.T.tolist(), strict=True))
    return details
