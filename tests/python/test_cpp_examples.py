"""The C++ examples build on the installed library, and agree with Python."""

import os
import subprocess
from pathlib import Path

import killick
import numpy as np
import pytest
from killick import TopicModel
from planted import THEMES, themed_texts

pytestmark = [
    pytest.mark.skipif("KILLICK_BUILD" not in os.environ, reason="needs make test's build folder"),
    pytest.mark.filterwarnings("ignore::killick.KillickWarning"),
]

SUBJECTS = [
    *THEMES,
    ["oak", "elm", "ash", "birch", "pine"],
    ["rain", "snow", "hail", "fog", "mist"],
]
PHRASES = ["ice cream", "night bus", "French horn", "fir cone", "cold front"]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    prefix, build = tmp_path_factory.mktemp("prefix"), tmp_path_factory.mktemp("examples")
    examples = Path(__file__).parents[2] / "examples"
    for arguments in (
        ["--install", os.environ["KILLICK_BUILD"], "--prefix", prefix],
        ["-S", examples, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"],
        ["--build", build],
    ):
        subprocess.run(["cmake", *arguments], check=True)
    return build


@pytest.fixture
def label_lines(programs, tmp_path):
    def label_lines(model, lines):
        model.save(tmp_path / "model")
        (tmp_path / "lines.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        command = [programs / "label_lines", tmp_path / "model", tmp_path / "lines.txt"]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    return label_lines


def test_a_fit_in_cpp_agrees_with_python(programs, themed, tmp_path):
    (tmp_path / "lines.txt").write_text("\n".join(themed_texts(90)))
    command = [programs / "lines_to_topics", tmp_path / "lines.txt", "3", tmp_path / "from_cpp"]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    shares = np.array([line.split()[1:] for line in printed.splitlines()], dtype=float)
    assert shares == pytest.approx(themed.transform(themed_texts(90)), abs=1e-5)
    assert killick.load(tmp_path / "from_cpp").topics() == themed.topics()


def test_labels_from_the_model_file_alone_are_exactly_pythons(label_lines):
    random = np.random.default_rng(0)
    texts = [
        f"Zorblat says: the {', '.join(random.choice(SUBJECTS[i % 5], 10))} and {PHRASES[i % 5]}."
        + " It's out." * (i % 5 == 1)
        for i in range(300)
    ]
    seeds = {"Fruit": ["Apple", "ice cream"], "Travel": ["tram", "out"]}
    model = TopicModel(5, themes=seeds, phrases=True, extra_stop_words=["zorblat", "Says", "plum"])
    model.fit(texts)
    music, trees, weather = (found.theme_id for found in model.label(["harp", "oak", "snow"]))
    model.merge(music, trees).rename(music, "Wood").drop(weather)

    every_word = [word for subject in SUBJECTS for word in subject] + PHRASES + ["the", "out"]
    lines = [
        *(" ".join(random.choice(every_word, random.integers(1, 9))) for _ in range(300)),
        *("", "  ", "Zorblat's plum", "ICE CREAM", "ice, cream", "“Out”—the tram’s café…"),
        *("apple@pear.com", "snow and hail", "pear bus harp"),
    ]
    expected = model.label(lines)
    assert {"ice cream", "out"} <= {word for found in expected for word in found.evidence}
    statuses = {found.status for found in expected}
    assert statuses >= {"ok", "empty", "no_known_words", "too_mixed", "dropped_topic"}

    rows = [line.split("\t") for line in label_lines(model, lines).stdout.splitlines()]
    for (status, theme, share, second, *evidence), found in zip(rows, expected, strict=True):
        assert (status, theme or "Unassigned") == (found.status, found.theme)
        assert float(share) == (found.share or 0)
        assert (second or None, evidence) == (found.theme_2, found.evidence)


def imported_model():
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer()
    counts = vectorizer.fit_transform(themed_texts(9))
    lda = LatentDirichletAllocation(3, max_iter=1, random_state=0).fit(counts)
    return TopicModel.from_sklearn(lda, vectorizer)


@pytest.mark.parametrize(
    ("make_model", "line", "lacking"),
    [
        (lambda: TopicModel(3, stem=True).fit(themed_texts(90)), "apples", "stemmer"),
        (lambda: TopicModel(3).fit(themed_texts(90)), "𝐀𝐏𝐏𝐋𝐄", "Unicode"),
        (imported_model, "apple", "tokeniser"),
    ],
)
def test_a_model_that_needs_a_language_library_is_refused(label_lines, make_model, line, lacking):
    model = make_model()
    assert model.label([line])[0].status == "ok"
    result = label_lines(model, [line])
    assert (result.returncode, result.stdout) == (1, "")
    assert lacking in result.stderr
