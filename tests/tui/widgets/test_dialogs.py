from evolab.core.errors import InputError
from evolab.tui.widgets.dialogs import Confirm, Pick, Prompt
from tests.tui.driving import HOSTILE, SHOWN, answer, press, running, screen_text, settle


async def test_only_a_yes_confirms(saves):
    done = []
    async with running(saves, "curves") as pilot:
        for key in ("enter", "escape", "n", "y"):
            await pilot.app.push_screen(Confirm(HOSTILE, lambda key=key: done.append(key)))
            await settle(pilot)
            assert SHOWN in screen_text(pilot.app)
            await press(pilot, key)
            assert pilot.app.screen is pilot.app.main
    assert done == ["y"]


async def test_a_refused_answer_is_asked_again_with_the_reason(saves):
    def accept(text):
        if text != "good":
            raise InputError(f"'{text}' will not do.")

    async with running(saves, "curves") as pilot:
        await pilot.app.push_screen(Prompt("Name", accept))
        await answer(pilot, "[b]ad")
        assert "'[b]ad' will not do." in screen_text(pilot.app)
        await answer(pilot, " good ")
        assert pilot.app.screen is pilot.app.main


async def test_typing_narrows_a_pick_and_an_exact_name_comes_first(saves):
    picked = []
    async with running(saves, "curves") as pilot:
        await pilot.app.push_screen(Pick("Which", ["bigger", "small", "big"], picked.append))
        await press(pilot, "z", "enter")
        assert "Nothing matches." in screen_text(pilot.app)
        await answer(pilot, "BIG")
    assert picked == ["big"]
