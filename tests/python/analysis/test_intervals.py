"""Cluster-robust errors and their degrees of freedom."""

from functools import partial

import numpy as np
import pytest
from killick._core import ClusteredMean, difference_of, dispersion_of, share_of
from scipy import stats


def test_equal_clusters_give_the_t_test_on_their_means():
    random = np.random.default_rng(0)
    a, b = random.random((12, 5, 3)), random.random((12, 5, 3)) ** 2
    means = [
        ClusteredMean(x.reshape(-1, 3), np.ones(5 * len(x)), first + np.repeat(range(len(x)), 5))
        for x, first in [(a, 0), (b, 100)]
    ]
    oracle = stats.ttest_ind(a.mean(axis=1), b.mean(axis=1))
    change = means[0].minus(means[1])
    np.testing.assert_allclose(change.p_values(), oracle.pvalue)
    np.testing.assert_allclose(change.interval(0.9, -1), oracle.confidence_interval(0.9))


def test_shared_clusters_give_the_paired_test():
    random = np.random.default_rng(1)
    a = random.random((15, 2))
    b = a + random.normal(0, 0.01, a.shape)
    mean = partial(ClusteredMean, weights=np.ones(15), clusters=np.arange(15))
    np.testing.assert_allclose(
        mean(a).minus(mean(b)).p_values(), stats.ttest_rel(a, b).pvalue, atol=1e-4
    )


@pytest.mark.parametrize("size", [2, 3, 8, 150, 250, 200_000])
def test_tails_and_critical_values_are_students(size):
    noise = stats.zscore(np.random.default_rng(size).random((size, 1)), ddof=1)
    t = np.array([0, 1e-4, 0.5, 1.7, 1.8, 2.5, 6, 30])
    error = 1e-3
    values = error * (t + noise * np.sqrt(size))
    estimate = ClusteredMean(values, np.ones(size), np.arange(size)).estimate
    np.testing.assert_allclose(estimate.p_values(), 2 * stats.t.sf(t, size - 1), rtol=1e-7)
    for confidence in (0.01, 0.5, 0.95, 0.999):
        expected = stats.t.interval(confidence, size - 1, error * t, error)
        np.testing.assert_allclose(estimate.interval(confidence, -1), expected, rtol=1e-8)


def uneven_sample(kind):
    row = np.arange(60)
    clusters = np.sqrt(row * 7 % 60).astype(int) ** 2 // 9
    groups = clusters % 2 if kind == "nested" else (row % 3 == 0).astype(int)
    weights = np.ones(60) if kind == "unweighted" else 1.0 + (row * 5 % 11) ** 2
    if kind == "one heavy row":
        weights[0] = 1e5
    return np.sin(row**2 + 1.0), weights, clusters, groups


def errors_and_freedom(values, weights, clusters, groups):
    """Of the first group's mean, and then of the difference."""
    first, second = (
        ClusteredMean(values[own, None], weights[own], clusters[own])
        for own in (groups == 0, groups == 1)
    )
    found = first.estimate, second.minus(first)
    return [figure for one in found for figure in (one.error[0], one.freedom)]


# From clubSandwich 0.5.8: coef_test(lm(value ~ group, weights = weight), "CR2", cluster = cluster).
@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("unweighted", [0.08364770787, 3.885714286, 0.26221335393, 3.723056816]),
        ("weighted", [0.1985784079, 3.126071755, 0.5222351532, 2.242599948]),
        ("nested", [0.1379062522, 1.831625182, 0.3875297697, 2.368930190]),
        ("one heavy row", [0.1985784079, 3.126071755, 0.2192336602, 1.072104291]),
    ],
)
def test_errors_and_freedom_are_clubsandwichs(kind, expected):
    np.testing.assert_allclose(errors_and_freedom(*uneven_sample(kind)), expected, rtol=1e-8)


def by_dense_matrices(values, weights, clusters, groups):
    design = np.column_stack([np.ones(len(groups)), groups])
    solving = np.linalg.solve(design.T @ (weights[:, None] * design), design.T * weights)
    residuals = np.eye(len(groups)) - design @ solving
    figures = []
    for coefficient in solving:
        forms = []
        for cluster in np.unique(clusters):
            own = residuals[clusters == cluster]
            eigenvalues, vectors = np.linalg.eigh(own @ own.T)
            root = vectors / np.sqrt(eigenvalues) @ vectors.T
            forms.append(coefficient[clusters == cluster] @ root @ own)
        covariance = np.inner(forms, forms)
        freedom = np.trace(covariance) ** 2 / np.sum(covariance**2)
        figures += [np.linalg.norm(forms @ values), freedom]
    return figures


@pytest.mark.parametrize("seed", range(10))
def test_errors_and_freedom_match_their_definitions(seed):
    random = np.random.default_rng(seed)
    clusters = random.zipf(1.5, 120) % 25
    groups = np.where(clusters % 3 == 0, clusters % 2, random.integers(2, size=120))
    sample = random.random(120), random.lognormal(0, seed / 4, 120), clusters, groups
    np.testing.assert_allclose(errors_and_freedom(*sample), by_dense_matrices(*sample), rtol=1e-6)


def test_many_clusters_need_no_square_matrix():
    mean = ClusteredMean(np.zeros((300_000, 1)), np.ones(300_000), np.arange(300_000))
    assert mean.estimate.freedom == pytest.approx(299_999)
    assert mean.minus(mean).freedom == pytest.approx(299_999)


def two_groups(shares, smaller):
    shares = np.column_stack([shares, 1 - shares.sum(axis=1)])
    return [
        ClusteredMean(shares[rows], np.ones(len(rows)), rows)
        for rows in np.split(np.arange(len(shares)), [smaller])
    ]


def test_a_small_group_that_is_all_alike_by_chance_is_no_finding():
    random, truth = np.random.default_rng(0), np.array([0.05, 0.95])
    plain, widened, covered = [], [], []
    for _ in range(300):
        small, large = two_groups(1.0 * (random.random((1000, 1)) < truth[0]), 20)
        dispersion = dispersion_of([small, large])
        change = difference_of(small, large, dispersion)
        plain.append(small.minus(large).p_values() < 0.05)
        widened.append(change.p_values() < 0.05)
        low, high = change.interval(0.95, -1)
        np.testing.assert_array_equal(widened[-1], (low > 0) | (high < 0))
        low, high = share_of(small, dispersion).interval(0.95, 0)
        covered.append((low <= truth) & (truth <= high))
    assert np.mean(plain) > 0.25
    assert np.mean(widened) < 0.05
    assert np.mean(covered) > 0.94


def test_a_common_topic_gets_the_plain_interval():
    small, large = two_groups(np.random.default_rng(0).random((500, 3)) / 4, 50)
    change = difference_of(small, large, dispersion_of([small, large]))
    np.testing.assert_allclose(change.interval(0.95, -1), small.minus(large).interval(0.95, -1))
