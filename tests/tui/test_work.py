from evolab.tui.work import warn
from tests.tui.driving import notices, running, settle


async def test_many_problems_make_one_notice_that_counts_the_rest(saves):
    async with running(saves, "curves") as pilot:
        warn(pilot.app, [])
        warn(pilot.app, list("abcde"))
        await settle(pilot)
        assert notices(pilot.app) == ["a\nb\nc\nAnd 2 more."]
