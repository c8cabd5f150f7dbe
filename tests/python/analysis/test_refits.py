"""Whether findings keep their signs with refitted topics."""

import killick
import numpy as np
import pandas as pd
import pytest
from killick import KillickError
from planted import planted_topics

TOPICS = planted_topics(4, 200, 0.1)
WORDS = [f"w{a}{b}{c}" for a in "ab" for b in "abcdefghij" for c in "abcdefghij"]


@pytest.fixture(scope="module")
def corpus():
    """Later documents have more of topic 0 and less of topic 1."""
    random = np.random.default_rng(0)
    late = np.arange(2000) % 2
    drawn = random.gamma(0.3 + 0.15 * np.outer(late, [1, -1, 0, 0]))
    counts = random.multinomial(60, drawn / drawn.sum(axis=1, keepdims=True) @ TOPICS)
    return counts, 2000 + 10 * late


def topic_with_anchor(model, word):
    return model.topic_ids_[model.components_[:, word].argmax()]


def test_a_planted_change_keeps_its_sign_in_every_analysis(corpus):
    counts, years = corpus
    model = killick.TopicModel(4).fit(counts)
    rising = topic_with_anchor(model, 0)
    model.drop(topic_with_anchor(model, 3))
    results = [
        model.effects(counts, years, topics=[rising], refits=4),
        model.trends(counts, years, topics=[rising], refits=4),
        model.regress(counts, "year", covariates={"year": years}, topics=[rising], refits=4),
    ]
    for result in results:
        *untested, tested = result.columns()["same_sign"]
        assert tested == 1
        assert np.isnan(untested).all()
    plain = model.trends(counts, years, topics=[rising])
    assert "same_sign" not in plain.columns()
    assert plain.rows[0][:-1] == results[1].rows[0][:-1]


def test_a_merged_topic_is_followed_as_one(corpus):
    counts, years = corpus
    model = killick.TopicModel(4).fit(counts)
    falling = topic_with_anchor(model, 1)
    model.merge(topic_with_anchor(model, 2), falling)
    rows = model.trends(counts, years, refits=4).rows
    assert [(row.slope > 0, row.same_sign) for row in (rows[0], rows[-1])] == [
        (True, 1),
        (False, 1),
    ]


@pytest.mark.filterwarnings("ignore::killick.KillickWarning")
def test_findings_about_topics_of_noise_do_not_survive():
    counts = np.random.default_rng(1).multinomial(40, np.full(200, 1 / 200), 1000)
    model = killick.TopicModel(4).fit(counts)
    groups = model.transform(counts)[:, 0] > 0.25
    [row] = (r for r in model.effects(counts, groups, topics=[0], refits=8).rows if r.q < 1)
    assert row.q < 1e-6
    assert row.same_sign <= 0.5


def test_the_command_counts_refits(corpus, run, tmp_path):
    counts, years = corpus
    texts = [" ".join(np.repeat(WORDS, row)) for row in counts]
    pd.DataFrame({"text": texts, "year": years}).to_csv(tmp_path / "t.csv", index=False)
    run("fit", "t.csv", "-k4", "-om")
    assert "8 of 8" in run("trends", "m", "t.csv", "--refits", "--date=year").stdout
    run("wording", "m", "t.csv", "--topic=0", "--by=year", "--refits", 2, "-ow.csv")
    assert set(pd.read_csv(tmp_path / "w.csv").same_sign) <= {0, 0.5, 1}
    refused = run("effects", "m", "t.csv", "--date=year", "--refits", ok=False)
    assert "--refits checks differences and slopes" in refused.stderr
    with pytest.raises(KillickError, match="refits must be a whole number from 0 to 14"):
        killick.load(tmp_path / "m").trends(texts, years, refits=15)
