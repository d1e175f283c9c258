import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolab.core.ipd.game import MAX_ROUNDS, play_all
from evolab.core.ipd.match import match_key, scores_against
from evolab.core.ipd.replay import replay, totals
from evolab.core.ipd.rules import Rules, earnings
from evolab.core.ipd.strategy import Strategy, classic_named, players
from evolab.core.jit import interpreted
from tests.core.ipd import plain

KEY = np.uint64(2**63 + 5)


def scores(a, b, rules, play=play_all, key=KEY):
    tallies = play(players([a]), players([b]), False, rules.rounds, rules.noise, key)
    return [earnings(*tally[0], rules.rounds, rules) for tally in tallies]


def crowd(count, first=0):
    return [Strategy(plain.random_genome(seed)) for seed in range(first, first + count)]


def test_the_classics_score_as_in_axelrod():
    for a, row in plain.CLASSICS["scores"].items():
        for b, expected in row.items():
            assert scores(classic_named(a), classic_named(b), Rules()) == expected, (a, b)


def test_random_pairs_score_as_in_axelrod():
    for pair in plain.PAIRS:
        a, b = Strategy(pair["a"]), Strategy(pair["b"])
        assert scores(a, b, Rules(pair["rounds"])) == pair["scores"]


@given(
    plain.genomes(),
    plain.genomes(),
    st.integers(1, 70) | st.integers(1, 700),
    st.tuples(*[st.integers(-4000, 4000).map(lambda quarters: quarters / 4)] * 4),
)
def test_the_kernel_equals_a_plain_loop(a, b, rounds, payoffs):
    expected = plain.play(a, b, rounds, payoffs)
    for noise in (None, 0.0):  # each half of the kernel
        assert scores(Strategy(a), Strategy(b), Rules(rounds, noise, *payoffs)) == expected


@pytest.mark.parametrize("rounds", [1, 31, 32, 33, 64, 150, 997])
def test_skipping_the_cycle_equals_playing_every_round(rounds):
    """Among 40,000 games, hundreds have a cycle too late or too long for one word of history."""
    first, second = players(crowd(200)), players(crowd(200, first=200))
    skipped, played = (play_all(first, second, False, rounds, n, KEY) for n in (None, 0.0))
    assert np.array_equal(skipped, played)


def test_the_longest_game_overflows_nothing():
    defector, (a, b) = classic_named("Defector"), crowd(2)
    assert scores(defector, defector, Rules(MAX_ROUNDS)) == [MAX_ROUNDS, MAX_ROUNDS]
    assert scores(a, b, Rules(MAX_ROUNDS)) == scores(a, b, Rules(MAX_ROUNDS, 0.0))


@pytest.mark.parametrize("size", [2, 3, 33, 50])
def test_within_a_population_each_meets_every_other_once(size):
    members = crowd(size)
    tally, _ = play_all(players(members), players(members), True, 40, None, KEY)
    for i in {0, size // 2, size - 1}:
        others = members[:i] + members[i + 1 :]
        expected = sum(plain.play(members[i].genome, other.genome, 40)[0] for other in others)
        assert earnings(*tally[i], 40 * (size - 1), Rules()) == expected


def agrees_with_markov_chain(a, b, machines, rounds, noise):
    games = 20_000
    played = scores_against(a, [b], Rules(rounds, noise), games, seed=0)[0]
    error = played.std(axis=1) / games**0.5
    return abs(played.mean(axis=1) - plain.expected_scores(*machines, rounds, noise)) <= 4.5 * error


@given(plain.genomes(), plain.genomes(), st.integers(1, 40), st.floats(0.01, 0.99))
def test_noisy_scores_agree_with_the_markov_chain(a, b, rounds, noise):
    machines = plain.machine(a), plain.machine(b)
    assert agrees_with_markov_chain(Strategy(a), Strategy(b), machines, rounds, noise).all()


@pytest.mark.parametrize(
    ("name", "real"), [("Grudger", plain.GRUDGER), ("CyclerCCD", plain.CYCLER_CCD)]
)
def test_under_noise_a_classic_is_the_real_strategy_and_not_its_genome(name, real):
    classic, tft = classic_named(name), classic_named("TitForTat")
    other = plain.machine(tft.genome)
    assert agrees_with_markov_chain(classic, tft, (real, other), 150, 0.1).all()
    assert agrees_with_markov_chain(tft, classic, (other, real), 150, 0.1).all()
    assert not agrees_with_markov_chain(
        Strategy(classic.genome), tft, (real, other), 150, 0.1
    ).all()


def test_certain_noise_reverses_every_move():
    cooperator = classic_named("Cooperator")
    assert scores(cooperator, cooperator, Rules(noise=1.0)) == [150, 150]


@pytest.mark.parametrize("noise", [None, 0.2])
@pytest.mark.parametrize("name", ["Grudger", "CyclerCCD", "WinStayLoseShift"])
def test_a_replay_and_plain_python_play_the_kernels_game(name, noise):
    a, b, rules = classic_named(name), crowd(1)[0], Rules(70, noise)
    for first, second in ((a, b), (b, a)):
        expected = scores(first, second, rules, key=match_key(3))
        assert list(totals(replay(first, second, 70, noise, match_key(3)), rules)) == expected
        assert scores(first, second, rules, interpreted(play_all), match_key(3)) == expected
