"""Group shares that do not depend on length, splitting or copying."""

import killick
import numpy as np
import pytest
import scipy.sparse as sp
from killick import KillickWarning
from killick._analysis import collection, shares
from planted import THEMES, planted_topics, themed_texts

pytestmark = pytest.mark.filterwarnings("ignore:there are few clusters")

TOPICS = planted_topics(6, 60, 0.3)
MIX = np.array([6, 5, 4, 3, 2, 2]) / 22


@pytest.fixture(scope="module")
def model():
    return killick.TopicModel.from_topics(TOPICS, alpha=MIX[::-1]).set_params(n_jobs=1)


def estimates(model, counts):
    return shares.estimate(model._fitted, collection.gather(counts))


def draw(lengths, random, mixes=MIX):
    weights = random.gamma(2 * np.broadcast_to(mixes, (len(lengths), len(TOPICS))))
    return random.multinomial(lengths, weights / weights.sum(axis=1, keepdims=True) @ TOPICS)


def figures(effects):
    """Every column from `clusters` on."""
    return np.array([row[5:] for row in effects.rows])


@pytest.mark.parametrize("k", [2, 15, 16, 17, 300])
def test_the_estimate_is_weighted_least_squares_on_any_threads(k):
    random = np.random.default_rng(k)
    topics = planted_topics(k, 1000, 0.05)
    model = killick.TopicModel.from_topics(topics, alpha=random.uniform(1, 3, k))
    counts = random.poisson(0.02, (600, 1000)) + np.eye(600, 1000)
    weighted = topics / (model.shares_ @ topics)
    expected = np.linalg.solve(weighted @ topics.T, weighted @ counts.T) / counts.sum(axis=1)
    one, three = (estimates(model.set_params(n_jobs=n), counts).values for n in (1, 3))
    np.testing.assert_allclose(one, expected.T, atol=2e-3)
    np.testing.assert_allclose(one.sum(axis=1), 1)
    assert one.tobytes() == three.tobytes()


def test_unknown_words_and_a_topic_without_tokens_do_no_harm():
    topics = np.pad(TOPICS, [(0, 0), (0, 1)])
    model = killick.TopicModel.from_topics(topics, alpha=[1e-6, 1, 1, 1, 1, 1])
    found = estimates(model, np.vstack([100 * MIX @ topics + np.eye(61)[60], np.eye(61)[60]]))
    np.testing.assert_allclose(found.values, [MIX, 0 * MIX], atol=1e-5)
    np.testing.assert_allclose(found.tokens, [100, 0], atol=1e-3)
    np.testing.assert_allclose(found.overall(), MIX, atol=1e-5)


@pytest.mark.parametrize("apart", [0, 1e-3])
def test_twin_topics_divide_their_share_and_are_named(apart):
    twin = (1 - apart) * TOPICS[0] + apart / 60
    model = killick.TopicModel.from_topics([*TOPICS, twin], alpha=[3, 1, 1, 1, 1, 1, 1])
    counts = draw([50] * 2000, np.random.default_rng(0))
    with pytest.warns(KillickWarning, match="hardly tell topics 0, 6 from"):
        rows = model.effects(counts, ["all"] * 2000).rows
    expected = [0.75 * MIX[0], *MIX[1:], 0.25 * MIX[0]]
    np.testing.assert_allclose([row.share for row in rows], expected, atol=0.015)
    assert max(row.high - row.low for row in rows) < 0.04


def test_edited_models_give_the_planted_shares():
    counts, groups = draw([8] * 6000, np.random.default_rng(0)), ["all"] * 6000
    merged = killick.TopicModel.from_topics(TOPICS, alpha=MIX).merge(0, 1)
    dropped = killick.TopicModel.from_topics(TOPICS).drop(0)
    for model, truth in [(merged, [MIX[:2].sum(), *MIX[2:]]), (dropped, MIX[1:] / MIX[1:].sum())]:
        rows = model.effects(counts, groups, confidence=0.999).rows
        assert all(
            r.low < share < r.high < r.low + 0.05 for r, share in zip(rows, truth, strict=True)
        )
        np.testing.assert_allclose(estimates(model, counts).overall(), [r.share for r in rows])


def test_a_group_that_holds_only_a_dropped_topic_has_no_shares(tmp_path):
    texts = themed_texts(90)
    model = killick.TopicModel(3).fit(texts)
    model.drop(model.label(["apple"])[0].theme_id)
    with pytest.warns(KillickWarning, match="leave no text to share out in a$"):
        found = model.effects(texts, [*"abc"] * 30, reference="b")
    for row in found.rows:
        assert np.isnan([row.share, row.high]).tolist() == [row.group == "a"] * 2


def test_means_beyond_zero_and_one_are_cut_off_and_are_no_finding(model):
    # Anchors alone are purer than their topic, so the other topics' estimates are negative.
    counts = np.eye(60)[[0] * 30 + [1] * 30] * np.arange(1, 61)[:, None]
    assert (estimates(model, counts).values[:, 2:] < 0).any()
    rows = model.effects(counts, [*"a" * 30, *"b" * 30]).rows
    assert all(0 <= row.low <= row.share <= row.high <= 1 for row in rows)
    assert (rows[0].share, rows[1].share, rows[1].difference) == (1, 0, -1)
    for first, second in zip(rows[::2], rows[1::2], strict=True):
        assert second.difference == second.share - first.share
        assert second.p == 1 or second.difference != 0


def test_a_noisy_groups_shares_sum_to_one_and_their_scaling_is_no_finding():
    topics, random = planted_topics(40, 200, 0.02), np.random.default_rng(0)
    model = killick.TopicModel.from_topics(topics).set_params(n_jobs=1)
    groups, lengths = np.repeat(["long", "short"], 200), np.repeat([500, 4], 200)
    chances = []
    for _ in range(20):
        rows = model.effects(random.multinomial(lengths, topics[:2].mean(axis=0)), groups).rows
        assert sum(row.share for row in rows[1::2]) == pytest.approx(1)
        assert all(row.low <= row.share <= row.high for row in rows)
        chances += [rows[1].p, rows[3].p]
    assert np.mean(np.array(chances) < 0.05) <= 0.1


def test_groups_that_differ_only_in_length_do_not_differ(model):
    random, groups = np.random.default_rng(0), np.repeat(["long", "short"], 500)
    chances = []
    for _ in range(100):
        counts = draw(np.repeat([100, 5], 500), random)
        chances += [row.p for row in model.effects(counts, groups).rows if row.group == "short"]
    assert 0.025 < np.mean(np.array(chances) < 0.05) < 0.075


def coverage(model, make, trials=120):
    """Of the shares and of the differences, when both groups have the same planted shares."""
    random, of_shares, of_differences = np.random.default_rng(0), [], []
    for _ in range(trials):
        counts, groups, clusters, truth = make(random)
        for row in model.effects(sp.csr_array(counts), groups, cluster=clusters, reference=0).rows:
            of_shares.append(row.low <= truth[row.topic] <= row.high)
            if row.group == "1":
                of_differences.append(row.difference_low <= 0 <= row.difference_high)
    return np.mean(of_shares), np.mean(of_differences)


def skewed_clusters(random):
    clusters = np.repeat(range(80), np.ceil(random.lognormal(1.5, 1, 80)).astype(int))
    leanings, groups = random.dirichlet(15 * MIX, 80), clusters % 2
    return draw(np.where(groups, 8, 200), random, leanings[clusters]), groups, clusters, MIX


def alike_by_chance(random):
    return draw(random.integers(2, 6, 800), random), np.arange(800) % 2, None, MIX


def copies_in_either_group(random):
    rows = np.repeat(range(400), random.geometric(0.25, 400))
    return draw([30] * 400, random)[rows], random.integers(2, size=len(rows)), None, MIX


def copies_of_short_texts(random):
    rows = np.repeat(range(1500), random.geometric(0.25, 1500))
    return sp.csr_array(draw([3] * 1500, random))[rows], rows % 2, None, MIX


@pytest.mark.parametrize(
    "make", [skewed_clusters, alike_by_chance, copies_in_either_group, copies_of_short_texts]
)
def test_intervals_cover_the_truth(model, make):
    assert all(0.93 <= rate <= 0.98 for rate in coverage(model, make))


def test_a_stock_phrase_is_many_peoples_evidence(themed):
    texts = [*themed_texts(701), *["apple pear"] * 299]
    found = themed.effects(texts, ["all"] * 1000, topics=[themed.label(["apple"])[0].theme_id])
    assert found.rows[0].clusters > 990
    assert found.rows[0].high - found.rows[0].low == pytest.approx(2 * 1.96 * 0.5 / 1000**0.5, 0.05)


def test_one_text_sent_many_times_is_no_finding(themed):
    texts = [*themed_texts(600), *["apple pear plum cherry melon"] * 201]
    with pytest.warns(KillickWarning, match="one text comes 201 times"):
        rows = themed.effects(texts, [*"ab"] * 300 + ["b"] * 201).rows
    assert min(row.p for row in rows if row.group == "a") > 0.2


@pytest.mark.parametrize("length", [1, 3, 5, 50])
@pytest.mark.parametrize("clustered", [False, True])
def test_copying_every_row_changes_nothing(model, length, clustered):
    random = np.random.default_rng(length)
    counts, groups = draw([length] * 200, random), random.integers(2, size=200)
    days = np.datetime64("2024-01-01") + random.integers(300, size=200).astype("m8[D]")
    clusters = random.integers(60, size=200)
    once, tenfold = (
        model.effects(counts[rows], groups[rows], days[rows], clusters[rows] if clustered else None)
        for rows in (np.arange(200), random.permutation(2000) % 200)
    )
    np.testing.assert_allclose(figures(tenfold), figures(once), atol=1e-9)
    assert "duplicates of a text" in tenfold.method


def test_copies_under_new_cluster_names_add_nothing_and_chain_no_clusters(model):
    random = np.random.default_rng(0)
    counts, clusters = draw([50] * 200, random), np.arange(200) // 4
    once = model.effects(counts, clusters % 2, cluster=clusters)
    renamed = [f"{copy}-{cluster}" for copy in range(10) for cluster in clusters]
    tenfold = model.effects(np.tile(counts, (10, 1)), np.tile(clusters % 2, 10), cluster=renamed)
    np.testing.assert_allclose(figures(tenfold), figures(once), atol=1e-9)
    counts[::4] = counts[0]
    with pytest.warns(KillickWarning, match="one text comes 50 times"):
        assert model.effects(counts, ["all"] * 200, cluster=clusters).rows[0].clusters == 50


@pytest.mark.parametrize("weight", ["documents", "tokens", "clusters"])
@pytest.mark.parametrize("split", ["paragraphs", 5])
def test_splitting_changes_nothing(themed, weight, split):
    random = np.random.default_rng(0)
    texts = [
        "\n\n".join(
            " ".join(random.choice([*THEMES[theme], "unheard"], random.integers(1, 9)))
            for theme in random.integers(3, size=size)
        )
        for size in random.zipf(1.5, 60).clip(max=200)
    ]
    options = {"by": [*"ab"] * 30, "cluster": np.arange(60) // 3, "weight": weight}
    whole, parts = themed.effects(texts, **options), themed.effects(texts, split=split, **options)
    np.testing.assert_array_equal(figures(parts), figures(whole))
    assert (parts.method, parts.rows[0].documents) == (whole.method, whole.rows[0].documents)


def test_a_document_with_parts_in_two_groups_counts_once_in_each(themed):
    parts = [*killick.split_documents(["apple pear plum\n\ncherry\n\nbus", "tram"])]
    fruit = themed.label(["apple"])[0].theme_id
    with pytest.warns(KillickWarning, match="one cluster"):
        rows = themed.effects(parts, [*"aaba"], topics=[fruit]).rows
    assert rows[0].share == pytest.approx(0.5, abs=0.01)
