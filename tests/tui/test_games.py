import pytest

from evolab.core.othello.board import SQUARES
from evolab.core.store.games import load_games, read_game_file
from evolab.core.store.imports import import_files
from evolab.core.store.saves import Saves
from evolab.tui.widgets.board import Board
from tests.game_files import logged, pgn, transcript, write
from tests.sittings import BLACK_MUST_PASS, WIPEOUT
from tests.tui.driving import answer, notices, press, running, screen_text, settle


@pytest.fixture(autouse=True)
def club(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    games = pgn("[bold]Ann", "Bo", WIPEOUT) + pgn("Cy", "Bo", BLACK_MUST_PASS + "b4", "2021")
    return write(tmp_path / "files" / "club.pgn", games + pgn("Cy", "Bo", "f5f5"))


async def test_import_by_browsing_then_say_who_played(saves):
    async with running(saves, "games") as pilot:
        assert "Import a file or a folder" in screen_text(pilot.app)
        await press(pilot, "i", "f", "tab", "down", "enter")
        assert "Imported 2 games; 1 skipped." in screen_text(pilot.app)
        assert "occupied" in screen_text(pilot.app)
        await pilot.click("#person")
        await settle(pilot)
        await press(pilot, "escape")
        assert "[bold]Ann" in screen_text(pilot.app)
    assert {record.black_kind for record in load_games(saves)[0]} == {"person"}


async def test_a_wrong_path_is_reported_and_the_picker_stays(saves):
    async with running(saves, "games") as pilot:
        await press(pilot, "i")
        await answer(pilot, "nowhere.pgn")
        assert "no file or folder" in notices(pilot.app)[0]
        assert "Import games" in screen_text(pilot.app)


async def test_a_teacher_pools_a_class_and_tidies_the_names(saves, tmp_path):
    for seed, folder in enumerate(("ann", "ann-laptop", "bo")):
        logged(Saves(tmp_path / "class" / folder), transcript(seed, 6))
    async with running(saves, "games") as pilot:
        await press(pilot, "i")
        await answer(pilot, "class")
        assert "Player-bo" in screen_text(pilot.app)
        await press(pilot, "escape", "p", "r")
        await answer(pilot, "Ann")
        await press(pilot, "down", "m")
        await answer(pilot, "Ann")
        await press(pilot, "y", "down", "delete", "n")
        assert len(load_games(saves)[0]) == 3
        await press(pilot, "delete", "y", "escape")
        assert "2 games" in screen_text(pilot.app)
    assert [record.black for record in load_games(saves)[0]] == ["Ann", "Ann"]


async def test_renaming_the_current_player_renames_them_in_the_app(saves):
    logged(saves, "f5")
    async with running(saves, "games") as pilot:
        await press(pilot, "p", "r")
        await answer(pilot, "Ann")
        assert pilot.app.player == "Ann"


async def test_search_then_export_what_is_listed(saves, club, tmp_path):
    import_files(saves, [club])
    precious = write(tmp_path / "out.pgn", "precious")
    async with running(saves, "games") as pilot:
        await press(pilot, "/")
        await answer(pilot, "cy")
        assert "1 of 2 games" in screen_text(pilot.app)
        await press(pilot, "x")
        await answer(pilot, "PGN with pseudonyms")
        await answer(pilot, "out")
        assert precious.read_text() == "precious"
        await press(pilot, "y")
    assert [(r.black, r.year) for r in read_game_file(precious).records] == [("P1", "2021")]


async def test_the_list_follows_the_saves_and_names_a_damaged_one(saves, club):
    async with running(saves, "games") as pilot:
        import_files(saves, [club])
        write(saves.path / "games" / "0009-torn.jsonl", "{")
        await press(pilot, "f2", "f4")
        assert "2 games" in screen_text(pilot.app)
        assert "0009-torn.jsonl" in screen_text(pilot.app).replace("\n", "").replace(" ", "")
        await press(pilot, "delete", "y")
        assert "Import a file or a folder" in screen_text(pilot.app)


@pytest.mark.parametrize("size", [(80, 24), (200, 60)])
async def test_review(saves, club, size):
    import_files(saves, [club])
    async with running(saves, "games", size) as pilot:
        await press(pilot, "enter", "right")
        assert "Move 2: White plays f6." in screen_text(pilot.app)
        assert "opp_mobility" in screen_text(pilot.app) or size == (80, 24)
        board = pilot.app.screen.query_one(Board)
        await pilot.click(board, board.offset_of(SQUARES["f4"]))
        assert "f6*  f4" in screen_text(pilot.app)
        await press(pilot, "end", "left")
        assert "White plays b4 again, after a pass." in screen_text(pilot.app)
        await press(pilot, "y")
        assert pilot.app.clipboard == BLACK_MUST_PASS
        await press(pilot, "escape", "down", "enter", "space")
        assert "White plays" in screen_text(pilot.app)
        assert "Cost in discs: ~" in screen_text(pilot.app)
