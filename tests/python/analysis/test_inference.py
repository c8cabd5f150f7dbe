import itertools
from concurrent.futures import ThreadPoolExecutor

import killick
import numpy as np
import pytest
import scipy.sparse as sp
from killick import KillickError, KillickWarning, TopicModel, demo
from killick._analysis.inference import BOUNDS, METHODS
from scipy.optimize import minimize
from scipy.special import gammaln

K = 12
LINEAR = ("tli", "linear", "pseudoinverse")


def chances_of(model, proportions):
    chances = np.array(proportions, float) @ model.components_
    return chances / chances.sum(axis=1, keepdims=True)


def with_prior(model, alpha):
    return TopicModel.from_topics(model.components_, alpha=alpha)


@pytest.fixture(scope="module")
def model():
    return with_prior(killick.planted_model(K, 300, concentration=0.5), 3 / K)


@pytest.fixture(scope="module")
def counts(model):
    parts = [killick.simulate(model, 8, n, topics_per_document=3).counts for n in (2, 30, 3000)]
    return sp.vstack(parts).toarray().astype(float)


def frequencies(counts):
    return counts / counts.sum(axis=1, keepdims=True)


def normalised(kept, raw):
    largest = np.eye(raw.shape[1])[raw.argmax(axis=1)]
    return frequencies(np.where(kept.any(axis=1, keepdims=True), kept, largest))


@pytest.mark.parametrize("delta", [0, 0.05])
@pytest.mark.parametrize(("threshold", "divisor"), [("theorem", 1), ("practical", 4.5)])
def test_tli_is_algorithm_1(model, counts, delta, threshold, divisor):
    inverse = model.inverse(delta)
    raw = frequencies(counts) @ inverse.matrix.T
    tau = 2 * inverse.upper.max() * np.sqrt(np.log(K) / counts.sum(axis=1, keepdims=True)) + delta
    kept = np.where(raw < tau / divisor, 0, raw)
    settings = {"delta": delta, "threshold": threshold}
    assert model.transform(counts, "tli", normalise=False, **settings) == pytest.approx(
        kept, abs=1e-5
    )
    assert model.transform(counts, "tli", **settings) == pytest.approx(
        normalised(kept, raw), abs=1e-5
    )


def test_the_least_squares_methods_use_their_inverses(model, counts):
    topics = model.components_
    mixtures = topics / topics.sum(axis=0)
    for method, matrix in [
        ("linear", np.linalg.solve(mixtures @ topics.T, mixtures)),
        ("pseudoinverse", np.linalg.pinv(topics.T)),
    ]:
        raw = frequencies(counts) @ matrix.T
        found = model.transform(counts, method, threshold="none", normalise=False)
        assert found == pytest.approx(raw, abs=1e-5)
        noise = matrix**2 @ topics.mean(axis=0) / counts.sum(axis=1, keepdims=True)
        kept = np.where(raw < np.sqrt(noise * np.log(K)), 0, raw)
        assert model.transform(counts, method) == pytest.approx(normalised(kept, raw), abs=1e-5)
        best = np.where(raw >= np.sort(raw)[:, [-2]], raw, 0).clip(0)
        assert model.transform(counts, method, top=2) == pytest.approx(frequencies(best), abs=1e-5)


def test_long_documents_are_summed_in_blocks_to_the_same_result():
    model = killick.planted_model(70, 3000, concentration=1)
    counts = sp.vstack([killick.simulate(model, 3, n).counts for n in (20, 5000)]).tocsr()
    raw = model.transform(counts, "tli", threshold="none", normalise=False)
    assert raw == pytest.approx(frequencies(counts.toarray()) @ model.inverse().matrix.T, abs=1e-5)


def slopes(model, counts, proportions):
    """The gradient of each document's log-likelihood, for each token."""
    chances = proportions @ model.components_
    return (frequencies(counts) / np.where(chances > 0, chances, np.inf)) @ model.components_.T


def test_mle_meets_the_conditions_of_optimality(model, counts):
    assert slopes(model, counts, model.transform(counts, "mle")).max() < 1 + 1e-6


@pytest.mark.parametrize("settings", [{}, {"top": 3}])
def test_tli_mle_is_optimal_on_the_support_of_tli(model, counts, settings):
    support = model.transform(counts, "tli", **settings) > 0
    found = model.transform(counts, "tli-mle", **settings)
    assert not found[~support].any()
    emitted = counts * (support @ model.components_ > 0)
    assert slopes(model, emitted, found)[support].max() < 1 + 1e-6


@pytest.mark.parametrize("alpha", [1.001, 2.5])
def test_map_is_the_mode_of_the_posterior(model, counts, alpha):
    found = with_prior(model, alpha).transform(counts, "map", tolerance=1e-10)
    for row in (0, 10, 20):

        def loss(scores, y=counts[row]):
            x = np.exp(scores) / np.exp(scores).sum()
            return -(y @ np.log(x @ model.components_) + (alpha - 1) * np.log(x).sum())

        assert loss(np.log(found[row])) <= minimize(loss, np.zeros(K)).fun + 1e-6


def test_map_with_a_sparse_prior_climbs_from_tli_to_a_stationary_point(model, counts):
    start, found = (model.transform(counts, method) for method in ("tli", "map"))
    n, excess = counts.sum(axis=1, keepdims=True), 3 / K - 1

    def height(x):
        chances = np.maximum(x @ model.components_, 1e-300)
        return (counts * np.log(chances)).sum(axis=1) + excess * np.log(x + 1 / n).sum(axis=1)

    assert (height(found) >= height(start) - 1e-6).all()
    gradient = slopes(model, counts, found) + excess / (n * found + 1)
    assert (gradient.max(axis=1) - (gradient * found).sum(axis=1)).max() < 1e-6
    assert np.count_nonzero(found) < np.count_nonzero(model.transform(counts, "mle"))


def test_a_likelihood_method_that_runs_out_says_so(model, counts):
    with pytest.warns(KillickWarning, match="optimality test"):
        found = model.infer(counts, "mle", max_iterations=1, tolerance=1e-12)
    assert not found.converged.all()
    assert found.proportions.sum(axis=1) == pytest.approx(1)


def test_gibbs_gives_the_exact_posterior_mean_of_a_short_document():
    topics, alpha = (
        np.array([[0.6, 0.3, 0.1], [0.2, 0.3, 0.5], [0, 0.9, 0.1]]),
        np.array([0.3, 1, 0.1]),
    )
    tokens, mean, total = [0, 0, 1, 1, 2], 0, 0
    for assignment in itertools.product(range(3), repeat=len(tokens)):
        posterior = np.bincount(assignment, minlength=3) + alpha
        weight = topics[assignment, tokens].prod() * np.exp(gammaln(posterior).sum())
        mean, total = mean + weight * posterior / posterior.sum(), total + weight
    model = TopicModel.from_topics(topics, alpha=alpha)
    found = [model.transform([[2, 2, 1]], "gibbs", samples=200_000, seed=s)[0] for s in (1, 2, 1)]
    assert found[0] == pytest.approx(mean / total, abs=0.004)
    assert not np.array_equal(found[0], found[1])
    assert np.array_equal(found[0], found[2])


@pytest.mark.parametrize(("kind", "most"), [("sparse", 0.9), ("dirichlet", 1.05)])
@pytest.mark.parametrize("length", [50, 400])
def test_auto_is_as_accurate_as_gibbs(kind, most, length):
    model = with_prior(killick.planted_model(40, 600, concentration=0.3), 5 / 40)
    drawn = killick.simulate(model, 60, length, proportions=kind)
    ours, sampled = (
        np.abs(model.transform(drawn.counts, method) - drawn.proportions).sum()
        for method in ("auto", "gibbs")
    )
    assert ours <= most * sampled


@pytest.mark.parametrize("method", METHODS)
def test_a_row_depends_on_its_document_alone(model, counts, method):
    counts = counts[:18]
    together = with_prior(model, 0.25).set_params(n_jobs=8).transform(counts, method)
    single = with_prior(model, 0.25).set_params(n_jobs=1)
    with ThreadPoolExecutor(3) as pool:
        alone = [*pool.map(lambda row: single.transform(row[None], method)[0], counts)]
    assert np.array_equal(together, alone)
    assert together.min() >= 0
    assert together.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("method", METHODS)
def test_unknown_words_one_word_and_no_words_give_finite_answers(method):
    model = TopicModel.from_topics([[0.5, 0.4, 0, 0.1, 0], [0, 0.3, 0.6, 0.1, 0]], alpha=[0.1, 0.3])
    counts = [[1, 0, 0, 0, 0], [1, 0, 0, 0, 9], [0, 0, 0, 0, 9], [0] * 5, [0, 0, 0, 1, 0]]
    found = model.infer(counts, method, confidence=0.95, standard_errors=method not in LINEAR)
    assert found.status == ["ok", "ok", "no_known_words", "empty", "ok"]
    assert found.tokens.tolist() == [1, 1, 0, 0, 1]
    assert found.proportions.sum(axis=1) == pytest.approx(1)
    assert found.proportions[0, 0] > 0.7
    assert np.array_equal(found.proportions[0], found.proportions[1])
    assert found.proportions[2] == pytest.approx([0.25, 0.75])
    assert (found.low == 0).all()
    assert (found.high == 1).all()
    assert method in LINEAR or (found.standard_errors == 0.5).all()


@pytest.mark.parametrize("method", METHODS)
def test_one_topic_has_everything_for_certain(method):
    model = TopicModel.from_topics([[1, 2, 0]])
    found = model.infer([[1, 0, 0], [3, 4, 1]], method, confidence=0.9)
    for block in (found.proportions, found.low, found.high, found.certain):
        assert block.tolist() == [[1], [1]]
    assert not model.infer([[3, 4, 1]], standard_errors=True).standard_errors.any()
    assert model.diagnose().guaranteed_words == 1
    assert model.diagnose().condition == pytest.approx((1, 1))


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"gibbs"}))
def test_huge_and_tiny_weights_stay_finite(model, counts, method):
    for scale in (1e-30, 1e6):
        found = model.transform(scale * counts, method)
        assert found.sum(axis=1) == pytest.approx(1)


def test_the_theorems_intervals_are_hoeffdings(model, counts):
    inverse = model.inverse(0.02)
    centre = frequencies(counts) @ inverse.matrix.T
    rate = np.sqrt(2 * np.log(2 * K / 0.1) / counts.sum(axis=1, keepdims=True))
    found = model.infer(counts, confidence=0.9, delta=0.02, bound="theorem")
    low, high = found.low, found.high
    assert low == pytest.approx((centre - 0.02 - inverse.upper * rate).clip(0, 1), abs=1e-12)
    assert high == pytest.approx((centre + 0.02 + inverse.upper * rate).clip(0, 1), abs=1e-12)


@pytest.mark.parametrize("delta", [0, 0.02])
def test_the_default_intervals_count_unexplained_repeats(model, counts, delta):
    counts = np.vstack([counts, 3 * counts])
    topics, inverse = model.components_.T.astype(float), model.inverse(delta)
    surplus = counts.T - topics @ np.linalg.lstsq(topics, counts.T, rcond=None)[0]
    n = counts.sum(axis=1)
    variance = n + 2 * np.maximum((surplus**2).sum(axis=0) - n, 0)
    assert (variance == n).any()
    assert (variance > 2 * n).any()
    scale = (np.sqrt(variance) / n)[:, None]
    radius = delta + np.sqrt(2 * np.log(2 * K / 0.1)) * scale * inverse.upper
    centre = frequencies(counts) @ inverse.matrix.T
    ends = [centre - radius, centre + radius]
    if delta == 0:
        posterior = topics / topics.sum(axis=1, keepdims=True)
        second = posterior @ np.linalg.inv(topics.T @ posterior)
        mean = frequencies(counts) @ second
        deviation = np.sqrt((frequencies(counts) @ second**2 - mean**2).clip(0))
        ends += [mean + sign * np.sqrt(2 * np.log(2 / 0.1)) * scale * deviation for sign in (-1, 1)]
    low, high = model.bounds(counts, 0.9, delta=delta)
    assert low == pytest.approx(np.min(ends, axis=0).clip(0, 1), abs=1e-6)
    assert high == pytest.approx(np.max(ends, axis=0).clip(0, 1), abs=1e-6)


def test_words_that_a_topic_hardly_emits_do_not_add_up_to_it():
    model = killick.planted_model(5, 3000, concentration=0.5)
    topics, matrix = model.components_, model.inverse().matrix
    foreign = (matrix[0] > 0.9) & (topics[0] < topics.mean(axis=0))
    counts = foreign[None, :].astype(float)
    default, theorem = (model.infer(counts, confidence=0.95, bound=bound) for bound in BOUNDS)
    assert theorem.certain[0, 0]
    assert not default.certain[0, 0]


def test_honest_repeats_let_the_intervals_shrink_as_the_theorems_do(model):
    for length in (10**3, 10**5, 10**7):
        counts = np.random.default_rng(0).multinomial(length, chances_of(model, [[1] * K] * 20))
        default, theorem = (model.infer(counts, confidence=0.95, bound=bound) for bound in BOUNDS)
        ratios = (default.high - default.low) / (theorem.high - theorem.low)
        assert ratios.min() >= 1
        assert ratios.mean() < 1.1


def test_writing_a_text_out_many_times_proves_nothing_new(model):
    counts = killick.simulate(model, 50, 400, topics_per_document=2).counts
    once, often = (model.infer(times * counts, confidence=0.95) for times in (1, 1000))
    assert (often.low <= once.low).all()
    assert often.certain.any()


@pytest.mark.parametrize("kind", ["runs", "urn"])
@pytest.mark.parametrize("hard", [False, True])
def test_the_default_intervals_cover_bursty_draws_where_the_theorems_fail(model, kind, hard):
    model = killick.hard_model(3, 200) if hard else model
    truth = killick.simulate(model, 1000, 1, topics_per_document=2).proportions
    random, chances = np.random.default_rng(0), chances_of(model, truth)
    if kind == "runs":
        runs = random.multinomial(400, chances)
        counts = runs + random.poisson(runs * random.exponential(5, runs.shape))
    else:
        counts = [random.multinomial(3000, random.dirichlet(300 * row)) for row in chances]
    default, theorem = (model.infer(counts, confidence=0.95, bound=bound) for bound in BOUNDS)
    assert ((default.low <= truth) & (truth <= default.high)).all(axis=1).mean() >= 0.95
    assert ((theorem.low <= truth) & (truth <= theorem.high)).all(axis=1).mean() < 0.8
    assert default.certain[truth > 0.7].mean() > 0.9


def test_the_certain_topics_of_real_speeches_are_there():
    parts = [part.text for part in demo.paragraphs()]
    model = TopicModel(20).fit(parts[::2])
    unseen = parts[1::2]
    passages = [" ".join(unseen[start : start + 10]) for start in range(0, len(unseen), 10)]
    absent = model.transform(passages, "mle") < 0.01
    default, theorem = (model.infer(passages, confidence=0.95, bound=bound) for bound in BOUNDS)
    assert absent[default.certain].mean() <= 0.005 < absent[theorem.certain].mean()
    assert default.certain.any(axis=1).mean() > 0.5


@pytest.mark.parametrize("bound", BOUNDS)
@pytest.mark.parametrize("confidence", [0.5, 0.95])
@pytest.mark.parametrize("delta", [0, 0.05])
def test_the_intervals_cover_and_certain_topics_are_present(delta, confidence, bound):
    # Every entry of B is ±λ here, which is where Hoeffding's bound is nearest to failing.
    model = killick.hard_model(3, 200)
    drawn = killick.simulate(model, 3000, 400, topics_per_document=2)
    found = model.infer(drawn.counts, confidence=confidence, delta=delta, bound=bound)
    covered = (found.low <= drawn.proportions) & (drawn.proportions <= found.high)
    assert covered.all(axis=1).mean() >= confidence
    assert (found.certain & (drawn.proportions == 0)).any(axis=1).mean() <= 1 - confidence
    assert found.certain[drawn.proportions > 0.6].all()


def test_a_repeated_word_does_not_make_an_absent_topic_certain(model):
    topics, matrix = model.components_, model.inverse().matrix
    word = np.argmax(np.where(topics[0] < 0.1 * topics.max(axis=0), matrix[0], 0))
    counts = 500 * np.eye(topics.shape[1])[[word]]
    assert matrix[0, word] > 0.9
    found = model.infer(counts, confidence=0.95)
    assert found.misfit[0]
    assert not found.certain[0, 0]
    assert model.infer(counts, confidence=0.95, bound="theorem").certain[0, 0]
    assert (found.low <= found.proportions).all()
    assert (found.proportions <= found.high).all()
    assert np.array_equal(model.bounds(counts)[0], found.low)
    assert model.infer(killick.simulate(model, 500, 500).counts, confidence=0.5).misfit.sum() <= 1


def test_standard_errors_are_the_spread_of_the_estimates():
    model = killick.planted_model(4, 50, concentration=1)
    drawn = killick.simulate(model, None, 2000, proportions=[[0.1, 0.2, 0.3, 0.4]] * 1500)
    found = model.infer(drawn.counts, "mle", standard_errors=True)
    assert found.standard_errors.mean(axis=0) == pytest.approx(
        found.proportions.std(axis=0), rel=0.06
    )
    topics, x = model.components_, found.proportions[0]
    covariance = np.linalg.inv(topics / (x @ topics) @ topics.T) - np.outer(x, x)
    assert found.standard_errors[0] == pytest.approx(np.sqrt(np.diag(covariance) / 2000), rel=1e-4)


def test_what_would_mislead_is_refused_or_warned_of(model, counts):
    with pytest.raises(KillickError, match="much noisier"):
        model.infer(counts, "linear", standard_errors=True)
    with pytest.warns(KillickWarning, match="says nothing"):
        model.transform(counts, "tli", delta=0.5)


def test_fractions_void_the_guarantees_and_cannot_be_sampled(model, counts):
    with pytest.warns(KillickWarning, match="fractions"):
        model.bounds(counts / 3)
    with pytest.raises(KillickError, match="whole counts"):
        model.transform(counts / 3, "gibbs")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "em"}, "'gibbs', not 'em'"),
        ({"confidence": 95}, "below 1, not 95"),
        ({"confidence": 0}, "above 0"),
        ({"seed": 1}, "seed is for gibbs, not for auto"),
        ({"bound": "theorem"}, "give a confidence"),
        ({"bound": "exact", "confidence": 0.9}, "'theorem', not 'exact'"),
        ({"delta": 0.1}, "delta is for bounds"),
        ({"method": "mle", "normalise": False}, "normalise is for"),
        ({"method": "tli", "top": 0}, "top must be"),
        ({"method": "tli", "top": 2, "threshold": "theorem"}, "one of the two"),
        ({"method": "tli", "treshold": "none"}, "not 'treshold'"),
    ],
)
def test_a_bad_request_is_refused_before_any_document_is_read(themed, settings, message):
    texts = iter(["violin"])
    with pytest.raises(KillickError, match=message):
        themed.infer(texts, **settings)
    assert next(texts) == "violin"
