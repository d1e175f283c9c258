"""`evolab play`."""

from evolab.cli.options import SavesOption
from evolab.cli.start import open_app
from evolab.core.text import checked_name


def command(*, player: str | None = None, saves: SavesOption = None) -> None:
    """Open the app on the board, with a game ready. You are Black: type f5 to play f5.

    Example: evolab play --player Ada

    Parameters
    ----------
    player
        The name that your moves are logged under. It is remembered.
    """
    open_app(saves, "play", None if player is None else checked_name(player, "player"))
