import gzip
import logging

import killick
import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from killick import KillickError, read_counts
from planted import write_matrix_market

COUNTS = np.array([[2, 0, 1, 0], [0, 0, 0, 0], [0, 3, 1, 0]])
WORDS = ["fig", "null", "#tea", "unused"]
ENTRIES = "1 1 2\n1 3 1\n3 2 3\n3 3 1\n"
BANNER = "%%MatrixMarket matrix coordinate real general\n"
DENSE = BANNER.replace("coordinate", "array")
SYMMETRIC = BANNER.replace("general", "symmetric")
TRANSPOSED = "4 3 4\n1 1 2\n3 1 1\n2 3 3\n3 3 1\n"
FILES = {
    "uci": "3\n4\n4\n" + ENTRIES,
    "uci from gensim, whose header has the largest id used": "3   \n3   \n4   \n" + ENTRIES,
    "uci out of order, with a repeat": "3\n4\n5\n3 3 1\n1 1 1\n3 2 3\n1 3 1\n1 1 1",
    "uci with more entries than its header": "3\n4\n2\n" + ENTRIES,
    "uci with a word past its header": "3\n2\n4\n" + ENTRIES,
    "lda-c": "2 0:2 2:1\n0 \n2 2:1 1:3e0\n",
    "lda-c that counts a value it left out": "3 0:2 2:1\n0\n2 1:3 2:1\n",
    "mtx from gensim": BANNER + "3 3 4".ljust(50) + "\n" + ENTRIES.replace("2\n", "2.0\n"),
    "mtx by documents": BANNER + "% note\n3 4 4\n" + ENTRIES,
    "mtx by words": BANNER + TRANSPOSED,
    "dense mtx by documents": DENSE + "3 4\n" + "".join(f"{n}\n" for n in COUNTS.T.flat),
    "dense mtx by words": DENSE + "%\n4 3\n" + "".join(f"{n:e}\n" for n in COUNTS.flat),
}


@pytest.fixture
def read(tmp_path):
    (tmp_path / "words").write_text("\n".join(WORDS) + "\n")

    def read(content, words="words", **options):
        (tmp_path / "counts").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return read_counts(tmp_path / "counts", words and tmp_path / words, **options)

    return read


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_counts(read, name):
    windows = "\ufeff" + FILES[name].replace("\n", "\r\n") + "\r\n\r\n"
    for content in (FILES[name], windows, gzip.compress(FILES[name].encode())):
        found = read(content)
        assert np.array_equal(found.counts.toarray(), COUNTS)
        assert found.vocabulary == WORDS


@pytest.mark.parametrize("container", [np.array, sp.coo_array])
def test_a_matrix_that_scipy_finds_symmetric_is_read_whole(tmp_path, container):
    square = COUNTS.T @ COUNTS
    write_matrix_market(tmp_path / "square.mtx", container(square))
    assert "symmetric" in (tmp_path / "square.mtx").read_text()
    assert np.array_equal(read_counts(tmp_path / "square.mtx").counts.toarray(), square)


def test_a_harmless_disagreement_is_told(read, caplog):
    with caplog.at_level(logging.INFO):
        read("3\n4\n2\n" + ENTRIES)
    assert "says 2 entries, but there are 4" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3\n4\n9\n" + ENTRIES, "line 8: the header says 9 entries, but there are 4"),
        ("2\n4\n4\n" + ENTRIES, "line 6: document 3 is outside the header's 1 to 2"),
        ("3\n9\n2\n1 1 1\n1 5 1\n", "line 5: word 5 is outside the vocabulary's 1 to 4"),
        ("3\n4\n2\n1 1 1\n1 0 1\n", "line 5: word 0"),
        ("3\n4\n2\n1 1 1\n1 2 -1\n", "line 5: a count must be"),
        ("3\n4\n2\n1 1 1\n1 2 nan\n", "line 5: expected a count"),
        ("3\n4\n2\n1 1 1\n1 2 1,5\n", 'line 5: expected a count, not "1,5"'),
        ("3\n4\n2\n1 1 1\n1 2", "line 5: expected a count, but the line ends"),
        ("20\n0\n0\n", "without any counts"),
        ("3\n4\n1000000000000\n" + ENTRIES, "line 3: .*limit is 10 billion"),
        ("1000000000\n4\n4\n" + ENTRIES, "line 3: .*10 million of them empty"),
        ("1000000000\n4\n1000000000\n" + ENTRIES, "but there are 4"),
        ("1 0:1\n1 4:1\n", "line 2: word 4 is outside the vocabulary's 0 to 3"),
        ("1 0:1\n3 1:1 2:1", "line 2: 2 pairs.*truncated"),
        (BANNER.replace("general", "skew-symmetric") + "4 4 1\n2 1 1\n", "line 1: counts need"),
        (SYMMETRIC + "3 4 1\n1 1 1\n", "line 2: .*must be square"),
        (SYMMETRIC + "4 4 2\n2 1 1\n1 2 1\n", "line 4: .*both sides of the diagonal"),
        (DENSE + "1 4\n1\n0\n2\n", "says 4 entries, but there are 3; the file is truncated"),
        (DENSE + "1 4\n1\n0\n2\n0\n0\n", "line 7: there are more values"),
        (DENSE + "1 4\n1 0 2 0\n", "line 3: .*one value on each line"),
        (DENSE + f"{2**62} 4\n1\n", "line 2: .*over the limit"),
        (BANNER + "4 4 1\n1 1 1\n", 'line 2: .*`rows="documents"` or `rows="words"`'),
    ],
)
def test_a_bad_file_is_refused_with_the_line(read, content, message):
    with pytest.raises(KillickError, match=message):
        read(content)


def test_without_a_vocabulary_the_orientation_must_be_marked_or_given(read):
    with pytest.raises(KillickError, match='`rows="words"`'):
        read(BANNER + TRANSPOSED, None)
    for found in (
        read(BANNER + TRANSPOSED, None, rows="words"),
        read(BANNER + "%metadata_json: {}\n" + TRANSPOSED, None),
    ):
        assert np.array_equal(found.counts.toarray(), COUNTS)


def test_gensims_dictionary_is_put_in_the_order_of_its_ids(read, tmp_path):
    (tmp_path / "dictionary.txt").write_text("3\n2\t#tea\t2\n0\tfig\t1\n1\tnull\t1\n3\tunused\t0\n")
    assert read(FILES["mtx from gensim"], None).vocabulary == WORDS


@pytest.mark.parametrize("form", ["{i} {word}", "{word}\t{i}", "{word} 1{i}7"])
def test_a_number_beside_each_word_is_no_part_of_it(read, tmp_path, form):
    (tmp_path / "words").write_text(
        "\n".join(form.format(i=i, word=w) for i, w in enumerate(WORDS))
    )
    assert read(FILES["uci"]).vocabulary == WORDS


def test_a_vocabularys_header_does_not_shift_its_words(read, tmp_path):
    for name in ("words", "words.csv"):
        (tmp_path / name).write_text("\n".join(["word", *WORDS]))
    assert read(FILES["uci"], "words.csv").vocabulary == WORDS
    with pytest.raises(KillickError, match="looks like a header"):
        read(FILES["uci"])


def test_a_neighbouring_vocabulary_is_taken_only_if_it_fits(tmp_path):
    (tmp_path / "vocab.txt").write_text("\n".join(WORDS))
    for columns, words in (4, WORDS), (2, None):
        sp.save_npz(tmp_path / "c.npz", sp.csr_array(COUNTS[:, :columns]))
        assert read_counts(tmp_path / "c.npz").vocabulary == words


def test_a_10x_folder_gives_genes_as_words_and_barcodes_as_ids(run, tmp_path):
    (tmp_path / "cells").mkdir()
    counts = killick.simulate(killick.planted_model(2, 30), 30, 200, proportions="single").counts
    with gzip.open(tmp_path / "cells/matrix.mtx.gz", "wb") as file:
        scipy.io.mmwrite(file, counts.T, symmetry="general")
    (tmp_path / "cells/features.tsv").write_text(
        "".join(f"ID{i}\tGene{i}\tExpression\n" for i in range(30))
    )
    (tmp_path / "cells/barcodes.tsv").write_text("".join(f"AC-{i}\n" for i in range(30)))
    assert (read_counts(tmp_path / "cells").counts != counts).nnz == 0
    assert "Gene0" in run("fit", "cells", "-k", 2, "-o", "model").stdout
    assert run("infer", "model", "cells").stdout.splitlines()[30].startswith("AC-29,200,ok")


def write_cells(folder, features):
    counts = np.arange(1, 2 * len(features) + 1).reshape(2, -1)
    write_matrix_market(folder / "matrix.mtx", sp.coo_array(counts.T))
    (folder / "features.tsv").write_text("".join(f"{line}\n" for line in features))
    (folder / "barcodes.tsv").write_text("AC-1\nGT-1\n")
    return counts


def test_only_the_genes_of_a_10x_folder_are_words(tmp_path, caplog):
    features = [
        "CD8\tCD8\tAntibody Capture",
        "G1\tCD8\tGene Expression\tchr2\t10\t20",
        "chr1:5-9\tchr1:5-9\tPeaks\tchr1\t5\t9",
        "G2\tACTB\tGene Expression",
    ]
    counts = write_cells(tmp_path, features)
    with caplog.at_level(logging.INFO):
        found = read_counts(tmp_path)
    assert (found.vocabulary, found.ids) == (["CD8", "ACTB"], ["AC-1", "GT-1"])
    assert np.array_equal(found.counts.toarray(), counts[:, [1, 3]])
    assert "1 Antibody Capture, 1 Peaks" in caplog.text


@pytest.mark.parametrize(
    ("symbols", "kind"),
    [
        (["wg", "140", "dpp"], ""),
        (["wg", "140", "dpp"], "\tAntibody Capture"),
        (["7", "140", "9"], "\tGene Expression"),
    ],
)
def test_a_genes_symbol_may_be_a_number(tmp_path, symbols, kind):
    write_cells(tmp_path, [f"G{i}\t{symbol}{kind}" for i, symbol in enumerate(symbols)])
    assert read_counts(tmp_path).vocabulary == symbols


def test_numbered_words_are_put_in_order_even_if_one_is_a_number(tmp_path):
    (tmp_path / "words").write_text("2\ttea\n0\tfig\n1\t1984\n")
    assert killick.read_vocabulary(tmp_path / "words") == ["fig", "1984", "tea"]


def test_counts_meet_a_model_by_word_and_not_by_column(read, tmp_path):
    model = killick.TopicModel.from_topics([[5, 1, 1], [1, 5, 1]], ["#tea", "fig", "other"])
    expected = model.transform([[1, 2, 0], [0, 0, 0], [1, 0, 0]])
    assert np.array_equal(model.transform(read(FILES["uci"])), expected)
    sp.save_npz(tmp_path / "c.npz", sp.csc_array(COUNTS.T))
    assert np.array_equal(
        model.transform(read_counts(tmp_path / "c.npz", tmp_path / "words")), expected
    )
