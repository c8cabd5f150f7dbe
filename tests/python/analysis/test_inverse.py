import pickle
import re

import killick
import numpy as np
import pytest
from killick import KillickError, KillickWarning, TopicModel
from safetensors import safe_open
from scipy.optimize import linprog


def random_topics(k, words, concentration, seed):
    return np.random.default_rng(seed).dirichlet(np.full(words, concentration), k)


def highs_optimum(topics, row, delta):
    """min t subject to |b| <= t and |topics b - e| <= delta; None if nothing is feasible."""
    k, words = topics.shape
    unit, ones = np.eye(k)[row], np.ones((words, 1))
    left = np.block(
        [
            [np.eye(words), -ones],
            [-np.eye(words), -ones],
            [topics, np.zeros((k, 1))],
            [-topics, np.zeros((k, 1))],
        ]
    )
    right = np.concatenate([np.zeros(2 * words), unit + delta, delta - unit])
    return linprog(np.eye(words + 1)[-1], left, right, bounds=(None, None)).fun


def check_certificate(model, inverse, delta):
    topics, x = model.components_, inverse.witnesses
    bias = np.abs(inverse.matrix @ topics.T - np.eye(len(topics))).max()
    assert bias <= delta + 1e-13 * max(1, inverse.upper.max())
    assert np.array_equal(np.abs(inverse.matrix).max(axis=1), inverse.upper)
    proven = (np.diag(x) - delta * np.abs(x).sum(axis=1)) / np.abs(x @ topics).sum(axis=1)
    assert (inverse.lower <= np.maximum(proven, 0)).all()


def check_against_highs(model, inverse, delta):
    check_certificate(model, inverse, delta)
    best = [highs_optimum(model.components_, row, delta) for row in range(model.n_components)]
    assert (inverse.lower <= np.multiply(best, 1 + 1e-6) + 1e-9).all()
    assert (inverse.upper >= np.multiply(best, 1 - 1e-6) - 1e-9).all()


@pytest.mark.parametrize("delta", [0, 1e-5, 0.01, 0.1, 0.45, 0.5, 0.8, 1.5])
@pytest.mark.parametrize(
    ("k", "words", "concentration"), [(2, 3, 1), (5, 40, 0.1), (7, 8, 1), (18, 60, 3)]
)
def test_the_bounds_bracket_the_optimum_of_highs(k, words, concentration, delta):
    model = TopicModel.from_topics(random_topics(k, words, concentration, seed=k))
    for settings, gap in ({}, 0.01), ({"tolerance": 1e-4}, 1e-4):
        inverse = model.inverse(delta, **settings)
        assert inverse.converged
        assert (inverse.upper <= inverse.lower * (1 + gap)).all()
        check_certificate(model, inverse, delta)
    check_against_highs(model, inverse, delta)


@pytest.mark.parametrize("iterations", [1, 2, 9])
@pytest.mark.parametrize("delta", [0, 0.05])
def test_a_solver_that_runs_out_says_so_and_its_bounds_hold(delta, iterations):
    model = TopicModel.from_topics(random_topics(6, 50, 0.5, seed=1))
    with pytest.warns(KillickWarning, match="bounds still hold") as caught:
        inverse = model.inverse(delta, tolerance=1e-4, max_iterations=iterations)
    assert caught[0].filename == __file__
    assert f"{(inverse.upper / inverse.lower).max() - 1:.2%}" in str(caught[0].message)
    assert not inverse.converged
    assert (inverse.lower > 0).all()
    check_against_highs(model, inverse, delta)


def test_topics_that_share_no_word_are_perfectly_conditioned():
    found = TopicModel.from_topics(np.kron(np.eye(4), [1, 2, 3])).diagnose(tolerance=1e-4)
    assert [*found.condition, found.kappa] == pytest.approx([1, 1, 1], abs=2e-4)
    assert found.biased_condition == pytest.approx((0.9, 0.9), abs=2e-4)
    assert all(topic.confused_with == [] for topic in found.topics)


def test_a_word_that_no_topic_emits_gets_zeros_and_changes_nothing():
    topics = random_topics(4, 30, 0.5, seed=2)
    plain = TopicModel.from_topics(topics).inverse()
    padded = TopicModel.from_topics(np.insert(topics, 7, 0, axis=1)).inverse()
    assert not padded.matrix[:, 7].any()
    assert np.delete(padded.matrix, 7, axis=1) == pytest.approx(plain.matrix, abs=1e-4)


def dependent_topics(kind):
    a, b, c, d, e = random_topics(5, 24, 0.5, seed=3)
    return {
        "copy": ([a, b, c, b], [1, 3]),
        "scaled copy": ([a, b, c, 3 * b], [1, 3]),
        "mixture": ([a, b, 0.3 * a + 0.7 * b, c], [0, 1, 2]),
        "square": ([a + b, c + d, e, a + c, b + d], [0, 1, 3, 4]),
        "two groups": ([a, b, a + b, c + d, d + e, c + e, c + d + e], range(7)),
        "more topics than words": (random_topics(9, 6, 1, seed=4), range(9)),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["copy", "scaled copy", "mixture", "square", "two groups", "more topics than words"]
)
def test_dependent_topics_are_named_with_the_least_delta_that_works(kind):
    topics, dependent = dependent_topics(kind)
    model = TopicModel.from_topics(topics)
    with pytest.raises(KillickError, match="Merge them") as refusal:
        model.inverse()
    assert re.findall(r"(\d+) \(", str(refusal.value)) == [*map(str, dependent)]
    least = float(re.search(r"delta = ([\d.]+)", str(refusal.value))[1])
    with pytest.raises(KillickError, match=f"delta = {least}"):
        model.inverse(least - 0.002)
    # Rounding the topics hides their dependence from HiGHS, but only at an absurd λ.
    below = [highs_optimum(model.components_, row, least - 0.002) for row in dependent]
    assert any(value is None or value > 1e3 for value in below)
    inverse = model.inverse(least)
    assert inverse.converged
    check_against_highs(model, inverse, least)

    counts = killick.simulate(model, 5, 40).counts
    for method in ("auto", "mle", "gibbs"):
        found = model.infer(counts, method, standard_errors=True)
        assert found.proportions.sum(axis=1) == pytest.approx(1)
        assert (found.standard_errors[:, dependent] == 0.5).all()
    for method in ("tli", "linear", "pseudoinverse", "map"):
        with pytest.raises(KillickError, match="linearly dependent"):
            model.transform(counts, method)


@pytest.mark.parametrize("distance", [1e-2, 1e-3])
def test_nearly_equal_topics_get_a_large_certified_inverse(distance):
    a, b, c = random_topics(3, 30, 0.5, seed=5)
    model = TopicModel.from_topics([a, b, (1 - distance) * b + distance * c])
    for delta in (0, 0.1):
        inverse = model.inverse(delta)
        assert inverse.lower[1] > 0.5 / distance
        check_against_highs(model, inverse, delta)
    worst = model.diagnose().topics[0]
    assert {worst.id, worst.confused_with[0][0]} == {1, 2}
    assert worst.confused_with[0][1] == pytest.approx(1, abs=0.02)


def test_the_inverse_is_the_same_on_any_number_of_threads():
    topics = random_topics(40, 150, 0.2, seed=6)
    for delta in (0, 0.02):
        first, *others = (
            TopicModel.from_topics(topics).set_params(n_jobs=jobs).inverse(delta).matrix
            for jobs in (1, 2, 8)
        )
        assert all(np.array_equal(first, other) for other in others)


def test_a_stored_inverse_is_saved_and_spares_the_work(tmp_path):
    model = killick.planted_model(5, 60)
    counts = killick.simulate(model, 4, 900).counts
    model.inverse()
    model.save(tmp_path / "plain")
    stored = model.inverse(0.01, tolerance=1e-3, store=True)
    model.save(tmp_path / "stored")
    with safe_open(tmp_path / "stored", "numpy") as file:
        assert np.array_equal(file.get_tensor("inverse").T, stored.matrix)

    def stages_of(source, work):
        stages = set()
        work(source.set_params(progress=lambda stage, _: stages.add(stage)))
        return stages

    for copy in (killick.load(tmp_path / "stored"), pickle.loads(pickle.dumps(model))):
        assert stages_of(copy, lambda m: m.bounds(counts, delta=0.01)) == {"inferring"}
        assert np.array_equal(copy.inverse(0.01).matrix, stored.matrix)
        assert "inverting" in stages_of(copy, lambda m: m.inverse(0.01, tolerance=1e-5))
    assert "inverting" in stages_of(killick.load(tmp_path / "plain"), lambda m: m.bounds(counts))
    for method in ("auto", "mle", "linear"):
        plain = killick.load(tmp_path / "plain")
        assert "inverting" not in stages_of(plain, lambda m, name=method: m.transform(counts, name))


def test_a_new_fit_drops_the_old_inverse():
    model = TopicModel(3, refine=False)
    for seed in (1, 2):
        model.fit(killick.simulate(killick.planted_model(3, 40, seed=seed), 500, 50).counts)
        check_certificate(model, model.inverse(store=True), 0)


@pytest.mark.parametrize(
    "settings",
    [{"delta": -0.1}, {"delta": np.nan}, {"delta": "0"}, {"tolerance": 0}, {"max_iterations": 0}],
)
def test_bad_settings_are_named(themed, settings):
    with pytest.raises(KillickError, match=next(iter(settings))):
        themed.inverse(**settings)


def exact_kappa(topics):
    """κ is the largest of 2^(k-1) linear programs, one for each pattern of signs."""
    k, words = topics.shape
    best = 0
    for pattern in range(2 ** (k - 1)):
        signs = [1 if pattern >> j & 1 else -1 for j in range(k)]
        left = np.c_[topics, -np.array(signs)]
        limits = [(-1, 1)] * words + [(0, None)]
        best = max(
            best, -1 / linprog(-np.eye(words + 1)[-1], None, None, left, np.zeros(k), limits).fun
        )
    return best


@pytest.mark.parametrize("seed", range(3))
def test_the_bounds_on_kappa_are_below_the_truth_and_near_it(seed):
    model = TopicModel.from_topics(random_topics(6, 40, 0.5, seed))
    topics, found = model.components_, model.diagnose(topics_per_document=2)
    assert 0.9 <= found.kappa / exact_kappa(topics) <= 1 + 1e-6
    pairs = max(exact_kappa(topics[[i, j]]) for i in range(6) for j in range(i))
    assert 0.9 <= found.restricted_kappa / pairs <= 1 + 1e-6


def test_on_the_hard_instance_kappa_grows_and_lambda_does_not():
    small, large = (killick.hard_model(k, 2000).diagnose() for k in (9, 36))
    assert 1.7 < large.kappa / small.kappa < 2.6
    assert large.condition[1] < 1.3
    assert large.biased_condition[1] < 1


def test_the_guaranteed_length_is_the_least_that_gives_the_accuracy():
    model = TopicModel.from_topics(np.kron(np.eye(2), [1, 1]) + 0.2)
    found = model.diagnose(accuracy=0.05, confidence=0.9)
    lengths = np.array([found.guaranteed_words, found.guaranteed_words - 1])
    evenly = [np.bincount(np.arange(length, dtype=int) % 4) for length in lengths]
    for bound in ("theorem", "repeats"):
        bounded = model.infer(evenly, confidence=0.9, bound=bound)
        widths = bounded.high - bounded.low
        assert widths[0].max() <= 0.1 < widths[1].max()
    drawn = killick.simulate(model, None, int(found.typical_words), proportions=[[3, 1]] * 2000)
    errors = np.abs(model.transform(drawn.counts, "mle") - drawn.proportions)[:, 0]
    assert (errors <= 0.05).mean() == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("seed", range(40))
def test_any_dependent_topics_are_inverted_at_the_delta_that_is_suggested(seed):
    random = np.random.default_rng(seed)
    rank, extra = random.integers(2, 15), random.integers(1, 6)
    basis = random_topics(rank, random.choice([15, 60]), random.choice([0.05, 2]), seed)
    model = TopicModel.from_topics(random_topics(rank + extra, rank, 0.3, seed + 1) @ basis)
    with pytest.raises(KillickError, match="dependent") as refusal:
        model.inverse()
    least = float(re.search(r"delta = ([\d.]+)", str(refusal.value))[1])
    check_certificate(model, model.inverse(least, tolerance=0.1), least)
