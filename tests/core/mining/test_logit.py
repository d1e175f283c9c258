import numpy as np
import pytest

from evolab.core.mining.choices import Choices
from evolab.core.mining.logit import Logit, fit, prior_precision

TRUE = np.array([1.2, -0.6])


def drawn_choices(seed, decisions, lapse):
    """Five options a decision, chosen by the model itself."""
    rng = np.random.default_rng(seed)
    options = rng.integers(0, 6, (decisions, 5, 2))
    values = options @ TRUE * (rng.random((decisions, 1)) > lapse) + rng.gumbel(size=(decisions, 5))
    ranked = np.take_along_axis(options, np.argsort(-values)[..., None], axis=1)
    gaps = (ranked[:, 1:] - ranked[:, :1]).reshape(-1, 2).T
    return Choices(np.ascontiguousarray(gaps, np.int8), np.full(decisions, 4))


def test_two_options_give_the_log_odds_of_their_shares():
    gaps = np.array([[-1] * 800 + [1] * 200], np.int8)
    model = fit(Choices(gaps, np.ones(1000, int)))
    share = (1 - model.lapse) / (1 + np.exp(-model.weights[0])) + model.lapse / 2
    assert share == pytest.approx(0.8, abs=0.005)


def test_weights_and_lapses_are_recovered():
    model = fit(drawn_choices(0, 20_000, lapse=0.2))
    assert model.weights == pytest.approx(TRUE, abs=0.05)
    assert model.lapse == pytest.approx(0.2, abs=0.02)


def test_the_gradient_is_the_objectives_slope():
    choices = drawn_choices(1, 300, lapse=0.2)

    def at(*weights):
        return Logit(choices, np.array(weights), prior_precision(choices), lapse=0.3)

    slope = (at(2.02, -1).objective - at(1.98, -1).objective) / 0.04
    assert at(2, -1).gradient[0] == pytest.approx(slope, rel=0.03)


def test_intervals_hold_the_truth_about_19_times_in_20():
    models = [fit(drawn_choices(seed, 300, lapse=0.15)) for seed in range(300)]
    held = [abs(m.weights - TRUE) < 1.96 * np.sqrt(np.diag(m.covariance())) for m in models]
    assert np.mean(held) == pytest.approx(0.95, abs=0.04)  # three standard errors


def test_ties_for_first_place_are_shared():
    choices = Choices(np.array([[-1, -2, 0, -1, 0, 0, 1, 0]], np.int8), np.array([2, 2, 2, 2]))
    assert choices.hits(np.array([0.7])).tolist() == [1, 1 / 2, 1 / 3, 0]
    assert choices.hits(np.zeros(1)).tolist() == choices.chance.tolist()
