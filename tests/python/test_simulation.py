import killick
import numpy as np
import pytest
from killick import KillickError
from killick._simulation import PROPORTIONS
from scipy import stats

K = 9


@pytest.fixture(scope="module")
def model():
    return killick.planted_model(K, 60, anchor_probability=0.05, concentration=1)


def truth(model, kind, **settings):
    return killick.simulate(model, 6000, 1, proportions=kind, **settings).proportions


@pytest.mark.parametrize("kind", PROPORTIONS)
def test_words_are_drawn_from_the_mixture_and_depend_only_on_the_seed(model, kind):
    drawn = killick.simulate(model.set_params(n_jobs=8), 3000, 150, proportions=kind, seed=1)
    counts = drawn.counts.toarray()
    assert (counts.sum(axis=1) == 150).all()
    assert drawn.proportions.sum(axis=1) == pytest.approx(1)
    expected = 150 * drawn.proportions @ model.components_
    assert not counts[expected == 0].any()
    main = np.eye(K)[drawn.proportions.argmax(axis=1)].T
    seen, due = main @ counts, main @ expected
    many = due > 5
    assert stats.chi2.sf(((seen - due)[many] ** 2 / due[many]).sum(), many.sum()) > 1e-3
    for seed in (1, 2):
        again = killick.simulate(model.set_params(n_jobs=1), 2000, 150, proportions=kind, seed=seed)
        assert np.array_equal(again.counts.toarray(), counts[:2000]) == (seed == 1)


def test_sparse_proportions_are_uniform_on_a_random_face(model):
    x = truth(model, "sparse", topics_per_document=3)
    assert (np.count_nonzero(x, axis=1) == 3).all()
    assert stats.chisquare(np.count_nonzero(x, axis=0)).pvalue > 1e-3
    assert stats.kstest(x[x[:, 0] > 0, 0], stats.beta(1, 2).cdf).pvalue > 1e-3
    assert np.unique(truth(model, "even", topics_per_document=4)).tolist() == [0, 0.25]
    assert np.unique(truth(model, "single")).tolist() == [0, 1]


def test_dirichlet_proportions_have_beta_marginals(model):
    x = truth(model, "dirichlet", topics_per_document=2)
    assert stats.kstest(x[:, 3], stats.beta(2 / K, 2 - 2 / K).cdf).pvalue > 1e-3
    alpha = np.arange(1, K + 1) / 2
    x = truth(killick.TopicModel.from_topics(model.components_, alpha=alpha), "prior")
    assert stats.kstest(x[:, 6], stats.beta(3.5, alpha.sum() - 3.5).cdf).pvalue > 1e-3


def test_logistic_normal_scores_are_correlated_within_a_group(model):
    scores = np.log(truth(model, "logistic-normal", groups=3, correlation=0.7))
    within, across = (np.var(scores[:, 0] - scores[:, j]) for j in (3, 1))
    assert 1 - within / across == pytest.approx(0.7, abs=0.02)


def test_pachinko_draws_groups_and_then_their_topics(model):
    x = truth(model, "pachinko", groups=2, topics_per_document=3)
    group = x[:, 1::2].sum(axis=1)
    assert stats.kstest(group, stats.beta(0.5, 0.5).cdf).pvalue > 1e-3
    assert stats.kstest(x[:, 1] / group, stats.beta(0.75, 2.25).cdf).pvalue > 1e-3


def test_planted_topics_have_anchors_and_hard_ones_half_the_words(model):
    assert model.components_[:, model.anchors_] == pytest.approx(0.05 * np.eye(K))
    hard = killick.hard_model(5, 4000).components_
    assert (hard > 0).mean(axis=1) == pytest.approx(0.5, abs=0.03)
    assert ((hard[0] > 0) & (hard[1] > 0)).mean() == pytest.approx(0.25, abs=0.03)
    assert all(len(np.unique(topic)) == 2 for topic in hard)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"documents": 10**9}, "at most 4 billion"),
        ({"length": 0}, "length"),
        ({"proportions": "zipf"}, "'pachinko', not 'zipf'"),
        ({"proportions": [[1, 2]]}, "each of the 9 topics"),
        ({"proportions": [[0] * K]}, "row 0"),
        ({"proportions": "pachinko", "groups": 10}, "more groups than topics"),
        ({"proportions": "logistic-normal", "correlation": 2}, "from 0 to 1"),
        ({"correlation": 0.9}, "only for the proportions logistic-normal"),
    ],
)
def test_a_bad_simulation_is_refused(model, settings, message):
    with pytest.raises(KillickError, match=message):
        killick.simulate(model, **settings)


@pytest.mark.parametrize("sizes", [(5001, 9000), (5, 5), (2000, 10**7)])
def test_impossible_planted_sizes_are_refused(sizes):
    with pytest.raises(KillickError, match="words"):
        killick.planted_model(*sizes)
