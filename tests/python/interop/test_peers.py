"""Importing other tools' models, and exporting to them."""

import csv
import gzip
import json
import sys

import killick
import numpy as np
import pandas as pd
import pytest
from killick import KillickError, TopicModel, import_model
from planted import THEMES, themed_texts
from scipy.special import digamma

WORDS = ["tax", "nation's", "war--and", "#alpha"]
COUNTS = np.array([[5, 2, 0, 0], [0, 1, 3, 1]])
TOPICS = (COUNTS + 0.25) / (COUNTS + 0.25).sum(axis=1, keepdims=True)
TOKENS = [(w, j) for (j, w), times in np.ndenumerate(COUNTS) for _ in range(times)]
MALLET = {
    "state": "#doc source pos typeindex type topic\n#alpha : 0.75 2.5E-1 \n#beta : 0.25\n"
    + "".join(f"0 my docs/a 1.txt {i} {w} {WORDS[w]} {j}\n" for i, (w, j) in enumerate(TOKENS)),
    "counts": "0 tax 0:5\n1 nation's 0:2 1:1\n2 war--and 1:3\n3 #alpha 1:1\n",
    "weights": "".join(f"{j}\t{WORDS[w]}\t{n + 0.25}\n" for (j, w), n in np.ndenumerate(COUNTS)),
}

needs_gensim = pytest.mark.skipif(sys.version_info >= (3, 14), reason="gensim does not build there")


def mixed_texts(count, seed):
    pure = themed_texts(3 * count, seed)
    return [f"{pure[3 * i + i % 3]} {pure[3 * i + i // 3 % 3]}".title() for i in range(count)]


@pytest.mark.parametrize("kind", MALLET)
def test_each_of_mallets_files_gives_its_topics_and_prior(tmp_path, kind):
    (tmp_path / "file").write_bytes(gzip.compress(MALLET[kind].encode()))
    (tmp_path / "keys").write_text("0\t0,75\ttax nation's \n1\t0,25\twar--and \n")
    options = {} if kind == "state" else {"alpha": tmp_path / "keys"}
    model = import_model(tmp_path / "file", beta=0.25 if kind == "counts" else None, **options)
    assert model.vocabulary_ == WORDS
    assert model.components_ == pytest.approx(TOPICS)
    assert model.alpha_.tolist() == [0.75, 0.25]
    assert model.shares_ == pytest.approx([7 / 12, 5 / 12])


@pytest.mark.parametrize("kind", ["state", "counts"])
def test_mallets_dead_topics_keep_their_numbers_and_get_no_share(tmp_path, kind):
    (tmp_path / "file").write_text(MALLET[kind].replace("2.5E-1 ", "2.5E-1 3.6E-301 4.9E-324 0.0 "))
    (tmp_path / "keys").write_text("0\t0.75\ttax \n1\t0.25\twar--and \n2\t0\t\n3\t0\t\n4\t0\n")
    options = {} if kind == "state" else {"alpha": tmp_path / "keys", "beta": 0.25}
    import_model(tmp_path / "file", **options).save(tmp_path / "model")
    model = killick.load(tmp_path / "model")
    assert model.topic_ids_ == [0, 1, 2, 3, 4]
    assert model.components_[:2] == pytest.approx(TOPICS)
    assert model.shares_ == pytest.approx([7 / 12, 5 / 12, 0, 0, 0])
    living = TopicModel.from_topics(TOPICS, alpha=[0.75, 0.25])
    assert model.transform(COUNTS)[:, :2] == pytest.approx(living.transform(COUNTS), abs=1e-3)


def test_an_imported_model_keeps_mallets_tokens(run, tmp_path):
    (tmp_path / "state").write_text(MALLET["state"].replace("#alpha 1\n", "peace 1\n"))
    run("import", "state", "-o", "model")
    found = killick.load(tmp_path / "model").infer(["The Nation's war--and tax2", "war", " ", None])
    assert found.tokens.tolist() == [3, 0, 0, 0]
    assert found.status == ["ok", "no_known_words", "empty", "empty"]


def test_a_missing_beta_is_estimated_if_mallet_optimised_it(tmp_path):
    random = np.random.default_rng(0)
    counts = random.multinomial(20_000, random.dirichlet(np.full(2000, 0.3), 2))
    lines = (f"{w} w{w} 0:{a} 1:{b}\n" for w, (a, b) in enumerate(counts.T))
    (tmp_path / "counts").write_text("".join(lines))
    # Only the last alpha, which sums to MALLET's default of 5, was not optimised.
    for alpha, beta in ([0.1, 0.2], 0.3), ([0.03127, 0.03127], 0.3), ([2.5, 2.5], 0.01):
        least = import_model(tmp_path / "counts", alpha=alpha).components_.min()
        assert least == pytest.approx(beta / (20_000 + 2000 * beta), rel=0.1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MALLET["state"] + "0 NA 1 0 tax 2\n", "line 16: topic 2 has no alpha"),
        (MALLET["state"] + "0 NA 1 0 other 1\n", "line 16: word 0 has two spellings"),
        (MALLET["state"].replace("0.75", "-1"), "line 2: a value of alpha must be"),
        (MALLET["state"] + "0 NA 1 0", "line 16: expected"),
        (MALLET["counts"] + "4\n", "line 5: expected"),
        (MALLET["weights"].removesuffix("1\t#alpha\t1.25\n"), "truncated"),
        ("\x80\x04pickle", "pickle, which killick does not open"),
        ("", "is empty"),
        ("some\ntext\n", "nor one matrix of numbers"),
    ],
)
def test_a_bad_model_file_is_refused(tmp_path, content, message):
    (tmp_path / "file").write_text(content, "latin-1")
    with pytest.raises(KillickError, match=message):
        import_model(tmp_path / "file")


def test_a_plain_matrix_is_turned_to_suit_its_vocabulary(tmp_path):
    (tmp_path / "words").write_text("\n".join(WORDS))
    np.save(tmp_path / "a.npy", TOPICS)
    np.savez(tmp_path / "b.npz", components=TOPICS.T)
    np.savetxt(tmp_path / "c.csv", TOPICS.T, delimiter=",")
    pd.DataFrame(TOPICS).to_csv(tmp_path / "d.csv", index=False)
    pd.DataFrame(TOPICS.T).to_csv(tmp_path / "e.csv")
    pd.DataFrame(TOPICS, columns=WORDS).to_csv(tmp_path / "f.csv")
    assert import_model(tmp_path / "f.csv").vocabulary_ == WORDS
    for name in ("a.npy", "b.npz", "c.csv", "d.csv", "e.csv", "f.csv"):
        assert import_model(tmp_path / name, tmp_path / "words").components_ == pytest.approx(
            TOPICS
        )


@needs_gensim
def test_gensims_model_gives_gensims_proportions_live_and_from_its_saved_matrix(tmp_path):
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel
    from gensim.utils import simple_preprocess

    tokens = [*map(simple_preprocess, mixed_texts(60, 0))]
    dictionary = Dictionary(tokens)
    lda = LdaModel(
        [*map(dictionary.doc2bow, tokens)], 3, dictionary, passes=20, alpha="auto", random_state=1
    )
    lda.save(str(tmp_path / "lda"))
    dictionary.save_as_text(str(tmp_path / "dictionary.txt"))
    new = [*mixed_texts(9, 1), "Violin2 pear's"]
    gamma = lda.inference([dictionary.doc2bow(simple_preprocess(text)) for text in new])[0]
    TopicModel.from_gensim(lda).save(tmp_path / "model")
    saved = import_model(
        tmp_path / "lda.expElogbeta.npy", tmp_path / "dictionary.txt", alpha=lda.alpha
    )
    for model in (killick.load(tmp_path / "model"), saved):
        assert model.components_ == pytest.approx(lda.get_topics(), rel=1e-2)
        assert model.transform(new) == pytest.approx(
            gamma / gamma.sum(axis=1, keepdims=True), abs=2e-3
        )
        assert model.bounds(new)[0].shape == (10, 3)
        bags = [dictionary.doc2bow(simple_preprocess(text)) for text in new]
        assert np.array_equal(model.transform(bags), model.transform(new))


@pytest.mark.parametrize(("k", "eta"), [(100, None), (10, 0.001)])
@needs_gensim
def test_gensims_matrix_needs_eta_if_much_of_it_underflowed(tmp_path, k, eta):
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    counts = killick.simulate(killick.planted_model(5, 2000), 60, 50).counts
    words = {column: f"w{column}" for column in range(2000)}
    lda = LdaModel(Sparse2Corpus(counts, False), k, words, eta=eta, random_state=1)
    lda.save(str(tmp_path / "lda"))
    with pytest.raises(KillickError, match=f"underflow.*`beta`: it is {1 / k:g} unless"):
        import_model(tmp_path / "lda.expElogbeta.npy")
    model = import_model(tmp_path / "lda.expElogbeta.npy", beta=eta or 1 / k)
    assert np.abs(model.components_ - lda.get_topics()).sum(axis=1).max() < 0.02


def test_a_little_underflow_in_gensims_matrix_needs_no_eta(tmp_path):
    parameters = 100 * COUNTS + 0.005
    logs = digamma(parameters) - digamma(parameters.sum(axis=1, keepdims=True))
    np.save(tmp_path / "expElogbeta.npy", np.exp(logs).astype(np.float32))
    expected = parameters / parameters.sum(axis=1, keepdims=True)
    assert import_model(tmp_path / "expElogbeta.npy").components_ == pytest.approx(
        expected, abs=1e-3
    )


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"lowercase": False, "strip_accents": "unicode"},
        {"ngram_range": (1, 2), "stop_words": ["the", "pear"]},
    ],
)
def test_scikit_learns_pipeline_gives_its_own_tokens_and_proportions(settings):
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(
        CountVectorizer(**settings), LatentDirichletAllocation(3, random_state=0)
    )
    pipeline.fit(mixed_texts(60, 0))
    new = [*mixed_texts(9, 1), "Víolin plum-Apple's Pear Tram"]
    found = TopicModel.from_sklearn(pipeline).infer(new)
    assert found.tokens.tolist() == pipeline[0].transform(new).toarray().sum(axis=1).tolist()
    assert found.proportions == pytest.approx(pipeline.transform(new), abs=2e-3)


def test_a_tokeniser_that_cannot_be_kept_is_not_replaced_by_another():
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(analyzer=str.split)
    lda = LatentDirichletAllocation(2, max_iter=1).fit(vectorizer.fit_transform(["A, b", "c b"]))
    model = TopicModel.from_sklearn(lda, vectorizer)
    assert model.infer([["A,", "b", "C"]]).tokens.tolist() == [2]
    with pytest.raises(KillickError, match="give it tokens or counts"):
        model.transform(["A, b"])


def test_a_vectorizer_that_does_more_than_count_is_not_taken_for_one_that_counts():
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

    class Stemming(CountVectorizer):
        def build_tokenizer(self):
            return lambda text: [word[:4] for word in text.split()]

    def imported(vectorizer):
        matrix = vectorizer.fit_transform(["plums plums pear", "pear tram"])
        lda = LatentDirichletAllocation(2, max_iter=1, random_state=0).fit(matrix)
        return TopicModel.from_sklearn(lda, vectorizer)

    for vectorizer in (
        TfidfVectorizer(norm=None),
        TfidfVectorizer(use_idf=False),
        TfidfVectorizer(use_idf=False, norm=None, sublinear_tf=True),
        Stemming(),
    ):
        with pytest.raises(KillickError, match="give it tokens or counts"):
            imported(vectorizer).transform(["plums plums"])
    counting = imported(TfidfVectorizer(use_idf=False, norm=None))
    assert counting.infer(["plums plums"]).tokens.tolist() == [2]


def saliency(topics, proportions, lengths):
    """As pyLDAvis computes it."""
    sizes = np.array(lengths) @ proportions / np.sum(lengths)
    given_term = topics / np.sum(topics, axis=0)
    return (sizes @ topics) * (given_term * np.log(given_term / sizes[:, None])).sum(axis=0)


def test_removed_topics_keep_their_places_in_pyldavis_and_change_no_salient_term(tmp_path):
    model = killick.planted_model(6, 50, concentration=1, anchor_probability=0)
    counts = killick.simulate(model, 40).counts
    model = model.drop(0).merge(2, 3)
    found = model.infer(counts)
    expected = saliency(model.components_, found.proportions, found.tokens)
    model.export(tmp_path / "vis.json", data=counts)
    for inputs in (model.to_pyldavis(counts), json.loads((tmp_path / "vis.json").read_text())):
        topics = np.array(inputs["topic_term_dists"])
        assert topics.shape == (6, len(inputs["vocab"]))
        assert np.array_equal(topics[model.topic_ids_, :50], model.components_)
        shown = saliency(topics, inputs["doc_topic_dists"], inputs["doc_lengths"])
        assert shown == pytest.approx([*expected, 0], abs=1e-9)


@pytest.mark.filterwarnings("ignore:.*builtin type.*:DeprecationWarning")
def test_tomotopys_model_gives_proportions_near_its_own():
    import tomotopy

    lda = tomotopy.LDAModel(k=3, seed=1)
    for text in themed_texts(90):
        lda.add_doc(text[4:-1].split(", "))
    lda.train(200, workers=1)
    new = [THEMES[0] * 2 + THEMES[1], THEMES[2]]
    theirs, _ = lda.infer([*map(lda.make_doc, new)], workers=1)
    model = TopicModel.from_tomotopy(lda)
    assert model.transform(new) == pytest.approx(np.array(theirs), abs=0.05)
    assert np.array_equal(model.transform(new), model.transform([*map(", ".join, new)]))


@pytest.fixture
def folder(tmp_path):
    TopicModel.from_topics(TOPICS, ["tax", "=sum(a1)", "two words", "war"], [0.75, 0.25]).save(
        tmp_path / "model"
    )
    (tmp_path / "in.csv").write_text("id,text\n=A1,tax tax\n007,war\n")
    return tmp_path


def test_exported_topics_stay_text_and_come_back(run, folder):
    run("export", "model", "-o", "topics.csv")
    with (folder / "topics.csv").open() as file:
        assert [row[0] for row in csv.reader(file)] == [
            "word",
            "tax",
            "'=sum(a1)",
            "two words",
            "war",
        ]
    back = import_model(folder / "topics.csv")
    assert back.vocabulary_ == killick.load(folder / "model").vocabulary_
    assert back.components_ == pytest.approx(TOPICS)
    run("export", "model", "-o", "topics.parquet")
    assert pd.read_parquet(folder / "topics.parquet")["topic_1"].tolist() == pytest.approx(
        TOPICS[1]
    )
    assert import_model(folder / "topics.parquet").components_ == pytest.approx(TOPICS)
    assert "cannot write" in run("export", "model", "-o", "topics.xlsx", ok=False).stderr
    assert "input folder" in run("export", "model", ".", "-o", "in.csv", ok=False).stderr
    assert run("export", "model", "--to", "mallet-keys").stdout.startswith(
        "0\t0.75000\ttax '=sum(a1) two_words war \n"
    )


def test_exported_documents_keep_their_ids_and_the_topics_theirs(run, folder):
    expected = killick.load(folder / "model").transform(["tax tax", "war"])
    lines = run(
        "export", "model", "in.csv", "--id", "id", "--to", "mallet-doc-topics"
    ).stdout.splitlines()
    assert [line.split("\t")[:2] for line in lines] == [["0", "'=A1"], ["1", "007"]]
    assert np.loadtxt(lines, usecols=(2, 3)) == pytest.approx(expected)
    for command in ("export", "infer"):
        run(command, "model", "in.csv", "--id", "id", "-o", "out.parquet")
        table = pd.read_parquet(folder / "out.parquet")
        assert table["id"].tolist() == ["=A1", "007"]
        assert np.array_equal(table[["topic_0", "topic_1"]], expected)
    run("export", "model", "in.csv", "--to", "pyldavis", "-o", "vis.json")
    inputs = json.loads((folder / "vis.json").read_text())
    assert (inputs["sort_topics"], inputs["start_index"], inputs["doc_lengths"]) == (
        False,
        0,
        [2, 1],
    )
    assert inputs["doc_topic_dists"] == expected.tolist()
    assert "needs documents" in run("export", "model", "--to", "pyldavis", ok=False).stderr
