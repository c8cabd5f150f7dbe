"""Differences in wording, against planted truth."""

from xml.etree import ElementTree

import killick
import numpy as np
import pandas as pd
import pytest
from killick import KillickError
from planted import planted_topics

WORDS = [f"w{a}{b}{c}" for a in "abc" for b in "abcdefghij" for c in "abcdefghij"]
TOPICS = planted_topics(5, len(WORDS), 0.02)
BOOSTED = np.argsort(-TOPICS[0] * (TOPICS[0] > 0.5 * TOPICS.sum(axis=0)))[1:5]


@pytest.fixture(scope="module")
def model():
    return killick.TopicModel.from_topics(TOPICS, WORDS)


def draw(seed, lengths, boost=1, tokens=60_000):
    """The second group is smaller, and says three times as much about topic 0.

    Each speaker has ten documents, and habits of their own in every word.
    """
    random = np.random.default_rng(seed)
    speakers = tokens // (10 * sum(lengths) // 2)
    second = np.arange(speakers) % 3 == 0
    counts = []
    for is_second in second:
        topics = TOPICS * random.gamma(20, 1 / 20, TOPICS.shape)
        topics[0, BOOSTED] *= boost if is_second else 1
        topics /= topics.sum(axis=1, keepdims=True)
        mixtures = random.dirichlet([0.6 if is_second else 0.15, 0.2, 0.2, 0.2, 0.2], 10)
        counts.append(random.multinomial(lengths[int(is_second)], mixtures @ topics))
    groups = np.where(np.repeat(second, 10), "second", "first")
    return np.vstack(counts), groups, np.repeat(np.arange(speakers), 10)


@pytest.mark.parametrize("lengths", [(10, 20), (200, 40)])
def test_more_of_a_topic_is_no_difference_in_wording(model, lengths):
    reported, held = [], []
    for seed in range(40):
        counts, groups, speakers = draw(seed, lengths)
        rows = model.wording(counts, 0, groups, cluster=speakers).rows
        reported.append(any(row.q < 0.05 for row in rows))
        held += [row.low <= 0 <= row.high for row in rows]
    assert np.mean(reported) <= 0.05
    assert 0.93 < np.mean(held) < 0.99


@pytest.mark.parametrize("lengths", [(10, 20), (200, 40)])
@pytest.mark.parametrize("learned", [False, True])
def test_words_made_three_times_as_likely_are_found(model, lengths, learned):
    counts, groups, speakers = draw(0, lengths, boost=3, tokens=150_000)
    topic = 0
    if learned:
        model = killick.TopicModel(5).fit(counts, vocabulary=WORDS)
        topic = model.topic_ids_[model.components_[:, 0].argmax()]
    found = model.wording(counts, topic, groups, cluster=speakers)
    favoured = [row for row in found.favoured() if row.group == "second"]
    assert {row.word for row in favoured[:4]} == {WORDS[word] for word in BOOSTED}
    # These are a quarter of the group's topic, and so their ratios come out somewhat too low.
    truth = np.log(3 / (1 + 2 * TOPICS[0, BOOSTED].sum()))
    assert 0.6 * truth < np.mean([row.log_ratio for row in favoured[:4]]) < 1.1 * truth


def test_the_command_prints_masked_quotes_and_draws(model, run, tmp_path):
    counts, groups, speakers = draw(1, (30, 30), boost=4)
    texts = ["ann@example.org " + " ".join(np.repeat(WORDS, row)) for row in counts]
    frame = pd.DataFrame({"text": texts, "side": groups, "speaker": speakers})
    frame.to_csv(tmp_path / "texts.csv", index=False)
    model.save(tmp_path / "m")
    found = model.wording(frame, 0, "side", cluster="speaker", text="text")
    arguments = "wording", "m", "texts.csv", "--topic=0", "--by=side", "--cluster=speaker"
    printed = run(*arguments).stdout
    assert len(found.quotes) >= 3
    for quote in found.quotes:
        assert quote.word in quote.text
        assert quote.text in printed
        assert groups[int(quote.id) - 1] == quote.group
    assert "ann@" not in printed

    run(*arguments, "-ow.csv", "-ow.svg", "-ow.tex")
    assert pd.read_csv(tmp_path / "w.csv").log_ratio.tolist() == pytest.approx(
        [row.log_ratio for row in found.rows]
    )
    labels = "".join(ElementTree.parse(tmp_path / "w.svg").getroot().itertext())
    assert f"second: {WORDS[BOOSTED[0]]}" in labels
    for suffix in "csv", "svg", "tex":
        found.save(tmp_path / f"w.{suffix}")


def test_what_cannot_be_compared_gets_a_message(model):
    counts, groups, _ = draw(2, (30, 30))
    with pytest.raises(KillickError, match="only one"):
        model.wording(counts, 0, ["all"] * len(counts))
    with pytest.raises(KillickError, match="too few clusters"):
        model.wording(counts, 0, groups, cluster=groups)
    with pytest.raises(KillickError, match="too little of that topic"):
        model.wording(counts[8:12], 0, groups[8:12])
