"""The choice of k, and stability."""

import json

import killick
import numpy as np
import pytest
import scipy.sparse as sp
from killick import KillickError, KillickWarning, TopicModel
from planted import draw, planted_topics, themed_texts


@pytest.mark.parametrize(("k", "values"), [(5, None), (20, [5, 15, 28, 40]), (60, [30, 50, 75])])
def test_the_planted_number_is_found_even_between_the_values(k, values):
    truth = killick.planted_model(k, 1000, seed=k)
    counts = killick.simulate(truth, 4000, 60, topics_per_document=2).counts
    choice = killick.choose_k(counts, values)
    assert choice.recommended == k
    assert "gap" in choice.reason
    best = max(choice.candidates, key=lambda candidate: candidate.log_likelihood)
    assert best.log_likelihood > choice.candidates[0].log_likelihood > choice.unigram_log_likelihood


def test_noise_is_called_noise():
    counts = sp.csr_array(np.random.default_rng(0).multinomial(30, np.full(200, 1 / 200), 1000))
    choice = killick.choose_k(counts, [3, 6, 12])
    assert choice.recommended == 3
    assert "word frequencies alone" in choice.reason
    with pytest.warns(KillickWarning, match="noise"):
        model = TopicModel(6).fit(counts)
    assert {topic.verdict for topic in model.stability(counts)} == {"fragile"}


def test_a_fit_without_k_is_the_fit_at_the_chosen_k():
    texts = themed_texts(300)
    model = TopicModel("auto", n_jobs=1).fit(texts)
    assert model.choice_ == killick.choose_k(texts[::-1], n_jobs=3)
    np.testing.assert_array_equal(model.components_, TopicModel(3).fit(texts).components_)
    seeded = TopicModel("auto", themes={"Fruit": "pear"}).fit(texts)
    assert len(seeded.topic_names_) == 3
    assert "Fruit" in seeded.topic_names_


def test_values_that_cannot_be_had():
    texts = themed_texts(60)
    with pytest.warns(KillickWarning, match="cannot give 500"):
        assert killick.choose_k(texts, [3, 500]).recommended == 3
    for values, message in [([], "no values"), ([0], "from 1"), (7, "list"), ([500], "at most")]:
        with pytest.raises(KillickError, match=message):
            killick.choose_k(texts, values)
    with pytest.raises(KillickError, match="too few documents"):
        killick.choose_k(texts[:1])


def test_real_topics_return_and_spare_ones_do_not():
    truth = planted_topics(5, 300, 0.05)
    counts, _ = draw(truth, "single", 3000, 40)
    model = TopicModel(5).fit(counts)
    assert [topic.returned for topic in model.stability(counts)] == [1] * 5
    merged = model.merge(0, 1).drop(4).stability(counts, 4)
    assert [(topic.id, topic.returned) for topic in merged] == [(0, 1), (2, 1), (3, 1)]
    assert merged[0].similarity > 0.95
    invented = TopicModel.from_topics([*truth[:4], planted_topics(5, 300, 0, seed=1)[4]])
    verdicts = [topic.verdict for topic in invented.stability(counts)]
    assert verdicts == ["stable"] * 4 + ["fragile"]


def test_the_commands(run, tmp_path):
    (tmp_path / "t.txt").write_text("\n".join(themed_texts(300)))
    shown = run("choose-k", "t.txt", "-k", "2:6", "-o", "k.svg", "-o", "k.csv").stdout
    assert "Recommended: k = 3" in shown
    assert "Stability" in (tmp_path / "k.svg").read_text()
    assert (tmp_path / "k.csv").read_text().startswith("k,log_likelihood,coherence,")
    assert json.loads(run("choose-k", "t.txt", "-k", "2,3", "--json").stdout)["recommended"] == 3
    fitted = run("fit", "t.txt", "-o", "m", "--stability")
    assert "Chose k = 3" in fitted.stderr
    assert "3 of 3 topics return" in fitted.stderr
    assert "such as 5:50" in run("choose-k", "t.txt", "-k", "9:2", ok=False).stderr
