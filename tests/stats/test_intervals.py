import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from simstats.stats.distributions import Histogram, distance, quantile_estimate
from simstats.stats.formatting import in_words
from simstats.stats.intervals import Estimate, Moments, mean_estimate, rate_estimate


@pytest.mark.parametrize(("wins", "games"), [(0, 50), (1, 50), (7, 100), (50, 50), (3, 10**7)])
def test_a_rate_has_the_exact_interval(wins, games):
    estimate, exact = (
        rate_estimate(Moments(games, wins, wins)),
        stats.binomtest(wins, games).proportion_ci(),
    )
    assert (estimate.low, estimate.high) == pytest.approx((exact.low, exact.high), rel=1e-4)


def test_a_mean_has_students_interval():
    values = np.random.default_rng(0).normal(400, 100, 30)
    estimate = mean_estimate(Moments.of(values[:7]) + Moments.of(values[7:]))
    assert (estimate.low, estimate.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


def test_rotations_that_always_agree_count_once_and_others_for_more():
    agreeing = rate_estimate(Moments.of(np.repeat([0.0, 1.0], 200)))
    mixed = rate_estimate(Moments.of(np.repeat([0.0, 0.5, 0.5, 1.0], 100)))
    assert agreeing.reach == pytest.approx(1.96 * (0.25 / 400) ** 0.5, rel=0.03)
    assert mixed.reach == pytest.approx(1.96 * (0.25 / 800) ** 0.5, rel=0.03)


@given(*[st.lists(st.integers(-(10**6), 10**6), min_size=1, max_size=40)] * 2)
def test_histograms_add_up_and_give_quantiles_and_distances(first, second):
    one, other = Histogram.of(np.array(first)), Histogram.of(np.array(second))
    assert (one + other).quantile(0.25) == np.quantile(first + second, 0.25, method="inverted_cdf")
    gaps = [
        abs(np.mean(np.array(first) <= x) - np.mean(np.array(second) <= x)) for x in first + second
    ]
    assert distance(one, other, (len(first), len(second))).mean == pytest.approx(max(gaps))


def test_a_sum_of_histograms_has_each_value_once_and_none_without_weight():
    weighted = Histogram.of(np.array([1, 2, 2, 5]), np.array([0.5, 1, 1, 0]))
    total = Histogram() + weighted + Histogram.of(np.array([2, -1]))
    assert (total.values.tolist(), total.counts.tolist()) == ([-1, 1, 2], [1, 0.5, 3])


def test_quantile_intervals_cover():
    random = np.random.default_rng(1)
    found = [
        quantile_estimate(Histogram.of(random.integers(0, 10_000, 200)), 0.25, 200)
        for _ in range(1000)
    ]
    assert 0.94 <= np.mean([each.low <= 2500 <= each.high for each in found]) <= 0.98


@pytest.mark.parametrize(
    ("estimate", "rate", "words"),
    [
        (rate_estimate(Moments(1000, 1000, 1000)), True, "above 99.63% (no exception seen)"),
        (rate_estimate(Moments(1000, 0, 0)), True, "below 0.37% (none seen)"),
        (
            rate_estimate(Moments(10**6, 10**6 - 1, 10**6 - 1)),
            True,
            "99.99990% (99.99944% to 100.00000%)",
        ),
        (Estimate(3.1e-7, 5e-9, 3.0e-7, 3.2e-7), True, "0.310 per million (0.300 to 0.320)"),
        (Estimate(-417.3123, 0.2, -417.71, -416.91), False, "−417.3 (−417.7 to −416.9)"),
        (Estimate(1234.5, 20, 1194.5, 1274.6), False, "1,234 (1,194 to 1,275)"),
    ],
)
def test_digits_go_as_far_as_the_interval_supports(estimate, rate, words):
    assert in_words(estimate, rate=rate) == words


@pytest.mark.parametrize("expected", [1, 3, 5, 10])
def test_a_rate_over_rotations_covers_when_deals_seldom_differ(expected):
    deals, covered = 1000, 0.0
    for swept in range(60):  # deals won from both seats; the others are split
        estimate = rate_estimate(Moments.of(np.repeat([1, 0.5], [swept, deals - swept])))
        if estimate.low <= 0.5 + expected / deals / 2 <= estimate.high:
            covered += stats.binom.pmf(swept, deals, expected / deals)
    assert covered >= 0.95


@pytest.mark.parametrize("share", [0.05, 0.25, 0.5, 0.75, 0.95])
def test_a_quantiles_ranks_cover_at_every_sample_size(share):
    for count in [*range(1, 200), 5000]:
        ranks = quantile_estimate(Histogram.of(np.arange(1, count + 1)), share, count)
        below = stats.binom(count, share)  # how many observations fall below the true quantile
        assert below.cdf(ranks.high - 1) - below.cdf(ranks.low - 1) >= 0.95
        assert (max(ranks.low, 0), min(ranks.high - 1, count)) == below.interval(0.95)
