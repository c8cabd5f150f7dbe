"""Rows that a model does not explain."""

import subprocess
import sys

import killick
import numpy as np
import pytest
from killick import KillickError, TopicModel
from planted import themed_texts

HOLIDAY = "We walked along the river in Lisbon, ate sardines and an apple, and visited museums"
OWN = "apple pear plum pear apple"


def spelt(number):
    return "w" + "".join("bcdfghjklm"[int(digit)] for digit in str(number))


def zipf_texts(size, seed, subjects=(0, 1, 2), length=8):
    """Each subject has its own long tail of words, and a quarter of the tokens are everyone's."""
    random = np.random.default_rng(seed)
    ranks = np.minimum(random.zipf(1.6, (size, length)), 9_999)
    shared = random.random((size, length)) < 0.25
    subject = np.where(shared, 9, random.choice(subjects, (size, 1)))
    return [" ".join(map(spelt, row)) for row in (10 * ranks + subject).tolist()]


def statuses(model, texts):
    return [label.status for label in model.label(texts)]


@pytest.fixture(scope="module")
def model():
    return TopicModel(3).fit(themed_texts(300))


def test_a_stray_known_word_gives_no_theme_but_a_name_and_a_typing_error_do_no_harm(model):
    drifted = f"{OWN} aplpe for Marta Kowalczyk, orders AB-204871, C7731, D7732 and E7733"
    labels = model.label([HOLIDAY, OWN, drifted, "pear", "sardines", " "])
    assert labels[0] == killick.Label("Unassigned", None, None, [], "off_topic", None)
    assert labels.summary == {"off_topic": 1, "ok": 3, "no_known_words": 1, "empty": 1}
    assert labels.summary.unexplained == 2 / 5
    assert "40.0% of the rows that have text (2 of 5)" in str(labels.summary)


def test_held_out_rows_are_kept_and_another_subjects_are_not():
    fitted = TopicModel(3).fit(zipf_texts(2000, seed=0))
    assert fitted.label(zipf_texts(2000, seed=1)).summary.unexplained < 0.05
    assert fitted.label(zipf_texts(500, seed=2, subjects=[5])).summary.unexplained > 0.9
    assert fitted.label(zipf_texts(20, seed=3, length=2000)).summary.unexplained == 0


def test_an_answer_of_one_fairly_common_word_is_kept():
    answers = [" ".join(text.split()[: 1 + i % 6]) for i, text in enumerate(themed_texts(3000))]
    answers[1::4] = [f"{text} {spelt(i)}" for i, text in enumerate(answers[1::4])]
    answers += ["apple quince pear", "apple quince plum"] * 20
    assert statuses(TopicModel(3).fit(answers), ["quince"]) == ["ok"]


def test_an_update_learns_a_subject_and_keeps_the_old_ones():
    fitted = TopicModel(3).fit(zipf_texts(1000, seed=0))
    fitted.update(zipf_texts(1000, seed=1, subjects=[5]))
    assert fitted.label(zipf_texts(500, seed=2, subjects=[0, 5])).summary.unexplained < 0.08
    assert fitted.label(zipf_texts(500, seed=3, subjects=[6])).summary.unexplained > 0.8


@pytest.mark.parametrize("settings", [{}, {"stem": True}, {"phrases": True}])
def test_words_that_were_too_common_and_stop_words_are_not_unknown(settings):
    texts = [f"greetings, {text}" for text in themed_texts(300)]
    fitted = TopicModel(3, max_document_share=0.6, extra_stop_words=["zorblat"], **settings)
    fitted.fit(texts)
    padded = [f"{OWN} {f'{word}, ' * 40}" for word in ("greetings", "zorblat", "the", "sardines")]
    assert statuses(fitted, padded) == ["ok", "ok", "ok", "off_topic"]


def test_it_is_saved_and_outlasts_edits(model, tmp_path):
    model.save(tmp_path / "m")
    edited = killick.load(tmp_path / "m")
    kept = edited.label([OWN])[0].theme_id
    others = [id_ for id_ in edited.topic_ids_ if id_ != kept]
    edited.merge(*others).drop(others[0])
    assert statuses(edited, [HOLIDAY, OWN]) == ["off_topic", "ok"]


def test_without_cleaning_or_text_nothing_is_off_topic():
    texts = themed_texts(300)
    counts, words = killick.count_words(texts)[:2]
    assert statuses(TopicModel(3, clean=False).fit(texts), [HOLIDAY]) == ["ok"]
    assert statuses(TopicModel(3).fit(counts, vocabulary=words), [HOLIDAY]) == ["ok"]


def test_a_seed_vouches_for_a_short_row_only():
    fitted = TopicModel(3, themes={"Fruit": "apple"}).fit(themed_texts(300))
    assert statuses(fitted, ["sardines, museums, Lisbon, an apple", HOLIDAY]) == ["ok", "off_topic"]


def test_order_threads_and_storage_change_nothing(tmp_path):
    # These have more entries than the sample takes.
    texts = [*zipf_texts(2500, seed=0, length=120), f"{spelt(10)} {HOLIDAY}"]
    first = TopicModel(3, refine=False, n_jobs=1).fit(texts)
    killick.write_corpus(texts[::-1], tmp_path / "c")
    stored = killick.open_corpus(tmp_path / "c")
    second = TopicModel(3, refine=False, n_jobs=3).fit(stored)
    assert first._model.to_bytes() == second._model.to_bytes()
    assert statuses(second, stored)[::-1] == statuses(first, texts)
    assert statuses(second, stored)[0] == "off_topic"

    (tmp_path / "c/unknown-tokens.bin").write_bytes(bytes(2 * len(texts)))
    with pytest.raises(KillickError, match="missing or damaged"):
        killick.open_corpus(tmp_path / "c")


def test_the_command_and_the_report_count_the_same_rows(model, tmp_path):
    texts = [*themed_texts(30), HOLIDAY, f"{HOLIDAY} again"]
    model.save(tmp_path / "m")
    (tmp_path / "t.csv").write_text("text\n" + "".join(f'"{text}"\n' for text in texts))
    command = [sys.executable, "-m", "killick", "label", "m", "t.csv", "-o", "o.csv"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "does not explain 6.2% of the rows that have text (2 of 32)" in said.stderr
    model.report(texts, tmp_path / "r.html")
    assert "Off-topic documents (2 of 32)" in (tmp_path / "r.html").read_text(encoding="utf-8")
